package prover

import (
	"context"
	"iter"
	"maps"
	"slices"

	"github.com/recount/recount/explore/internal/mdd"
	"github.com/recount/recount/explore/internal/tables"
	"github.com/recount/recount/model/rules"
)

// A snapshot is a set of abstract states outside any frame.
type snapshot struct {
	*mdd.Diagram
	// variables holds the variable of each level, from level 1.
	variables []variable
}

// A frame is a forest for one world, with the steps that a cover allows as relations.
type frame struct {
	*mdd.Forest
	*prover
	cover     *cover
	variables []variable
	levels    map[variable]int
	// bits holds the levels of each channel's messages.
	bits     map[rules.Slot][]int
	events   []*event
	chains   rules.Memo[link, mdd.Relation]
	interned map[string]*effect
	// defects holds the leaves at which the model's code went wrong.
	defects []*event
	// delivers says that fairness takes every message out of flight in the end.
	delivers bool
}

// An event is an outcome in the abstraction.
type event struct {
	*tables.Outcome
	// guard relates each state that enables it to itself, and step to its successors.
	guard, step mdd.Relation
	target      rules.Value
}

// newFrame returns the frame of a cover. Unless there is an error, it must be closed.
func (p *prover) newFrame(ctx context.Context, c *cover) (f *frame, err error) {
	defer func() {
		if f != nil && err != nil {
			f.Close()
		}
	}()
	defer mdd.Catch(&err)
	p.mu.Lock()
	defer p.mu.Unlock()
	leaves := c.reached
	if leaves == nil {
		leaves, err = c.leaves(ctx, p.tables, p.Program.Rules, longestWalk)
		if err != nil {
			return nil, err
		}
	}
	f = p.bareFrame(ctx, c, leaves)
	f.addEvents(leaves)
	f.delivers = p.deliversAll(c, leaves)
	return f, nil
}

// bareFrame returns a frame with a level for all that the cover holds or the leaves send, and no events.
func (p *prover) bareFrame(ctx context.Context, c *cover, leaves []*tables.Node) *frame {
	f := &frame{prover: p, cover: c, levels: map[variable]int{}, bits: map[rules.Slot][]int{}, interned: map[string]*effect{}}
	for slot := range rules.Slot(len(c.slots)) {
		if slot != rules.World && c.whole(slot) {
			f.levels[variable{slot, rules.NoItem}] = 0
		}
	}
	messages := c.messages()
	for _, leaf := range leaves {
		for _, o := range leaf.Outcomes {
			messages = append(messages, sends(o)...)
		}
	}
	for _, v := range messages {
		if !c.whole(v.slot) {
			f.levels[v] = 0
		}
	}
	f.variables = slices.Collect(maps.Keys(f.levels))
	p.order.sort(f.variables)
	for i, v := range f.variables {
		f.levels[v] = i + 1
		if v.item != rules.NoItem {
			f.bits[v.slot] = append(f.bits[v.slot], i+1)
		}
	}
	f.Forest = mdd.NewForest(ctx, p.Budget, len(f.variables))
	f.Allowance = p.Allowance
	return f
}

// level returns that of a slot which is kept whole, or else 0.
func (f *frame) level(slot rules.Slot) int { return f.levels[variable{slot, rules.NoItem}] }

// addEvents makes the relations of the leaves. The caller holds the lock.
func (f *frame) addEvents(leaves []*tables.Node) {
	for _, leaf := range leaves {
		guard := f.relation(leaf, nil)
		if guard == mdd.Nothing {
			continue
		}
		if leaf.Defect != nil {
			f.defects = append(f.defects, &event{guard: guard})
		}
		for _, o := range leaf.Outcomes {
			e := &event{Outcome: o, guard: guard, target: f.cover.target(o)}
			if o.Cut == rules.NotCut {
				e.step = f.relation(leaf, o.Updates)
			}
			f.events = append(f.events, e)
		}
	}
}

// A bitRule says which values of a message's bit a step accepts, and which it leaves there.
type bitRule struct{ needsZero, needsOne, takes, empties, adds bool }

// moves is where the abstraction is: a bit that is set stands for any number of copies, so taking one may or may not clear it.
func (b bitRule) moves() (moves []mdd.Move) {
	if !b.needsOne {
		moves = append(moves, mdd.Move{From: 0, To: rules.Bit(b.adds && !b.empties)})
	}
	if !b.needsZero && (b.empties || b.takes && !b.adds) {
		moves = append(moves, mdd.Move{From: 1, To: 0})
	}
	if !b.needsZero && !b.empties {
		moves = append(moves, mdd.Move{From: 1, To: 1})
	}
	return moves
}

// relation returns the relation that needs the answers on a leaf's path, and applies the updates.
func (f *frame) relation(leaf *tables.Node, updates []*rules.Update) mdd.Relation {
	if f.exact {
		return f.chain(f.effects(leaf, updates))
	}
	r := recipe{frame: f, bits: map[int]bitRule{}, moves: map[int][]mdd.Move{}}
	for _, e := range f.effects(leaf, updates) {
		r.moves[e.level] = f.moves(e)
	}
	if leaf.Item != rules.NoItem {
		r.bits[f.levels[variable{leaf.Rule.Channel, leaf.Item}]] = bitRule{needsOne: true}
	}
	for _, u := range updates {
		if u.Channel != nil {
			r.change(u.Slot, u.Channel)
		}
	}
	// Each of these lists bits of which one must be set.
	var some [][]int
	for _, a := range leaf.Path() {
		switch {
		case f.cover.whole(a.Probe.Slot):
		case a.Value == 1:
			some = append(some, f.holding(a.Probe))
		default:
			for _, level := range f.holding(a.Probe) {
				r.edit(level, func(b *bitRule) { b.needsZero = true })
			}
		}
	}
	return r.build(some)
}

// holding returns the levels of the messages that a probe looks for.
func (f *frame) holding(p *rules.Probe) []int {
	return slices.DeleteFunc(slices.Clone(f.bits[p.Slot]), func(level int) bool { return !p.Holds(f.variables[level-1].item) })
}

// A recipe gathers what a step does at each level that it touches.
type recipe struct {
	frame *frame
	bits  map[int]bitRule
	moves map[int][]mdd.Move
}

func (r *recipe) edit(level int, change func(*bitRule)) {
	b := r.bits[level]
	change(&b)
	r.bits[level] = b
}

func (r *recipe) change(slot rules.Slot, op *rules.ChannelOp) {
	for _, level := range r.frame.bits[slot] {
		item := r.frame.variables[level-1].item
		if takes, adds := item == op.Take, slices.Contains(op.Push, item); takes || adds || op.Clear {
			r.edit(level, func(b *bitRule) { b.takes, b.adds, b.empties = takes, adds, op.Clear })
		}
	}
}

func (r *recipe) build(some [][]int) mdd.Relation {
	if len(some) > 0 {
		var ways []mdd.Relation
		for _, level := range some[0] {
			way := recipe{r.frame, maps.Clone(r.bits), maps.Clone(r.moves)}
			way.edit(level, func(b *bitRule) { b.needsOne = true })
			ways = append(ways, way.build(some[1:]))
		}
		return r.frame.Sum(ways)
	}
	for level, b := range r.bits {
		r.moves[level] = b.moves()
	}
	relation := mdd.Identity
	for _, level := range slices.Sorted(maps.Keys(r.moves)) {
		relation = r.frame.Step(level, r.moves[level], relation)
	}
	return relation
}

// sum returns the union of one relation of each event.
func (f *frame) sum(events []*event, of func(*event) mdd.Relation) mdd.Relation {
	parts := make([]mdd.Relation, len(events))
	for i, e := range events {
		parts[i] = of(e)
	}
	return f.Sum(parts)
}

func stepOf(e *event) mdd.Relation  { return e.step }
func guardOf(e *event) mdd.Relation { return e.guard }

func where(events []*event, wanted func(*event) bool) []*event {
	return slices.DeleteFunc(slices.Clone(events), func(e *event) bool { return !wanted(e) })
}

// inner returns the events that stay within the world.
func (f *frame) inner() []*event {
	return where(f.events, func(e *event) bool { return e.target == f.cover.world && e.Cut == rules.NotCut })
}

// exits iterates over the other worlds that events lead to, each with the union of their steps.
func (f *frame) exits() iter.Seq2[rules.Value, mdd.Relation] {
	steps := map[rules.Value][]mdd.Relation{}
	for _, e := range f.events {
		if e.target != f.cover.world {
			steps[e.target] = append(steps[e.target], e.step)
		}
	}
	sums := map[rules.Value]mdd.Relation{}
	for target, parts := range sorted(steps) {
		sums[target] = f.Sum(parts)
	}
	return sorted(sums)
}

// enabling returns the states of s that enable one of the events.
func (f *frame) enabling(s mdd.Set, events []*event) mdd.Set {
	return f.Image(s, f.sum(events, guardOf))
}

func (f *frame) save(s mdd.Set) snapshot { return snapshot{f.Export(s), f.variables} }

// load returns the union of snapshots, less the states with a message for which the frame has no level.
func (f *frame) load(snapshots ...snapshot) mdd.Set {
	all := mdd.Empty
	for _, s := range snapshots {
		all = f.Union(all, f.Import(s.Diagram, func(level int) int { return f.levels[s.variables[level-1]] }))
	}
	return all
}

// only returns the states of s in which no message is present but those allowed.
func (f *frame) only(s mdd.Set, allowed map[variable]bool) mdd.Set {
	if f.exact {
		f.mu.Lock()
		defer f.mu.Unlock()
	}
	return f.Filter(s, 1, func(level int, value uint32) bool {
		v := f.variables[level-1]
		if channel := f.cover.slots[v.slot].Channel; f.exact && channel != nil {
			return !slices.ContainsFunc(channel.Items(value), func(item rules.Item) bool { return !allowed[variable{v.slot, item}] })
		}
		return value == 0 || v.item == rules.NoItem || allowed[v]
	})
}
