package extremes

import (
	"context"
	"sync"

	"github.com/recount/recount/explore/internal/memory"
	"github.com/recount/recount/explore/internal/search"
)

// An Extreme is a least or most cost, with a run from vertex 0 that has it.
type Extreme struct {
	// Unbounded says that there is no most. The other fields are then zero.
	Unbounded bool
	Value     int
	Run       []search.Arc
}

// A Span is both extremes of one cost.
type Span struct{ Least, Most Extreme }

// A Query says which costs to find.
type Query struct {
	// Weights are sets of weights to add up along runs. They are indexed by outcome, and not negative.
	Weights [][]int
	// Turnaround asks how many messages the longest chain of a run has.
	Turnaround bool
	Workers    int
	Budget     *memory.Budget
}

// Costs answers a Query. What has not been found is nil.
type Costs struct {
	// Sums has a span for each set of weights.
	Sums       []Span
	Turnaround *Span
}

// Find returns the costs of a space that has a state at rest. With an error it may still have found the sums.
func Find(ctx context.Context, whole *search.Whole, q Query) (Costs, error) {
	pool := &memory.Pool{Budget: q.Budget}
	defer pool.Free()
	r := newRuns(whole, pool)
	sums, err := newSums(r, q.Weights)
	if err != nil {
		return Costs{}, err
	}
	var sumsErr error
	split := sync.OnceValue(func() error { return r.split(ctx) })
	addUp := func() {
		sumsErr = split()
		if sumsErr == nil {
			sumsErr = sums.solve(ctx)
		}
	}
	// Adding up does not use the program, so another goroutine can do it. But when memory is
	// short it comes first, since following chains may take all that is left.
	var beside sync.WaitGroup
	defer beside.Wait() // nothing may be freed under it, even in a panic
	if q.Workers > 1 && q.Budget.Room() > q.Budget.Used() {
		beside.Go(addUp)
	} else {
		addUp()
	}
	var costs Costs
	if q.Turnaround {
		costs.Turnaround, err = r.turnaround(ctx, split)
	}
	beside.Wait()
	if sumsErr != nil {
		return Costs{}, sumsErr
	}
	costs.Sums = sums.spans()
	return costs, err
}
