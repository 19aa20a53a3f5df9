package search

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/recount/recount/explore/internal/memory"
	"github.com/recount/recount/explore/internal/runs"
	"github.com/recount/recount/model/rules"
)

// Config says how to search.
type Config struct {
	// Program is used by this search alone.
	Program *rules.Program
	Workers int
	Budget  *memory.Budget
	Meter   *Meter
	// Found is given a path that violates a property, or bears witness to it.
	// One that ends in a loop may be followed later by one that ends at rest.
	Found func(property int, path runs.Path) error
	// Suspected stands in for Found if the program has a Symmetry, since its paths are no runs.
	Suspected func(property int)
	// Safe, which may be nil, is told as soon as the result is thorough but for the properties of runs, if there are any still to examine.
	Safe func(Result) error
	// AnyBound, with a clock, lets a property of runs hold with no Worst, once some time is known that no run exceeds.
	AnyBound bool
	// Enough is asked between levels whether to stop early.
	Enough func() bool
	// Pace, which may be nil, is asked between batches how many workers may go on,
	// at least one. It may also hold the search up by not returning.
	Pace func(context.Context) int
	// Whole, which may be nil, is given the graph of a space that is exhausted and has no cut step.
	Whole func(context.Context, *Whole) error
}

// A Meter shows the progress of a search to other goroutines.
type Meter struct {
	States atomic.Int64
	// Wide says that some rule reads so much that it is no longer cached.
	Wide atomic.Bool
	// Zones, with a clock, is how many are kept.
	Zones atomic.Int64
	// Depth is the number of steps within which every state has been checked, plus one.
	Depth atomic.Int64
}

// A Result is what is known beyond the paths given to Found.
type Result struct {
	// Exhausted says that every state was expanded, and Thorough that the model
	// was also audited and its runs examined. Only then is it known that a
	// property with no path has none.
	Exhausted, Thorough bool
	// Bounded says that some step was out of the model's bounds.
	Bounded bool
	// ToBound holds for each property a shortest path to such a step. It is nil if there is none or,
	// for a property that is asked Once, if every such step comes after its goal is met.
	ToBound []*runs.Path
	// Worst, with a clock, holds the worst case of each property of runs that has one.
	Worst map[int]Worst
	// Open, unless nil, marks the properties of which that is not known even so.
	Open []bool
	// Random says that some step is random, so that what holds of runs does so with probability 1.
	Random bool
	// OverLimit, unless empty, says why some step was cut by a limit.
	OverLimit string
	// Unused lists the features that no step used.
	Unused []string
	// Fired says of each feature whether some step used it.
	Fired []bool
	// Stall, unless empty, says which of the program's waits a fair run neglects for ever.
	Stall string
	// Growing, unless empty, says what was still growing when the search stopped.
	Growing string
}

// A Worst is the longest that a property of runs can stay unmet. Path takes that long, and is nil if it is never unmet.
type Worst struct {
	Within time.Duration
	Path   *runs.Path
}
