package explore

import (
	"context"
	"slices"
	"time"

	"github.com/recount/recount/explore/internal/subject"
	"github.com/recount/recount/model"
)

// Check decides a model's properties in one scenario.
//
// Reaching a limit, or the end of ctx, is not an error: the report then holds
// what was found, and is Incomplete about the rest. An error means that the
// options are wrong or the model is faulty. In the second case it is usually a *[Defect].
func Check(ctx context.Context, m model.Model, o Options) (*Report, error) {
	s, err := newSubject(m, o)
	if err != nil {
		return nil, err
	}
	if why, ended := subject.Limit(ctx, ctx.Err()); ended {
		return notBegun(s, why), nil
	}
	ctx, cancel := subject.Within(ctx, o.Timeout)
	defer cancel()
	report, err := decide(ctx, s, o)
	if err != nil {
		return nil, err
	}
	if o.Minimize {
		if err := minimize(ctx, s, o, report); err != nil {
			return nil, err
		}
	}
	return report, nil
}

// notBegun is the report of a check that starts no engine. Over the thousands of
// scenarios of an interrupted sweep, starting and stopping them would take many seconds.
func notBegun(s *subject.Subject, why string) *Report {
	b := newBoard(s, nil)
	b.stop(why)
	report := b.close()
	report.Depth = -1
	return report
}

// A check is the engines at work on one subject.
type check struct {
	*subject.Job
	board   *board
	workers int
}

func newCheck(s *subject.Subject, o Options) *check {
	own := *s
	c := &check{Job: own.NewJob(), board: newBoard(s, o.Decided), workers: subject.Workers(o.Workers)}
	c.OnStop = c.board.stop
	if s.Progress != nil {
		// The board's lock keeps Progress and Decided from being called at once.
		c.Progress = func(p Progress) {
			c.board.update(func(*Report) { s.Progress(p) })
		}
	}
	return c
}

// decide runs the engines that the options choose.
func decide(ctx context.Context, s *subject.Subject, o Options) (*Report, error) {
	began := time.Now()
	c := newCheck(s, o)
	engines := c.race
	switch timed := s.Scenario.HasClock(); {
	case o.Engine == Explicit:
		engines = c.searchAlone
	case o.Engine == Symbolic && timed:
		engines = c.hullsAlone
	case o.Engine == Symbolic:
		engines = c.proveAlone
	case timed:
		engines = c.inTurn
	}
	_, err := c.Run(ctx, engines)
	report := c.board.close()
	if err != nil {
		return nil, err
	}
	report.States = c.Meter.States.Load()
	report.Reduced = c.Reduced.States.Load()
	report.Zones = c.Meter.Zones.Load()
	report.Depth = int(c.Meter.Depth.Load()) - 1
	report.Elapsed = time.Since(began)
	if o.Engine != Explicit && !slices.ContainsFunc(report.Properties, undecided) {
		report.Stopped, report.Growing = "", "" // one engine's limit is of no interest once another has answered
	}
	return report, nil
}
