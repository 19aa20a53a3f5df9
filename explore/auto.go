package explore

import (
	"context"
	"sync"
	"time"

	"github.com/recount/recount/explore/internal/memory"
	"github.com/recount/recount/explore/internal/subject"
)

const (
	// headStart is how many states the search has to itself. Up to there it is the
	// quickest engine, and its report is the same every time.
	headStart = 1 << 19
	// longStart is that if the prover is unlikely to do better.
	longStart = 1 << 24
	// searchShare is the part of the memory at which the search waits for the prover to finish.
	searchShare = 1.0 / 3
	// walkBurst is how long the walks go at full speed. After it they rest for a growing share of the time.
	walkBurst = 500 * time.Millisecond
)

// A race is the three engines side by side.
type race struct {
	*check
	// searched and proved are closed when those engines have ended.
	searched, proved chan struct{}
	// needed is closed once the search is, beside a reduction or after it.
	needed       chan struct{}
	searchBudget *memory.Budget
	// large is closed once the search has used its head start.
	large     chan struct{}
	makeLarge func()
	// promising is closed once the prover is worth half the cores.
	promising     chan struct{}
	makePromising func()
}

func closed(signal <-chan struct{}) bool {
	select {
	case <-signal:
		return true
	default:
		return false
	}
}

func (c *check) race(parent context.Context) error {
	ctx, stop := context.WithCancelCause(parent)
	defer stop(nil)
	r := &race{check: c, searched: make(chan struct{}), proved: make(chan struct{}), large: make(chan struct{}), needed: make(chan struct{}), searchBudget: c.Budget.Part()}
	r.makeLarge = sync.OnceFunc(func() { close(r.large) })
	r.promising = make(chan struct{})
	r.makePromising = sync.OnceFunc(func() { close(r.promising) })
	var running sync.WaitGroup
	var failure error
	var failing sync.Once
	start := func(ended chan struct{}, engine func() error) {
		running.Go(func() {
			defer close(ended)
			if err := engine(); err != nil {
				failing.Do(func() { failure = err })
				stop(subject.ErrSettled)
			}
		})
	}
	start(r.searched, func() error {
		return c.search(ctx, r.searchBudget, func() bool { return closed(c.board.settled) }, r.pace)
	})
	select {
	case <-r.large:
	case <-r.searched:
	}
	if ctx.Err() == nil && r.needsHelp() {
		need := sync.OnceFunc(func() { close(r.needed) })
		start(make(chan struct{}), func() error {
			defer need()
			if !c.reducible() {
				return nil
			}
			return c.reduce(ctx, need)
		})
		start(r.proved, func() error {
			select {
			case <-r.promising:
			case <-r.searched:
			case <-ctx.Done():
			}
			if closed(ctx.Done()) || !r.needsHelp() {
				return nil
			}
			return c.prove(ctx)
		})
		start(make(chan struct{}), func() error { return c.walk(ctx, r.walking(ctx)) })
		go func() {
			r.waitWhileNeeded(ctx)
			stop(subject.ErrSettled)
		}()
	} else {
		close(r.proved)
		close(r.needed)
	}
	running.Wait()
	return failure
}

// waitWhileNeeded returns once the prover and the walks can add nothing.
func (r *race) waitWhileNeeded(ctx context.Context) {
	searched := r.searched
	for r.needsHelp() && ctx.Err() == nil {
		select {
		case <-searched:
			searched = nil // a closed channel would be ready for ever
		case <-r.board.settled:
		case <-ctx.Done():
		}
	}
}

// needsHelp reports whether the other engines could decide what the search has not.
// A search that has run to its end leaves only what a cut step hides. The prover
// can see past a full channel, but should not if the scenario itself sets the limit.
func (r *race) needsHelp() (needed bool) {
	r.board.update(func(report *Report) {
		cutShort := !report.Exhausted && r.Scenario.MaxQueue == 0
		needed = !closed(r.searched) || report.Stopped != "" || cutShort
	})
	return needed && !closed(r.board.settled)
}

// pace holds the search up while a reduction may make it needless. It leaves the prover half the cores, and most of the memory, for as long as it runs.
func (r *race) pace(ctx context.Context) int {
	if r.Meter.States.Load() < headStart {
		return r.workers
	}
	r.makeLarge()
	// The prover tries every combination of what a rule reads, on inputs that no run may give.
	// That seldom ends with real objects, or with a system whose code reads everything.
	if doubtful := r.Info.Real || r.Info.Plain && r.Meter.Wide.Load(); doubtful && r.Meter.States.Load() < longStart && r.searchBudget.Share() <= searchShare {
		return r.workers
	}
	r.makePromising()
	select {
	case <-r.needed:
	case <-ctx.Done():
	}
	if closed(r.proved) {
		return r.workers
	}
	if r.searchBudget.Share() > searchShare {
		select {
		case <-r.proved:
		case <-ctx.Done():
		}
	}
	return max(1, r.workers/2)
}

// walking returns the function that keeps the walks going while another engine is.
// They find most of what they ever will at once, so they soon leave the cores to the others.
func (r *race) walking(ctx context.Context) func(steps int) bool {
	const leastSteps, slowRest, longestRest = 2_000_000, 7, 60
	began := time.Now()
	resumed := began
	return func(steps int) bool {
		if closed(r.searched) && closed(r.proved) {
			return steps < leastSteps
		}
		if worked := time.Since(resumed); worked > 10*time.Millisecond {
			rest := min(time.Since(began)/walkBurst, longestRest)
			if r.Info.Plain && r.Meter.Wide.Load() {
				rest = max(rest, slowRest) // they would only slow the search, with no faults to make a bug deep
			}
			select {
			case <-time.After(worked * rest):
			case <-ctx.Done():
			}
			resumed = time.Now()
		}
		return true
	}
}
