package simulate

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/recount/recount/explore/internal/runs"
	"github.com/recount/recount/explore/internal/subject"
	"github.com/recount/recount/model/rules"
	"github.com/recount/recount/traces"
)

// Unchosen is the First of the route to a position that has no first state yet.
const Unchosen = -1

// A Route is a run as the choices that make it. It is far smaller than a trace, but
// has a meaning only for the same code in the same scenario. To keep a run, save its trace.
type Route struct {
	// First is the index of the first state, or Unchosen.
	First int `json:"first"`
	// Moves has, for each step, its place among all that the rules offered, whatever the time.
	Moves []int `json:"moves,omitempty"`
	// Loop is as in traces.Trace.
	Loop *int `json:"loop,omitempty"`
	// Times, with a clock, has the time of each step and then that of the end.
	Times []time.Duration `json:"times,omitempty"`
	// Property, if the run violates it, is the one that its trace is about. If not, that is the first that it violates.
	Property string `json:"property,omitempty"`
}

// Route returns the route to the position. Its slices must not be written to.
func (p *Position) Route() Route { return p.route }

// Follow returns the position at the end of a route, with this one's model, scenario and properties.
// It fails if the route is not a possible run.
func (p *Position) Follow(ctx context.Context, r Route) (*Position, error) {
	if r.First == Unchosen && len(r.Moves) == 0 {
		return p.Restart(ctx)
	}
	return p.simulator.follow(ctx, r)
}

// RouteOf returns the route of a trace of this position's model and scenario, such as one from Outlook.
func (p *Position) RouteOf(ctx context.Context, t *traces.Trace) (*Route, error) {
	return p.simulator.routeOf(ctx, t)
}

func (s *simulator) follow(ctx context.Context, r Route) (*Position, error) {
	return s.position(ctx, r, func(plain *rules.Program) (*runs.Run, error) {
		if r.First < 0 || r.First >= len(plain.Initial) {
			return nil, fmt.Errorf("there is no first state %d", r.First)
		}
		run := &runs.Run{Program: plain, Start: plain.Initial[r.First], Loop: runs.NoLoop}
		for i, move := range r.Moves {
			steps, err := run.Enabled()
			if defect, ok := errors.AsType[*rules.Defect](err); ok {
				return nil, s.Blame(defect, run)
			}
			if move < 0 || move >= len(steps) || steps[move].Next == nil {
				return nil, fmt.Errorf("step %d is not possible", i+1)
			}
			run.Steps = append(run.Steps, steps[move])
		}
		if r.Loop != nil {
			if *r.Loop < 0 || *r.Loop >= len(run.Steps) {
				return nil, fmt.Errorf("there is no step %d for the loop to begin at", *r.Loop+1)
			}
			run.Loop = *r.Loop
		}
		return run, setTimes(run, r.Times)
	})
}

// setTimes gives a run these times, if there are any and they are possible.
func setTimes(run *runs.Run, times []time.Duration) error {
	if times == nil {
		return nil
	}
	if run.Program.Clock == nil || len(times) != len(run.Steps)+1 {
		return errors.New("the times do not match the steps")
	}
	if flawed, why := run.Course().Check(times); flawed >= 0 {
		return errors.New("the times are not possible: " + why)
	}
	run.Times = times
	return nil
}

func (s *simulator) routeOf(ctx context.Context, t *traces.Trace) (*Route, error) {
	route := &Route{Property: t.Property}
	path, err := subject.Supervised(ctx, s.Subject, func(plain *rules.Program) (*runs.Path, error) {
		// Of the runs that fit a trace, Retrace prefers one that violates a property. That should be the trace's own.
		if i := slices.IndexFunc(plain.Properties, func(p rules.Property) bool { return p.Name == t.Property }); i >= 0 {
			plain.Properties = plain.Properties[i : i+1]
		}
		run, obstacle, err := runs.Retrace(ctx, plain, t)
		if err != nil {
			return nil, err
		}
		if obstacle != "" {
			return nil, fmt.Errorf("the trace is no longer possible from step %d, because %s", len(run.Steps)+1, obstacle)
		}
		if run.Retime(t) == "" && len(run.Times) == len(run.Steps)+1 {
			route.Times = run.Times
		}
		return new(run.Path()), nil
	})
	if err != nil {
		return nil, err
	}
	// A program may offer messages in the order in which it met them, so the moves are counted in one that has seen no other run.
	return subject.Supervised(ctx, s.Subject, func(plain *rules.Program) (*Route, error) {
		run, err := runs.Follow(plain, *path)
		if err != nil {
			return nil, err
		}
		if run.Loop != runs.NoLoop {
			route.Loop = new(run.Loop)
		}
		route.First = slices.IndexFunc(plain.Initial, func(first rules.State) bool { return slices.Equal(first, run.Start) })
		route.Moves, err = movesOf(run)
		return route, err
	})
}

func movesOf(run *runs.Run) (moves []int, err error) {
	for i, taken := range run.Steps {
		before := &runs.Run{Program: run.Program, Start: run.Start, Steps: run.Steps[:i], Loop: runs.NoLoop}
		steps, err := before.Enabled()
		if err != nil {
			return nil, err
		}
		moves = append(moves, slices.IndexFunc(steps, func(t rules.Transition) bool {
			return runs.SameEvent(&t.Step, &taken.Step) && t.Step.Message == taken.Step.Message && slices.Equal(t.Next, taken.Next)
		}))
	}
	return moves, nil
}
