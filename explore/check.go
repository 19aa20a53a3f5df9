package explore

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/recount/recount/explore/internal/memory"
	"github.com/recount/recount/explore/internal/runs"
	"github.com/recount/recount/explore/internal/search"
	"github.com/recount/recount/explore/internal/store"
	"github.com/recount/recount/model"
	"github.com/recount/recount/model/rules"
)

// Check decides a model's properties in one scenario.
//
// Reaching a limit, or the end of ctx, is not an error: the report then holds
// what was found, and is Incomplete about the rest. An error means that the
// options are wrong or the model is faulty. In the second case it is usually a *[Fault].
func Check(ctx context.Context, m model.Model, o Options) (*Report, error) {
	s, err := newSubject(m, o)
	if err != nil {
		return nil, err
	}
	return s.check(ctx)
}

// A check is one call of Check.
type check struct {
	*subject
	board  *board
	budget *memory.Budget
	meter  search.Meter
	began  time.Time
}

func (s *subject) check(ctx context.Context) (*Report, error) {
	c := &check{subject: s, board: newBoard(s), budget: memory.NewBudget(s.MaxMemory), began: time.Now()}
	running, finish := context.WithCancel(ctx)
	defer finish()
	if s.Progress != nil {
		go c.showProgress(running)
	}
	guard := new(rules.Guard)
	err := guard.Supervise(running, s.Patience, func() error { return c.search(running, guard) })
	if stopped, ok := limit(ctx, err); ok {
		err = nil
		c.board.update(func(r *Report) { r.Stopped = stopped })
	}
	report := c.board.close()
	if err != nil {
		return nil, public(err)
	}
	report.States, report.Depth, report.Elapsed = c.meter.States.Load(), int(c.meter.Depth.Load())-1, time.Since(c.began)
	return report, nil
}

// limit words an error that is a limit being reached, and no fault of the model's.
func limit(ctx context.Context, err error) (string, bool) {
	_, faulty := errors.AsType[*rules.Fault](err)
	switch {
	case err == nil || faulty || errors.Is(err, runs.ErrDiverged):
		return "", false
	case errors.Is(err, context.DeadlineExceeded):
		return strings.Replace(err.Error(), context.DeadlineExceeded.Error(), "time ran out", 1), true
	case errors.Is(err, context.Canceled):
		return strings.Replace(err.Error(), context.Canceled.Error(), "it was interrupted", 1), true
	}
	for _, known := range []error{context.Cause(ctx), memory.ErrLimit, store.ErrFull, search.ErrTooManyValues} {
		if errors.Is(err, known) {
			return err.Error(), true
		}
	}
	return "", false
}

func (c *check) showProgress(ctx context.Context) {
	ticker := time.NewTicker(200 * time.Millisecond)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
			c.board.update(func(*Report) {
				c.Progress(Progress{States: c.meter.States.Load(), Depth: int(c.meter.Depth.Load()), Memory: c.budget.Used(), Elapsed: time.Since(c.began)})
			})
		}
	}
}

// search runs the explicit engine and posts what it finds.
func (c *check) search(ctx context.Context, guard *rules.Guard) error {
	program, err := c.compile(guard, true)
	if err != nil {
		return err
	}
	result, err := search.Run(ctx, search.Config{
		Program: program, Workers: c.Workers, Budget: c.budget, Meter: &c.meter, Enough: c.enough,
		Found: func(property int, path runs.Path) error {
			run, err := c.follow(guard, path)
			if err != nil {
				return err
			}
			return c.postRun(run, property, BySearch, path.Loop == runs.NoLoop)
		},
	})
	if failure, ok := errors.AsType[*search.Failure](err); ok {
		return c.blame(guard, failure.Fault, failure.Path)
	}
	c.board.update(func(r *Report) {
		r.Exhausted, r.Growing = result.Exhausted && result.OverLimit == "", result.Growing
		if r.Exhausted {
			r.NeverFired = result.Unused
		}
	})
	for i, p := range c.properties {
		if result.Thorough {
			c.board.post(i, unrefuted(p.Kind, result))
		}
	}
	return err
}

func (c *check) enough() bool {
	if c.Engine == Explicit {
		return len(c.Properties) > 0 && c.board.all(func(r Result) bool { return r.Verdict == Violated })
	}
	return c.board.all(func(r Result) bool { return r.Verdict != Incomplete })
}

// postRun posts the verdict that a run decides.
func (c *check) postRun(run *runs.Run, property int, method Method, shortest bool) error {
	trace, err := c.confirm(run, property)
	if err != nil {
		return err
	}
	trace.Shortest = shortest
	result := Result{Verdict: Violated, Method: method, Trace: trace}
	if trace.Witness {
		result.Verdict = Holds
	}
	c.board.post(property, result)
	return nil
}

// unrefuted is the result for a property of which a thorough search found no deciding run.
func unrefuted(kind rules.Kind, result search.Result) Result {
	switch {
	case result.OverLimit != "":
		return Result{Verdict: Incomplete, Reason: result.OverLimit}
	case result.Bounded && kind != rules.Always:
		return Result{Verdict: Incomplete, Reason: "some runs go beyond the model's own bounds"}
	case kind == rules.Sometimes:
		return Result{Verdict: Violated, Method: BySearch, Reason: "no reachable state satisfies it"}
	}
	return Result{Verdict: Holds, Method: BySearch, Bounded: result.Bounded}
}
