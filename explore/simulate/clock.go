package simulate

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/recount/recount/explore/internal/runs"
	"github.com/recount/recount/explore/internal/timing"
	"github.com/recount/recount/model/rules"
	"github.com/recount/recount/traces"
)

// A Clock is how time stands at a position.
type Clock struct {
	Now traces.Time `json:"now"`
	// Moments are the times to come at which something becomes possible or must happen, as far as time can pass.
	Moments []Moment `json:"moments"`
	// Due names what must happen before any time can pass.
	Due []string `json:"due,omitempty"`

	pending []timing.Pending
}

// A Moment is a time that is worth waiting for.
type Moment struct {
	At traces.Time `json:"at"`
	// Possible names what can happen from then on, and Due what must happen by then.
	Possible []string `json:"possible,omitempty"`
	Due      []string `json:"due,omitempty"`
}

// clockOf returns the clock at the end of a run that has been scheduled, or nil if its program has none.
func clockOf(run *runs.Run) *Clock {
	if run.Program.Clock == nil {
		return nil
	}
	now := run.Times[len(run.Steps)]
	c := &Clock{Now: traces.Time(now), Moments: []Moment{}, pending: run.Course().Pending(run.Times)}
	var times []time.Duration
	for _, w := range c.pending {
		times = append(times, w.From)
		if !w.Held {
			times = append(times, w.By)
		}
	}
	c.Due = c.dueBy(now)
	if len(c.Due) > 0 {
		return c
	}
	slices.Sort(times)
	for _, at := range slices.Compact(times) {
		if at <= now {
			continue
		}
		m := Moment{At: traces.Time(at), Due: c.dueBy(at)}
		m.Possible = c.names(func(w timing.Pending) bool { return w.From == at && !slices.Contains(m.Due, w.What) })
		c.Moments = append(c.Moments, m)
		if len(m.Due) > 0 {
			break
		}
	}
	return c
}

func (c *Clock) dueBy(at time.Duration) []string {
	return c.names(func(w timing.Pending) bool { return !w.Held && w.By <= at })
}

func (c *Clock) names(wanted func(timing.Pending) bool) (names []string) {
	for _, w := range c.pending {
		if wanted(w) && !slices.Contains(names, w.What) {
			names = append(names, w.What)
		}
	}
	return names
}

// allows reports whether a step can be taken now. A program's rules offer each whatever the time. With no clock, all can.
func (c *Clock) allows(step *rules.Step) bool {
	if c == nil {
		return true
	}
	at := slices.IndexFunc(c.pending, func(w timing.Pending) bool { return w.Waiter == step.Awaits })
	return at < 0 || c.pending[at].From <= time.Duration(c.Now)
}

// Wait returns the position after time has passed, with no step, until a time. That
// need not be one of the clock's Moments, but cannot be after something must happen.
func (p *Position) Wait(ctx context.Context, until traces.Time) (*Position, error) {
	switch {
	case p.Clock == nil:
		return nil, errors.New("time passes only with a clock, which --delay turns on")
	case until <= p.Clock.Now:
		return nil, fmt.Errorf("it is %v already", p.Clock.Now)
	case len(p.Clock.pending) == 0:
		return nil, errors.New("there is nothing to wait for")
	}
	return p.simulator.position(ctx, p.route, func(plain *rules.Program) (*runs.Run, error) {
		run, err := runs.Follow(plain, p.trail.Path())
		if err != nil {
			return nil, err
		}
		run.Times = append(slices.Clone(p.route.Times[:len(run.Steps)]), time.Duration(until))
		if flawed, why := run.Course().Check(run.Times); flawed >= 0 {
			return nil, fmt.Errorf("time cannot pass until %v: %s", until, why)
		}
		return run, nil
	})
}

// noOutlook says why the runs that go on from the end of a run cannot be checked, or is empty if they can.
// A search begins with every age at zero, so from any later moment it would check other runs than these.
func noOutlook(run *runs.Run, c *Clock) string {
	if c == nil || len(run.Steps) == 0 && c.Now == 0 {
		return ""
	}
	return "With a clock, that can be checked only at the very beginning."
}
