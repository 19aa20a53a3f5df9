package lesson

import (
	"cmp"
	"context"
	"slices"

	"github.com/recount/recount/explore"
	"github.com/recount/recount/model"
	"github.com/recount/recount/model/fault"
)

// A rule that no single fault needs is there for something else. This file looks for it.
// It asks about scenarios that the caller never named, so one in which the model goes wrong is only passed over.

// The search for what a rule is for may take harderEffort quick checks' worth of states.
// A check is charged at least a smallCheck'th of a quick one's, since starting it has a cost too.
const (
	harderEffort = 2
	smallCheck   = 12
)

// A guess is a scenario that may need the rule.
type guess struct {
	Shift
	properties []model.Property
	// lemmas says that the properties are lemmas.
	lemmas bool
	// states is about how many it has.
	states int64
}

// tryHarder tries guesses in turn, until the switch breaks a property or a lemma, or the effort is spent.
func (w *switcher) tryHarder(ctx context.Context) {
	effort := w.effort(w.switched(w.calm))
	left := harderEffort * effort
	for _, g := range w.guesses() {
		if g.states > min(left, effort) {
			continue
		}
		s := shrunk(g.scenario, cmp.Or(g.Nodes, w.Scenario.N))
		after, err := w.quickly(ctx, w.switched(s), g.properties...)
		if err != nil {
			continue
		}
		left -= max(after.States, after.Zones, effort/smallCheck)
		failing := slices.DeleteFunc(slices.Clone(g.properties), func(p model.Property) bool { return !refuted(after.Property(p.Name)) })
		if len(failing) == 0 {
			if after.Verdict() == explore.Holds && !g.lemmas {
				w.Tried++
			}
			continue
		}
		before, err := w.quickly(ctx, s, g.properties...)
		if err != nil {
			continue
		}
		c := comparison{broken: g.Shift}
		for _, p := range failing {
			c.add(p, before.Property(p.Name).Verdict, after.Property(p.Name))
		}
		switch {
		case c.broken.Properties == nil:
		case g.lemmas:
			w.Weakens = &c.broken
			return
		default:
			w.Breaks = []Shift{c.broken}
			return
		}
	}
}

// guesses lists what to try, the likeliest first: two faults that last, which can leave a node half connected for good;
// a node fewer, which makes an odd cluster even; the lemmas; and then any two faults.
func (w *switcher) guesses() []guess {
	calm := w.comparisons[0]
	if calm.after == nil {
		return nil
	}
	var singles []comparison
	for _, c := range w.comparisons[1:] {
		if len(c.held) > 0 && c.broken.Nodes == calm.broken.Nodes && !neverFired(c.after) {
			singles = append(singles, c)
		}
	}
	var lasting, lemmas, fewer, doubles, pairs []guess
	for i, a := range singles {
		for _, b := range singles[i:] {
			g, ok := w.combined(calm, a, b)
			switch {
			case !ok:
			case a.broken.Fault != b.broken.Fault:
				pairs = append(pairs, g)
			case lasts(a):
				g.states = 0 // they are worth trying, however many they seem to have
				lasting = append(lasting, g)
			default:
				doubles = append(doubles, g)
			}
		}
	}
	// The size of a quorum matters most where the nodes are parted.
	parting := slices.DeleteFunc(slices.Clone(singles), func(c comparison) bool { return !lasts(c) })
	for _, c := range slices.Concat([]comparison{calm}, parting) {
		if g := (guess{Shift: guessOf(c), properties: c.held}); calm.after.Scenario.N > 2 && len(c.held) > 0 {
			g.Nodes = calm.after.Scenario.N - 1
			fewer = append(fewer, g)
		}
	}
	for _, c := range singles {
		if g := (guess{Shift: guessOf(c), properties: w.Info.Lemmas, lemmas: true, states: sizeOf(c)}); len(g.properties) > 0 && g.states <= w.effort(c.after.Scenario)/smallCheck {
			lemmas = append(lemmas, g)
		}
	}
	slices.Reverse(lasting) // one-way cuts can do more
	slices.SortStableFunc(pairs, func(a, b guess) int { return cmp.Compare(a.states, b.states) })
	return slices.Concat(lasting, fewer, lemmas, doubles, pairs)
}

func guessOf(c comparison) Shift {
	return Shift{Fault: c.broken.Fault, Nodes: c.broken.Nodes, Harder: true, scenario: c.broken.scenario}
}

func lasts(c comparison) bool { return c.broken.scenario.Cuts+c.broken.scenario.OneWayCuts > 0 }

func sizeOf(c comparison) int64 { return max(1, c.after.States, c.after.Zones) }

// combined returns the guess that has the faults of two trials, or twice those of one. It is not ok if that would be nothing new.
func (w *switcher) combined(calm, a, b comparison) (g guess, ok bool) {
	g = guess{Shift: guessOf(a), states: sizeOf(a) * sizeOf(b) / sizeOf(calm)}
	s, other := &g.scenario, b.broken.scenario
	if s.Crashes == model.AnyNumber || other.Crashes == model.AnyNumber || s.Reorder && other.Reorder {
		return g, false
	}
	for f := range fault.Kinds {
		*s.Budget(f) += *other.Budget(f)
	}
	s.Reorder = s.Reorder || other.Reorder
	g.Fault = faultsOf(*s)
	for _, p := range a.held {
		if slices.ContainsFunc(b.held, func(q model.Property) bool { return q.Name == p.Name }) {
			g.properties = append(g.properties, p)
		}
	}
	return g, len(g.properties) > 0
}
