package kernel

import (
	"math"
	"slices"

	"github.com/recount/recount/explore/internal/tables"
	"github.com/recount/recount/model/rules"
)

// A ref points into the flat tables: to a question, to a leaf with outcomes, or to nothing.
type ref uint32

const (
	unknown      ref = 0
	disabled     ref = 1
	questionFlag ref = 1 << 30
	leafFlag     ref = 1 << 31
)

func (r ref) index() int     { return int(r % questionFlag) }
func (r ref) questions() int { return int(r / questionFlag & 1) }
func (r ref) leaves() int    { return int(r / leafFlag) }

// denseAnswers bounds the array of a question's children. The rest are hashed.
const denseAnswers = 512

// flatTables is a kernel's private copy of the trees, in arrays that it can read without a lock.
//
// Many slots never change in a given scenario, and asking about them would waste a round. So the
// copy leaves out questions about a slot that has only had value 0, and is thrown away and begun
// again when such a slot takes a second value.
type flatTables struct {
	// bits is how many bits a state had at the last syncLayout.
	bits    int
	varying []*column

	roots     []root
	questions []question
	leaves    []leaf
	refs      map[*tables.Node]ref
	answers   map[*rules.Probe][]uint32
	// sparse maps a question and a large answer to a ref.
	sparse cache
	// deltas maps an update and a value to the bits that change.
	deltas  cache
	updates []*rules.Update
}

// A root maps the value of the slot that a rule looks at first straight to a node.
type root struct {
	source
	column  *column
	byValue []ref
	// byHead maps the first message of a queue to the same.
	byHead []ref
	// node is the rule's first question, unless it takes a message.
	node *tables.Node
	// several says that a value may offer several messages, and so leads to a list of nodes.
	several bool
	lists   [][]ref
}

// A question is an inner node of a tree. It maps a slot's value to an answer, and the answer to a child.
type question struct {
	values *[Batch]uint32
	// maxValue caps the value. It is 1 for a probe that gives one answer for all values but 0.
	maxValue uint32
	mark     int16
	// glances says that a walk which finds no child here is glanced at.
	glances bool
	// answers is indexed by the value, and is a prefix of the probe's list in flatTables.answers.
	answers []uint32
	// children is indexed by the answer.
	children []ref
	node     *tables.Node
}

// A leaf is one step at the end of a path through a tree.
//
// A leaf of the tables may have any number of steps, but a loop over them would be a branch that
// the processor cannot predict. So each entry here holds exactly one. Three steps take three
// consecutive entries, the first two with more set. A leaf with no step, such as that of a false
// condition, still has a mark to set, so it takes one entry with makes at 0.
type leaf struct {
	// delta covers the slots whose values the path to the leaf fixes, and updates the others.
	// Its first words, and the first updates, are repeated inline.
	firstWords   [2]uint64
	firstUpdates [inlineUpdates]update
	delta        []uint64
	updates      []update
	via          uint32
	mark         uint32
	// makes is 1 if there is a successor, and more if the next entry is of the same leaf.
	makes, more uint8
	// inline is how many of firstUpdates count.
	inline uint8
	// slowPath says that there are more updates than fit inline, or that cutOrDefect is set.
	slowPath bool
	// cutOrDefect is the leaf's node in the tables, if that has a cut step or a defect to report.
	cutOrDefect *tables.Node
}

const inlineUpdates = 2

// An update changes a slot whose value the path to its leaf did not fix, so the change is looked up for each state.
type update struct {
	// key is the high half of the keys in deltas.
	key    uint64
	values *[Batch]uint32
}

// syncLayout catches up with the bits that slots have gained, perhaps on other workers.
func (k *Kernel) syncLayout() {
	if k.Words > 0 && k.bits == int(k.shared.bits.Load()) {
		return
	}
	k.shared.Lock()
	defer k.shared.Unlock()
	var varying []*column
	for slot, places := range k.shared.places {
		if len(places) > 0 {
			k.columns[slot].pieces = piecesOf(places)
			varying = append(varying, &k.columns[slot])
		}
	}
	if words := k.shared.Words(); words != k.Words {
		k.deltas.free()
		k.Words, k.deltas = words, newCache(k.shared.budget, words)
	} else if len(varying) == len(k.varying) {
		k.bits = int(k.shared.bits.Load())
		return
	}
	k.sparse.free()
	k.flatTables = flatTables{
		bits: int(k.shared.bits.Load()), varying: varying, deltas: k.deltas, sparse: newCache(k.shared.budget, 1),
		refs: map[*tables.Node]ref{}, answers: map[*rules.Probe][]uint32{},
	}
	for _, s := range k.rules {
		k.addRoot(s)
	}
}

func (k *Kernel) constant(slot rules.Slot) bool { return len(k.columns[slot].pieces) == 0 }

func (k *Kernel) addRoot(s source) {
	if s.Channel != rules.NoSlot {
		if !k.constant(s.Channel) {
			several := s.Every || k.shared.Tables.Program.Slots[s.Channel].Channel.Reorder
			k.roots = append(k.roots, root{source: s, column: &k.columns[s.Channel], several: several})
		}
		return
	}
	r := root{source: s, column: &k.columns[rules.World], node: k.skip(k.shared.Tables.Root(s.Rule, rules.NoItem, nil), nil)}
	if r.node.Probe != nil {
		r.column = k.columnOf(r.node.Probe)
	} else if len(r.node.Outcomes) == 0 && r.node.Defect == nil {
		return
	}
	k.roots = append(k.roots, r)
}

// skip passes over questions whose answers cannot vary.
func (k *Kernel) skip(n *tables.Node, state rules.Reader) *tables.Node {
	for n.Probe != nil && n.Probe.Parts == nil && k.constant(n.Probe.Slot) {
		n = k.shared.Tables.Child(n, n.Probe.Ask(0), state)
	}
	return n
}

// learnRoot asks the shared tables where state i enters a tree, and remembers the answer.
func (k *Kernel) learnRoot(r *root, i uint8) ref {
	if k.ctx.Err() != nil {
		return disabled
	}
	k.shared.Lock()
	defer k.shared.Unlock()
	t, v, state := k.shared.Tables, r.column.values[i], reader{k, i}
	next := disabled
	switch {
	case r.node == nil && v == 0:
	case r.node == nil:
		channel := t.Program.Slots[r.Channel].Channel
		next = k.flatten(t.Root(r.Rule, channel.Head(v), state), r.mark, state)
		r.byHead = rules.WithIndex(r.byHead, uint32(channel.Head(v)))
		r.byHead[channel.Head(v)] = next
		// A channel can have millions of values, so the newer ones are entered together.
		for r.byValue = rules.WithIndex(r.byValue, 0); len(r.byValue) < channel.Len(); {
			head := uint32(channel.Head(rules.Value(len(r.byValue))))
			r.byHead = rules.WithIndex(r.byHead, head)
			r.byValue = append(r.byValue, r.byHead[head])
		}
	case r.node.Probe == nil:
		next = k.flatten(r.node, r.mark, state)
	default:
		next = k.flatten(t.Child(r.node, r.node.Probe.Ask(v), state), r.mark, state)
	}
	r.byValue = rules.WithIndex(r.byValue, v)
	r.byValue[v] = next
	return next
}

// learnRoots is learnRoot for a channel that offers several messages at once.
func (k *Kernel) learnRoots(r *root, i uint8) {
	r.lists = rules.WithIndex(r.lists, r.column.values[i])
	if k.ctx.Err() != nil {
		return
	}
	k.shared.Lock()
	defer k.shared.Unlock()
	t, v, state := k.shared.Tables, r.column.values[i], reader{k, i}
	for _, item := range t.Program.Slots[r.Channel].Channel.Offers(v, r.Every) {
		r.lists[v] = append(r.lists[v], k.flatten(t.Root(r.Rule, item, state), r.mark, state))
	}
}

// learnChild returns where a walk goes next when the arrays do not say, and remembers it.
func (k *Kernel) learnChild(w walk) ref {
	q, i := &k.questions[w.ref().index()], w.state()
	v := min(q.values[i], q.maxValue)
	if int(v) >= len(q.answers) {
		q.answers = k.answersUpTo(q.node.Probe, v)
	}
	a := q.answers[v]
	key := uint64(w.ref())<<32 | uint64(a)
	if int(a) < len(q.children) && q.children[a] != unknown {
		return q.children[a]
	}
	if a >= denseAnswers {
		if found := k.sparse.find(key); found != nil {
			return ref(found[0])
		}
	}
	if q.glances && !k.glancer.learning {
		k.glancer.unseen = append(k.glancer.unseen, w)
		return disabled
	} else if k.ctx.Err() != nil {
		return disabled
	}
	k.shared.Lock()
	defer k.shared.Unlock()
	q.glances = k.shared.Tables.Large(q.node.Rule)
	state := reader{k, i}
	next := k.flatten(k.shared.Tables.Child(q.node, a, state), int(q.mark), state)
	if a < denseAnswers {
		q = &k.questions[w.ref().index()] // flatten may have moved it
		q.children = rules.WithIndex(q.children, a)
		q.children[a] = next
	} else {
		k.sparse.put(key, []uint64{uint64(next)})
	}
	return next
}

func (k *Kernel) answersUpTo(p *rules.Probe, v rules.Value) []uint32 {
	answers := k.answers[p]
	if int(v) >= len(answers) {
		k.shared.Lock()
		defer k.shared.Unlock()
		end := int(v) + 1
		if p.Parts == nil {
			end = k.shared.Tables.Program.Slots[p.Slot].Len()
		}
		if p.Flat {
			end = min(end, 2)
		}
		for len(answers) < end {
			answers = append(answers, p.Ask(rules.Value(len(answers))))
		}
		k.answers[p] = answers
	}
	return answers
}

// flatten returns the flat copy of a node, making it if need be.
func (k *Kernel) flatten(n *tables.Node, mark int, state rules.Reader) ref {
	n = k.skip(n, state)
	if n.Probe == nil && len(n.Outcomes) == 0 && n.Defect == nil {
		return disabled
	}
	r, ok := k.refs[n]
	if ok {
		return r
	}
	if n.Probe == nil {
		r, k.leaves = leafFlag|ref(len(k.leaves)), append(k.leaves, k.newLeaf(n, mark)...)
	} else {
		q := question{values: &k.columnOf(n.Probe).values, maxValue: math.MaxUint32, node: n, mark: int16(mark), glances: k.shared.Tables.Large(n.Rule)}
		if n.Probe.Flat {
			q.maxValue = 1
		}
		r, k.questions = questionFlag|ref(len(k.questions)), append(k.questions, q)
	}
	k.refs[n] = r
	return r
}

func (k *Kernel) newLeaf(n *tables.Node, mark int) []leaf {
	var entries []leaf
	var cutOrDefect *tables.Node
	if n.Defect != nil {
		mark, cutOrDefect = markNothing, n
	} else if mark == markActive {
		path := n.Path()
		for _, o := range n.Outcomes {
			if o.Cut != rules.NotCut {
				cutOrDefect = n
			} else {
				entries = append(entries, k.newStep(o, path))
			}
		}
		if !slices.ContainsFunc(n.Outcomes, func(o *tables.Outcome) bool { return len(o.Enables) > 0 }) {
			mark = markNothing
		}
	}
	if len(entries) == 0 {
		entries = []leaf{{delta: make([]uint64, k.Words)}}
	}
	entries[0].mark, entries[0].cutOrDefect = uint32(mark), cutOrDefect
	for i := range entries {
		l := &entries[i]
		copy(l.firstWords[:], l.delta)
		l.firstUpdates = [inlineUpdates]update{{values: &k.columns[0].values}, {values: &k.columns[0].values}}
		l.inline = uint8(copy(l.firstUpdates[:], l.updates))
		l.more, l.slowPath = uint8(rules.Bit(i < len(entries)-1)), l.cutOrDefect != nil || len(l.updates) > inlineUpdates
	}
	return entries
}

func (k *Kernel) newStep(o *tables.Outcome, path []tables.Answer) leaf {
	l := leaf{delta: make([]uint64, k.Words), via: o.ID, makes: 1}
	for _, u := range o.Updates {
		v, known := tables.Known(path, u.Slot)
		if !known && !k.constant(u.Slot) || !k.difference(l.delta, u, v) {
			l.updates = append(l.updates, update{key: uint64(u.ID+1) << 32, values: &k.columns[u.Slot].values})
			k.updates = rules.WithIndex(k.updates, uint32(u.ID))
			k.updates[u.ID] = u
		}
	}
	return l
}

// difference toggles in delta the bits that u changes in value v, and reports false if u overflows.
func (k *Kernel) difference(delta []uint64, u *rules.Update, v rules.Value) bool {
	after := u.Apply(v)
	if after == rules.Overflow {
		return false
	}
	k.stale = !k.shared.flip(delta, u.Slot, v^after) || k.stale
	return true
}

// note records the defect or the cuts of a leaf, which never change once it is learned.
func (k *Kernel) note(n *tables.Node, i uint8) {
	if n.Defect != nil {
		k.Defects = append(k.Defects, Defect{i, n.Defect})
	}
	for _, o := range n.Outcomes {
		if o.Cut != rules.NotCut {
			k.Cuts = append(k.Cuts, Cut{Edge{From: i, Via: o.ID}, o.Cut, o.Why})
		}
	}
}
