package walks

import (
	"context"
	"math"
	"slices"

	"github.com/recount/recount/explore/internal/runs"
	"github.com/recount/recount/explore/internal/tables"
	"github.com/recount/recount/model/rules"
)

// Shrinking stops after this many steps in all, or this many tries that gain nothing.
const shrinkSteps, shrinkPatience = 600_000, 2500

// shrink returns a run no longer than the walker's that decides the same property.
// It alters the plan of steps at random, follows what is possible of the new plan,
// and keeps the result unless it is longer.
func (w *walker) shrink(ctx context.Context, property int) *runs.Run {
	best := w.snapshot()
	end := w.taken + shrinkSteps
	for tries := 0; tries < shrinkPatience && w.taken < end && len(best.Steps) > 0 && ctx.Err() == nil; tries++ {
		plan := make([]*rules.Step, len(best.Steps))
		for i := range plan {
			plan[i] = &best.Steps[i].Step
		}
		same, rest := w.alter(plan)
		w.rewind(best, same)
		w.follow(rest)
		if w.finish([]int{property}, w.calm(), len(best.Steps)) < 0 || w.cost() > costOf(best) {
			continue
		}
		if w.cost() < costOf(best) {
			tries = 0
		}
		best = w.snapshot()
	}
	return best
}

func (w *walker) cost() int { return costOf(&w.Run) }

// costOf ranks runs by their steps, and then by their faults.
func costOf(r *runs.Run) int { return len(r.Steps)<<16 + r.Program.Spent(r.Last()[rules.World]) }

// alter returns how many steps to keep as they are, and a plan for the rest.
func (w *walker) alter(plan []*rules.Step) (same int, rest []*rules.Step) {
	first := w.random.IntN(len(plan))
	end := first + int(math.Pow(float64(len(plan)-first+1), w.random.Float64()))
	switch w.random.IntN(4) {
	case 0: // drop some steps
		return first, plan[end:]
	case 1: // drop all but their faults
		return first, slices.Concat(slices.DeleteFunc(slices.Clone(plan[first:end]), func(s *rules.Step) bool { return !s.IsFault() }), plan[end:])
	case 2: // take one sooner
		return first, slices.Concat(plan[end-1:end], plan[first:end-1], plan[end:])
	}
	return first, slices.Concat(plan[first+1:end], plan[first:first+1], plan[end:]) // or later
}

// follow takes those steps of a plan that are possible, in order. A fault that is not yet possible waits its turn.
func (w *walker) follow(plan []*rules.Step) {
	try := func(want *rules.Step) bool {
		return w.take(w.choose(func(o *tables.Outcome) float64 {
			if !runs.SameEvent(&o.Step, want) {
				return 0
			} else if o.Step.Message != want.Message {
				return 1e-6
			}
			return 1
		}))
	}
	var waiting []*rules.Step
	for _, want := range plan {
		w.revisit()
		if !try(want) && want.IsFault() {
			waiting = append(waiting, want)
		} else {
			waiting = slices.DeleteFunc(waiting, try)
		}
	}
}

// calm returns weights that favour the steps which send least.
func (w *walker) calm() func(*tables.Outcome) float64 {
	weight := w.bias()
	return func(o *tables.Outcome) float64 { return math.Ldexp(weight(o), -4*min(len(o.Step.Effects), 100)) }
}
