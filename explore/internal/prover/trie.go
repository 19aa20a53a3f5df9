package prover

import (
	"slices"

	"github.com/recount/recount/explore/internal/mdd"
	"github.com/recount/recount/explore/internal/tables"
	"github.com/recount/recount/model/rules"
)

// A stepTrie is an open relation to which steps are added one by one. Down to the node that takes them, steps
// that begin alike share a branch. Below it, steps that end alike share a tail.
type stepTrie struct {
	*frame
	root     mdd.Relation
	branches rules.Memo[link, mdd.Relation]
	tails    rules.Memo[link, mdd.Relation]
	// uses holds, for each level, the effects there that may accept values yet to be met.
	uses   [][]*effect
	usedBy map[*effect][]use
}

// A use is an open relation that has an effect's moves, and what they go on with.
type use struct{ relation, next mdd.Relation }

func newStepTrie(f *frame, root mdd.Relation) *stepTrie {
	return &stepTrie{frame: f, root: root, uses: make([][]*effect, f.Levels+1), usedBy: map[*effect][]use{}}
}

func pinned(e *effect) bool {
	_, known := tables.Known(e.answers, e.slot)
	return known
}

// add adds a step, given its effects from the top down.
func (t *stepTrie) add(effects []*effect) {
	if len(effects) == 0 {
		return
	}
	pivot := max(0, slices.IndexFunc(effects, pinned))
	tail, branch := mdd.Identity, t.root
	for _, e := range slices.Backward(effects[pivot+1:]) {
		tail = t.tails.Get(link{e, tail}, func() mdd.Relation {
			longer := t.Open(e.level)
			t.attach(e, use{longer, tail})
			return longer
		})
	}
	for _, e := range effects[:pivot] {
		from := t.Below(branch, e.level)
		branch = t.branches.Get(link{e, from}, func() mdd.Relation {
			below := t.Open(e.level - 1)
			t.attach(e, use{from, below})
			return below
		})
	}
	t.attach(effects[pivot], use{t.Below(branch, effects[pivot].level), tail})
}

func (t *stepTrie) attach(e *effect, u use) {
	for _, m := range t.moves(e) {
		t.Extend(u.relation, m, u.next)
	}
	if pinned(e) {
		return
	}
	if t.usedBy[e] == nil {
		t.uses[e.level] = append(t.uses[e.level], e)
	}
	t.usedBy[e] = append(t.usedBy[e], u)
}

// admit adds the moves from a value that the cover has just gained.
func (t *stepTrie) admit(level int, v rules.Value) {
	for _, e := range t.uses[level] {
		if m, ok := t.move(e, v); ok {
			e.moves = append(e.moves, m)
			for _, u := range t.usedBy[e] {
				t.Extend(u.relation, m, u.next)
			}
		}
	}
}

// takesAny reports whether some rule is offered every message of a channel, and not just its head.
func (t *stepTrie) takesAny(channel rules.Slot) bool {
	return slices.ContainsFunc(t.Program.Rules, func(r *rules.Rule) bool { return r.Channel == channel && r.Every })
}
