package kernel

import (
	"slices"

	"github.com/recount/recount/explore/internal/tables"
	"github.com/recount/recount/model/rules"
)

// A ref points into a mirror: to a question, to a leaf with outcomes, or to nothing.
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

// A mirror is a kernel's private copy of the tables. It leaves out questions
// about slots that have had only one value, so it starts over when one gains a second.
type mirror struct {
	// bits is how many the layout had when last followed.
	bits    int
	varying []*column

	roots     []root
	questions []question
	leaves    []leaf
	refs      map[*tables.Node]ref
	probes    map[*rules.Probe]*probe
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
	// node is the rule's first question, unless it takes a message.
	node *tables.Node
	// several says that a value may offer several messages, and so leads to a list of nodes.
	several bool
	lists   [][]ref
}

type question struct {
	probe *probe
	// children is indexed by the answer plus one.
	children []ref
	node     *tables.Node
	mark     int
}

type probe struct {
	values *[Batch]uint32
	// answers holds the answer plus one for each value, or 0 if it is not known.
	answers []uint32
}

type leaf struct {
	steps []step
	mark  int
	// unusual is the leaf's node if it has a fault or a cut.
	unusual *tables.Node
}

type step struct {
	// delta covers the slots whose values the path to the leaf fixes, and updates the others.
	delta   []uint64
	updates []update
	via     uint32
}

type update struct {
	// key is the high half of the keys in deltas.
	key    uint64
	values *[Batch]uint32
}

// follow catches up with the layout.
func (k *Kernel) follow() {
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
		k.Words, k.deltas = words, newCache(words, 1024)
	} else if len(varying) == len(k.varying) {
		k.bits = int(k.shared.bits.Load())
		return
	}
	k.mirror = mirror{
		bits: int(k.shared.bits.Load()), varying: varying, deltas: k.deltas, sparse: newCache(1, 16),
		refs: map[*tables.Node]ref{}, probes: map[*rules.Probe]*probe{},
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
		r.column = &k.columns[r.node.Probe.Slot]
	} else if len(r.node.Outcomes) == 0 && r.node.Fault == nil {
		return
	}
	k.roots = append(k.roots, r)
}

// skip passes over questions whose answers cannot vary.
func (k *Kernel) skip(n *tables.Node, state rules.Reader) *tables.Node {
	for n.Probe != nil && k.constant(n.Probe.Slot) {
		n = k.shared.Tables.Child(n, n.Probe.Ask(0), state)
	}
	return n
}

// reach returns s grown so that i is an index of it.
func reach[T any](s []T, i uint32) []T {
	if int(i) < len(s) {
		return s
	}
	return append(s, make([]T, int(i)+1-len(s))...)
}

func (k *Kernel) learnRoot(r *root, i uint8) ref {
	if k.ctx.Err() != nil {
		return disabled
	}
	k.shared.Lock()
	defer k.shared.Unlock()
	t, v, state := k.shared.Tables, r.column.values[i], reader{k, i}
	next := disabled
	switch {
	case r.node == nil:
		for _, item := range t.Program.Slots[r.Channel].Channel.Offers(v, false) {
			next = k.refer(t.Root(r.Rule, item, state), r.mark, state)
		}
	case r.node.Probe == nil:
		next = k.refer(r.node, r.mark, state)
	default:
		next = k.refer(t.Child(r.node, r.node.Probe.Ask(v), state), r.mark, state)
	}
	r.byValue = reach(r.byValue, v)
	r.byValue[v] = next
	return next
}

func (k *Kernel) learnRoots(r *root, i uint8) {
	k.shared.Lock()
	defer k.shared.Unlock()
	t, v, state := k.shared.Tables, r.column.values[i], reader{k, i}
	r.lists = reach(r.lists, v)
	for _, item := range t.Program.Slots[r.Channel].Channel.Offers(v, r.Every) {
		r.lists[v] = append(r.lists[v], k.refer(t.Root(r.Rule, item, state), r.mark, state))
	}
}

func (k *Kernel) learnChild(w walk) ref {
	q, i := k.questions[w.ref().index()], w.state()
	v := q.probe.values[i]
	if q.probe.answers = reach(q.probe.answers, v); q.probe.answers[v] == 0 {
		k.shared.Lock()
		q.probe.answers[v] = q.node.Probe.Ask(v) + 1
		k.shared.Unlock()
	}
	a := q.probe.answers[v]
	key := uint64(w.ref())<<32 | uint64(a)
	if int(a) < len(q.children) && q.children[a] != unknown {
		return q.children[a]
	} else if found := k.sparse.find(key); found != nil {
		return ref(found[0])
	} else if k.ctx.Err() != nil {
		return disabled
	}
	k.shared.Lock()
	defer k.shared.Unlock()
	state := reader{k, i}
	next := k.refer(k.shared.Tables.Child(q.node, a-1, state), q.mark, state)
	if a < denseAnswers {
		children := reach(q.children, a)
		children[a], k.questions[w.ref().index()].children = next, children
	} else {
		k.sparse.put(key, []uint64{uint64(next)})
	}
	return next
}

// refer returns the mirror's copy of a node, making it if need be.
func (k *Kernel) refer(n *tables.Node, mark int, state rules.Reader) ref {
	if n = k.skip(n, state); n.Probe == nil && len(n.Outcomes) == 0 && n.Fault == nil {
		return disabled
	}
	r, ok := k.refs[n]
	if ok {
		return r
	}
	if n.Probe == nil {
		r, k.leaves = leafFlag|ref(len(k.leaves)), append(k.leaves, k.newLeaf(n, mark))
	} else {
		if k.probes[n.Probe] == nil {
			k.probes[n.Probe] = &probe{values: &k.columns[n.Probe.Slot].values}
		}
		r, k.questions = questionFlag|ref(len(k.questions)), append(k.questions, question{probe: k.probes[n.Probe], node: n, mark: mark})
	}
	k.refs[n] = r
	return r
}

func (k *Kernel) newLeaf(n *tables.Node, mark int) leaf {
	if n.Fault != nil {
		return leaf{mark: markNothing, unusual: n}
	}
	l := leaf{mark: mark}
	if mark != markActive {
		return l
	}
	if !slices.ContainsFunc(n.Outcomes, func(o *tables.Outcome) bool { return len(o.Enables) > 0 }) {
		l.mark = markNothing
	}
	path := n.Path()
	for _, o := range n.Outcomes {
		if o.Cut != rules.NotCut {
			l.unusual = n
			continue
		}
		s := step{delta: make([]uint64, k.Words), via: o.ID}
		for _, u := range o.Updates {
			v, known := tables.Known(path, u.Slot)
			if !known && !k.constant(u.Slot) || !k.difference(s.delta, u, v) {
				s.updates = append(s.updates, update{key: uint64(u.ID+1) << 32, values: &k.columns[u.Slot].values})
				k.updates = reach(k.updates, uint32(u.ID))
				k.updates[u.ID] = u
			}
		}
		l.steps = append(l.steps, s)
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

// note records the fault or the cuts of a leaf, which never change once it is learned.
func (k *Kernel) note(n *tables.Node, i uint8) {
	if n.Fault != nil {
		k.Faults = append(k.Faults, Fault{i, n.Fault})
	}
	for _, o := range n.Outcomes {
		if o.Cut != rules.NotCut {
			k.Cuts = append(k.Cuts, Cut{Edge{i, o.ID}, o.Cut, o.Why})
		}
	}
}
