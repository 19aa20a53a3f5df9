package lesson

import (
	"context"
	"slices"

	"github.com/recount/recount/explore"
	"github.com/recount/recount/model"
	"github.com/recount/recount/traces"
)

// The most checks that narrow one edge, and how many quick checks' worth of states each may have.
const (
	mostTries    = 32
	timingEffort = 3
)

// An edge is what is known of how far one quantity can move from its value in a scenario.
type edge struct {
	scenario model.Scenario
	quantity quantity
	// A check held at holds. If trace is not nil, one at fails found that.
	holds, fails int64
	trace        *traces.Trace
	// race, unless nil, is an inequality that is true at holds and turns false at fails.
	race *race
	// expected says that there is reason to think that one of the values to be tried fails.
	expected bool
	// undecided says that a check did not finish. The ends may then be far apart.
	undecided bool
}

// nearFailure reports whether a failure was found, or was expected and could not be ruled out.
func (e edge) nearFailure() bool { return e.trace != nil || e.expected && e.undecided }

// search tries ever farther values of a quantity until one fails, and then narrows the edge to a grain.
// It is undecided in a scenario that fails as it is.
//
// Package margin does this by halving. Here the counterexample says at which value it becomes possible, so two checks mostly do.
func (v *surveyor) search(ctx context.Context, s model.Scenario, q quantity, expected bool, values ...int64) edge {
	e, grain := edge{scenario: s, quantity: q, holds: q.in(s), expected: expected}, v.grainFor(q)
	for _, value := range values {
		value -= value % grain
		if e.trace == nil && !e.undecided && value != e.holds {
			v.try(ctx, &e, value)
		}
	}
	if e.trace == nil {
		return e
	}
	e.undecided = !v.holds(ctx, s)
	for tries := 0; !e.undecided && tries < mostTries; tries++ {
		r, possible := v.possibleAt(ctx, e)
		if distance(e.holds, e.fails) <= grain {
			e.race = r
			return e
		}
		v.try(ctx, &e, e.next(r != nil, possible, grain))
	}
	e.undecided = true
	return e
}

// next returns the value to try between the edge's ends: just short of where its counterexample is expected, that itself, or else the middle.
func (e edge) next(expected bool, at, grain int64) int64 {
	inwards := grain
	if e.fails > e.holds {
		inwards = -grain
	}
	between := func(value int64) bool { return min(e.holds, e.fails) < value && value < max(e.holds, e.fails) }
	middle := (e.holds + e.fails) / 2 / grain * grain
	for _, value := range []int64{at + inwards, at} {
		if expected && between(value) {
			return value
		}
	}
	if between(middle) {
		return middle
	}
	return middle + grain
}

// possibleAt returns the value nearest to those that hold at which an edge's counterexample can
// happen, and the race that prevents it short of there. That is nil if it cannot be told.
func (v *surveyor) possibleAt(ctx context.Context, e edge) (last *race, at int64) {
	at = e.holds
	for range mostTries {
		s := e.quantity.at(e.scenario, at)
		r := v.raceIn(ctx, e.trace, s)
		if r == nil {
			break
		}
		next, ok := r.lostAt(s, e.quantity, v.grainFor(e.quantity))
		if !ok || distance(next, e.fails)+distance(next, at) != distance(at, e.fails) {
			return nil, 0
		}
		last, at = r, next
		if at == e.fails {
			break
		}
	}
	return last, at
}

// checkAt checks a scenario by a search. If that is too large, a check that is sure to matter goes on to a proof.
func (v *surveyor) checkAt(ctx context.Context, s model.Scenario, matters bool) (*explore.Report, error) {
	report, err := v.ask(ctx, s, manner{states: timingEffort * v.effort(s)}, v.properties...)
	if err != nil || report.Verdict() != explore.Incomplete || report.Stopped == "" || !matters {
		return report, err
	}
	return v.ask(ctx, s, manner{prove: true}, v.properties...)
}

func (v *surveyor) holds(ctx context.Context, s model.Scenario) bool {
	report, err := v.checkAt(ctx, s, true)
	return err == nil && report.Verdict() == explore.Holds
}

// try checks a value, and moves one end of the edge there.
// A value at which the model cannot be checked, such as a timer of no length, is passed over unless a failure lies beyond it.
func (v *surveyor) try(ctx context.Context, e *edge, value int64) {
	report, err := v.checkAt(ctx, e.quantity.at(e.scenario, value), e.expected || e.trace != nil)
	if err != nil {
		e.undecided = e.trace != nil
		return
	}
	switch at := slices.IndexFunc(report.Properties, refuted); {
	case at >= 0:
		e.fails, e.trace = value, report.Properties[at].Trace
	case report.Verdict() == explore.Holds:
		e.holds = value
	default:
		e.undecided = true
	}
}
