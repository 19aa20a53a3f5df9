package explore

import (
	"context"
	"errors"
	"sync/atomic"

	"github.com/recount/recount/explore/internal/runs"
	"github.com/recount/recount/explore/internal/search"
	"github.com/recount/recount/explore/internal/zones"
	"github.com/recount/recount/model"
	"github.com/recount/recount/model/rules"
)

// crowded reports whether the search with a clock has used its head start, and keeps so many zones for each state that merging them pays.
func (c *check) crowded() bool {
	zones := c.Meter.Zones.Load()
	return zones > 40_000 && 2*zones > 5*c.Meter.States.Load()
}

// inTurn is the default engine with a clock. Both engines use every core, so they do not race.
// The search has a head start. Then hulls decide what they can, and the search begins again for anything left.
func (c *check) inTurn(ctx context.Context) error {
	crowded := false
	err := c.search(ctx, c.Budget, func() bool {
		crowded = c.crowded() && c.NoProver == ""
		return crowded || c.allViolated()
	}, nil)
	if err != nil || !crowded || ctx.Err() != nil || closed(c.board.settled) {
		return err
	}
	if _, err := c.proveByHulls(ctx); err != nil || ctx.Err() != nil || closed(c.board.settled) {
		return err
	}
	c.Meter.Depth.Store(0)
	return c.search(ctx, c.Budget, func() bool { return closed(c.board.settled) }, nil)
}

// hullsAlone is the symbolic engine with a clock.
func (c *check) hullsAlone(ctx context.Context) error {
	why, err := c.proveByHulls(ctx)
	for i := range c.Properties {
		if ctx.Err() == nil {
			c.board.post(i, Result{Verdict: Incomplete, Reason: "not proved: " + why})
		}
	}
	return err
}

// proveByHulls decides what it can with one zone for each state, and returns why it left any property undecided.
func (c *check) proveByHulls(ctx context.Context) (why string, err error) {
	if !c.BeginSpeculating() {
		return c.NoProver, nil
	}
	c.Meter.Depth.Store(0)
	a := &attempt{check: c, precision: 1}
	var compiled atomic.Bool
	err = c.Supervise(ctx, model.Build{Precision: a.precision}, func(ctx context.Context, program *rules.Program) error {
		compiled.Store(true)
		result, err := zones.Prove(ctx, search.Config{
			Program: program, Workers: c.workers, Budget: c.Budget, Meter: &c.Meter, AnyBound: c.AnyBound,
			Enough: func() bool { return a.onlySpuriousLeft() || closed(c.board.settled) },
			Found:  func(property int, path runs.Path) error { return a.found(ctx, program, property, path) },
			Safe:   func(result search.Result) error { return a.postProved(ctx, program, result, false) },
		})
		if err != nil || !result.Thorough {
			return err
		}
		return a.postProved(ctx, program, result, true)
	})
	if defect := speculative(err); defect != "" && compiled.Load() {
		return defect, nil
	}
	if errors.Is(err, zones.ErrLoose) {
		err = nil
	}
	return zones.ErrLoose.Error(), err
}

// postProved posts what hulls have decided of the properties of states, and perhaps of runs.
func (a *attempt) postProved(ctx context.Context, program *rules.Program, result search.Result, ofRuns bool) error {
	for i, p := range program.Properties {
		if result.Open[i] || p.Kind.OfRuns() && !ofRuns || program.Abstraction.Misleads() {
			continue
		}
		r, err := a.conclude(ctx, program, i, result)
		if err != nil {
			return err
		}
		if !undecided(r) {
			r.Method = ByProof
			a.noteUnused(result.Unused)
			a.board.post(i, r)
		}
	}
	return nil
}
