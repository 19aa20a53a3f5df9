package prover

import (
	"encoding/binary"
	"slices"

	"github.com/recount/recount/explore/internal/mdd"
	"github.com/recount/recount/explore/internal/tables"
	"github.com/recount/recount/model/rules"
)

// An effect is what a step asks of one slot that is kept whole, and does to it. Equal effects are one.
type effect struct {
	slot    rules.Slot
	level   int
	answers []tables.Answer
	// offered, unless NoItem, is a message that the slot must offer, as a rule does with or without Every.
	offered rules.Item
	every   bool
	update  *rules.Update
	// moves holds one for each value of the cover that it accepts, once that has been needed.
	moves []mdd.Move
	known bool
}

// effects returns, from the top level down, what a leaf asks of the slots that are kept whole, and what the updates do to them. The caller holds the lock.
func (f *frame) effects(leaf *tables.Node, updates []*rules.Update) []*effect {
	drafts := make([]effect, 0, 16)
	on := func(slot rules.Slot) *effect {
		at := slices.IndexFunc(drafts, func(e effect) bool { return e.slot == slot })
		if at < 0 {
			at, drafts = len(drafts), append(drafts, effect{slot: slot, level: f.level(slot), offered: rules.NoItem})
		}
		return &drafts[at]
	}
	if leaf.Item != rules.NoItem {
		e := on(leaf.Rule.Channel)
		e.offered, e.every = leaf.Item, leaf.Rule.Every
	}
	for _, a := range leaf.Path() {
		e := on(a.Probe.Slot)
		e.answers = append(e.answers, a)
	}
	for _, u := range updates {
		on(u.Slot).update = u
	}
	effects := make([]*effect, 0, len(drafts))
	for i := range drafts {
		if drafts[i].level != 0 {
			effects = append(effects, f.intern(&drafts[i]))
		}
	}
	slices.SortFunc(effects, func(a, b *effect) int { return b.level - a.level })
	return effects
}

func (f *frame) intern(draft *effect) *effect {
	add := binary.LittleEndian.AppendUint32
	key := add(add(add(make([]byte, 0, 64), uint32(draft.level)), uint32(draft.offered)), rules.Bit(draft.every))
	for _, a := range draft.answers {
		key = add(add(key, uint32(a.Probe.ID)), a.Value)
	}
	if draft.update != nil {
		key = add(key, uint32(draft.update.ID))
	}
	e := f.interned[string(key)]
	if e == nil {
		e = new(*draft)
		f.interned[string(key)] = e
	}
	return e
}

// move returns what an effect makes of a value, if it accepts it.
func (f *frame) move(e *effect, v rules.Value) (mdd.Move, bool) {
	if slices.ContainsFunc(e.answers, func(a tables.Answer) bool { return a.Probe.Ask(v) != a.Value }) ||
		e.offered != rules.NoItem && !slices.Contains(f.cover.slots[e.slot].Channel.Offers(v, e.every), e.offered) {
		return mdd.Move{}, false
	}
	if e.update == nil {
		return mdd.Move{From: v, To: v}, true
	}
	return mdd.Move{From: v, To: e.update.Apply(v)}, true
}

// moves returns an effect's moves from the cover's values.
func (f *frame) moves(e *effect) []mdd.Move {
	if !e.known {
		e.known = true
		for _, v := range f.cover.values(e.slot, e.answers) {
			if m, ok := f.move(e, v); ok {
				e.moves = append(e.moves, m)
			}
		}
	}
	return e.moves
}

// A link is an effect, and the relation that goes before or after it.
type link struct {
	effect   *effect
	relation mdd.Relation
}

// chain returns the relation that has these effects.
func (f *frame) chain(effects []*effect) mdd.Relation {
	if len(effects) == 0 {
		return mdd.Identity
	}
	l := link{effects[0], f.chain(effects[1:])}
	return f.chains.Get(l, func() mdd.Relation { return f.Step(l.effect.level, f.moves(l.effect), l.relation) })
}
