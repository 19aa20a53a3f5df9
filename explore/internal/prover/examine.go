package prover

import (
	"context"
	"errors"
	"slices"

	"github.com/recount/recount/explore/internal/mdd"
	"github.com/recount/recount/model/rules"
)

// An unprovable error says why one property cannot be proved. The property may still hold.
type unprovable struct{ error }

// A goal is something to be shown unreachable: the violation of a property, by
// its index, or one of these, which bear on all properties.
type goal int

const (
	// goalDefect is a defect in the model's code, or a value past the size limit.
	goalDefect goal = -1 - iota
	goalBounds
	// goalStall is a fair run that neglects one of the program's waits for ever.
	goalStall
)

// An examiner finds the states, among some of one world, that meet a goal.
type examiner struct {
	*frame
	states mdd.Set
	// rest and core are those of the states, once they have been needed.
	rest *mdd.Set
	core *core
}

// badStates returns the states that meet a goal: a run that violates a property
// passes through one of them, in this world or another.
func (x *examiner) badStates(ctx context.Context, g goal) (mdd.Set, error) {
	cut := func(kind rules.Cut) []*event { return where(x.events, func(e *event) bool { return e.Cut == kind }) }
	switch g {
	case goalDefect:
		return x.enabling(x.states, append(cut(rules.OverLimit), x.defects...)), nil
	case goalBounds:
		return x.enabling(x.states, cut(rules.OutOfBounds)), nil
	case goalStall:
		return x.stalled(ctx)
	}
	p := x.Program.Properties[g]
	if p.Kind.OfRuns() && !x.delivers && !x.passing(x.cover.world) {
		return mdd.Empty, errUndelivered
	}
	bad, broken, err := x.condition(ctx, p.P)
	if err == nil && p.Kind == rules.LeadsTo {
		// This asks for more than leads-to does: that Q keeps coming true, asked for or not.
		var alsoBroken mdd.Relation
		bad, alsoBroken, err = x.condition(ctx, p.Q)
		broken = x.Sum([]mdd.Relation{broken, alsoBroken})
	}
	if err != nil {
		return mdd.Empty, err
	}
	// A predicate that panics must not pass, even in a state where its answer would not matter.
	found := x.Image(x.states, broken)
	if p.Kind == rules.Always {
		return x.Union(found, x.Image(x.states, bad)), nil
	}
	if x.passing(x.cover.world) {
		return found, nil
	}
	if x.rest == nil {
		x.rest = new(x.atRest(x.states))
	}
	endless, err := x.endless(ctx, p.Kind, bad)
	return x.Union(x.Union(found, x.Image(*x.rest, bad)), endless), err
}

// passing reports whether no fair run stays in a world. So it is while a node is paused, and its messages wait.
func (p *prover) passing(world rules.Value) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.Program.Passing != nil && p.Program.Passing(world)
}

// endless returns the states that an endless run which violates a property might keep visiting.
func (x *examiner) endless(ctx context.Context, kind rules.Kind, bad mdd.Relation) (mdd.Set, error) {
	if x.cover.loopless {
		return mdd.Empty, nil
	}
	if x.core == nil {
		c, err := x.narrow(ctx, core{x.states, x.inner()}, mdd.Empty)
		if err != nil {
			return mdd.Empty, err
		}
		x.core = &c
	}
	c := *x.core
	if kind == rules.Terminates {
		return c.states, nil
	}
	var err error
	if visits := x.Image(c.states, bad); visits == mdd.Empty {
		return mdd.Empty, nil
	} else if kind == rules.LeadsTo {
		c, err = x.narrow(ctx, core{visits, c.events}, mdd.Empty)
	} else {
		c, err = x.narrow(ctx, c, visits)
	}
	return c.states, err
}

// stalled returns the states that a fair run which neglects a wait might keep visiting.
func (x *examiner) stalled(ctx context.Context) (mdd.Set, error) {
	if len(x.Program.Waits) == 0 || x.cover.loopless || x.passing(x.cover.world) {
		return mdd.Empty, nil
	}
	if !x.delivers {
		return x.states, nil
	}
	nonIdle, err := x.prune(ctx, core{x.states, where(x.inner(), func(e *event) bool { return !e.Idle })})
	found := mdd.Empty
	for _, wait := range x.Program.Waits {
		if err != nil || nonIdle.states == mdd.Empty {
			break
		}
		var c core
		c, err = x.narrow(ctx, core{
			x.answering(nonIdle.states, wait.Pending),
			where(nonIdle.events, func(e *event) bool { return !slices.Contains(e.Serves, wait.Action) }),
		}, mdd.Empty)
		found = x.Union(found, c.states)
	}
	return found, err
}

// answering returns the states of s in which a probe of a node may answer other than 0.
func (f *frame) answering(s mdd.Set, probe *rules.Probe) mdd.Set {
	at := f.level(probe.Slot)
	if at == 0 {
		return s
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.Filter(s, at, func(level int, value uint32) bool { return level != at || probe.Ask(value) != 0 })
}

// condition returns the guards of the states where a condition is false, and where its code goes wrong.
func (f *frame) condition(ctx context.Context, c rules.Condition) (bad, broken mdd.Relation, err error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	leaves, err := f.cover.leaves(ctx, f.tables, c, longestWalk)
	if errors.Is(err, errTooManyCases) {
		err = unprovable{errors.New("it reads too much of the state at once for the prover")}
	}
	var bads, brokens []mdd.Relation
	for _, leaf := range leaves {
		if leaf.Defect != nil {
			brokens = append(brokens, f.relation(leaf, nil))
		} else if len(leaf.Outcomes) > 0 {
			bads = append(bads, f.relation(leaf, nil))
		}
	}
	return f.Sum(bads), f.Sum(brokens), err
}

// reached records that the abstraction reaches a goal. The caller holds the lock.
func (p *prover) reached(g goal) {
	for i, property := range p.Program.Properties {
		switch {
		case g == goalDefect:
			p.abandon(i, errors.New("the model's code panics, or a value grows too large, in a state that may not be reachable"))
		case g == goalBounds && property.Kind.OfRuns():
			p.abandon(i, errors.New("some runs may go beyond the model's own bounds"))
		case p.retry != nil && (g == goalStall || g == goal(i) && property.Kind.OfRuns()):
			// The two directions rule out different loops.
			p.retry[i], p.provable[i] = p.retry[i] || p.open(i), false
		case g == goalStall:
			p.abandon(i, errors.New("the prover's abstraction allows a run in which a timer never comes due, which may not be real"))
		case g == goal(i):
			p.abandon(i, errors.New("the prover's abstraction allows a violation, which may not be real"))
		}
	}
	p.bounded = p.bounded || g == goalBounds
}

// goals returns those that still matter.
func (p *prover) goals() (goals []goal) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for i := range p.Program.Properties {
		if p.open(i) {
			goals = append(goals, goal(i))
		}
	}
	if len(goals) == 0 {
		return nil
	}
	return append([]goal{goalDefect, goalBounds, goalStall}, goals...)
}

// eachGoal calls found with the bad states of each goal that still matters.
func (f *frame) eachGoal(ctx context.Context, states mdd.Set, found func(goal, mdd.Set)) error {
	x := &examiner{frame: f, states: states}
	for _, g := range f.goals() {
		badStates, err := x.badStates(ctx, g)
		if _, ok := errors.AsType[unprovable](err); ok {
			f.mu.Lock()
			f.abandon(int(g), err)
			f.mu.Unlock()
		} else if err != nil {
			return err
		} else {
			found(g, badStates)
		}
	}
	return nil
}
