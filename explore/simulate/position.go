package simulate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"github.com/recount/recount/explore/internal/runs"
	"github.com/recount/recount/explore/internal/subject"
	"github.com/recount/recount/explore/internal/timing"
	"github.com/recount/recount/model/rules"
	"github.com/recount/recount/traces"
)

// A Position is a run that is being chosen a step at a time. It never changes,
// so it is safe for concurrent use; each method returns another. Positions share
// parts of their traces, so nothing that one holds may be written to.
type Position struct {
	// Trace is the run so far. If it violates a property it says so, and replays as such.
	Trace *traces.Trace `json:"trace"`
	// Clock is nil unless time is measured.
	Clock *Clock `json:"clock,omitempty"`
	// NoOutlook, unless empty, says in a sentence why Outlook cannot be asked here.
	NoOutlook string `json:"noOutlook,omitempty"`
	// Moves are the steps enabled now. With a clock they take no time, and others may become possible after a Wait.
	Moves     []Move     `json:"moves"`
	AtRest    bool       `json:"atRest"`
	Standings []Standing `json:"standings"`
	// Unfair, unless empty, says why a system is at rest although some action is enabled.
	Unfair string `json:"unfair,omitempty"`
	// FirstStates is how many states the model can begin in.
	FirstStates int `json:"firstStates"`
	// Unchosen says that there are several, and that Choose has yet to be called.
	// There are then no moves, and Trace is no run: it has "?" for the fields in which they differ.
	Unchosen bool `json:"unchosen,omitempty"`

	simulator *simulator
	trail     runs.Trail
	route     Route
	// waits has an entry for each standing.
	waits []wait
	// offered is how many steps the rules offer, whatever the time.
	offered int
	// run holds the run, with its program, until the first Take claims it and adds a step. A later one follows the trail instead.
	run *atomic.Pointer[runs.Run]
}

// A Move is an enabled step.
type Move struct {
	// Step has its meaning and effects, but no changes, and its messages are not numbered.
	Step traces.Step `json:"step"`
	// Blocked, unless empty, says why the step cannot be taken: it is out of bounds, or past a limit.
	Blocked string `json:"blocked,omitempty"`

	// index is its place among the steps that the rules offer.
	index int
}

// A Standing is how one property stands in the run so far.
type Standing struct {
	Name string     `json:"name"`
	Doc  string     `json:"doc,omitempty"`
	Kind rules.Kind `json:"kind"`
	// Decided says that the run violates it or, for rules.Sometimes, bears witness to it.
	Decided bool `json:"decided"`
	// Steps, if Decided, is how many of the run's steps that took.
	Steps int `json:"steps,omitempty"`
	// Now says whether what it asks for is true of the last state. For rules.Terminates that is being at rest.
	Now bool `json:"now"`
	// Why explains Decided, or else Now being false. It may be empty.
	Why string `json:"why,omitempty"`
}

// Take returns the position after one of the moves, given by its index.
func (p *Position) Take(ctx context.Context, move int) (*Position, error) {
	if move < 0 || move >= len(p.Moves) {
		return nil, fmt.Errorf("there is no move %d", move)
	}
	if why := p.Moves[move].Blocked; why != "" {
		return nil, errors.New("the move cannot be taken: " + why)
	}
	s, index := p.simulator, p.Moves[move].index
	route := p.route
	route.Moves = append(slices.Clip(route.Moves), index)
	if run := p.run.Swap(nil); run != nil {
		return subject.Guarded(ctx, s.Subject, run.Program.Guard, func() (*Position, error) {
			if err := p.extend(run, index); err != nil {
				return nil, err
			}
			return s.positionAfter(run, route)
		})
	}
	return s.position(ctx, route, func(plain *rules.Program) (*runs.Run, error) {
		run, err := runs.Follow(plain, p.trail.Path())
		if err != nil {
			return nil, err
		}
		return run, p.extend(run, index)
	})
}

// extend adds to the position's run one of the steps that the rules offer.
func (p *Position) extend(run *runs.Run, index int) error {
	steps, err := run.Enabled()
	if err != nil || len(steps) != p.offered || steps[index].Next == nil {
		return cmp.Or(err, runs.ErrDiverged)
	}
	run.Steps = append(run.Steps, steps[index])
	if p.Clock != nil {
		run.Times = append(slices.Clone(p.route.Times), time.Duration(p.Clock.Now))
	}
	// A run that comes back to a state is a loop, which may be all it takes.
	run.Loop = run.Revisit()
	return nil
}

// Rewind returns the position after the run's first steps. With a clock, it is at the time of the last of them.
func (p *Position) Rewind(ctx context.Context, steps int) (*Position, error) {
	if steps < 0 || steps > len(p.Trace.Steps) {
		return nil, fmt.Errorf("the run has no step %d", steps)
	}
	if steps == len(p.Trace.Steps) {
		return p, nil
	}
	route := p.route
	route.Moves = route.Moves[:steps]
	return p.simulator.position(ctx, route, func(plain *rules.Program) (*runs.Run, error) {
		run, err := runs.Follow(plain, p.trail.First(steps).Path())
		if err != nil {
			return nil, err
		}
		run.Times = timing.Times(p.route.Times).Before(steps)
		return run, nil
	})
}
