package cost

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync/atomic"

	"github.com/recount/recount/explore/cost/internal/extremes"
	"github.com/recount/recount/explore/internal/search"
	"github.com/recount/recount/explore/internal/subject"
	"github.com/recount/recount/explore/internal/tables"
	"github.com/recount/recount/model"
	"github.com/recount/recount/model/rules"
	"github.com/recount/recount/traces"
)

// exact computes a cost from every state and step.
func exact(ctx context.Context, s *subject.Subject, o Options) (*Cost, error) {
	if s.Info.Plain {
		return nil, fmt.Errorf("%s is a plain transition system, which sends no messages", s.Info.Name)
	}
	job := s.NewJob()
	workers := subject.Workers(o.Workers)
	// found is published whole, since the search may be left behind in a handler that hangs.
	var found atomic.Pointer[Cost]
	found.Store(&Cost{})
	enumerate := func(ctx context.Context, program *rules.Program) error {
		m := &measurement{job: job, workers: workers, skipTurnaround: o.SkipTurnaround}
		result, err := search.Run(ctx, search.Config{
			Program: program, Workers: workers, Budget: job.Budget, Meter: &job.Meter,
			Enough: job.Outgrown, Whole: m.take,
		})
		if errors.Is(err, extremes.ErrRenumbered) {
			m.cost.Incomplete = err.Error()
			err = nil
		}
		if result.OverLimit != "" || result.Bounded {
			m.cost.Incomplete = cmp.Or(result.OverLimit, subject.BeyondBounds)
		}
		found.Store(&m.cost)
		return err
	}
	stopped, err := job.Run(ctx, func(ctx context.Context) error {
		return job.Supervise(ctx, model.Build{NoLapping: true}, enumerate)
	})
	if err != nil {
		return nil, err
	}
	c := *found.Load()
	c.Protocol = s.Info.Name
	c.Scenario = s.Scenario
	c.States = job.Meter.States.Load()
	c.Incomplete = cmp.Or(c.Incomplete, stopped)
	if c.Incomplete != "" && c.Messages == nil && s.Scenario.Pauses > 0 && len(s.Info.Timers) > 0 {
		c.Incomplete += "; a cost counts every message, and a timer that goes on firing while a node is paused leaves no end of them"
	}
	c.LeavesOut = leftOut(s.Info)
	return &c, nil
}

// leftOut words model.Build.NoLapping, if it bears on a model.
func leftOut(m model.Info) string {
	canLap := func(t model.Timer) bool { return t.Kind == model.QuietTimer || t.Kind == model.StaggeredTimer }
	if !slices.ContainsFunc(m.Timers, canLap) {
		return ""
	}
	return "runs in which one node's timer laps another's, by firing when it is not overdue while the other's is"
}

// A measurement fills in a cost a figure at a time, so that a limit leaves those already found.
type measurement struct {
	job            *subject.Job
	workers        int
	skipTurnaround bool
	cost           Cost
}

// take measures a space that the search has exhausted.
func (m *measurement) take(ctx context.Context, whole *search.Whole) error {
	if !whole.Rests() {
		m.cost.Restless = true
		return nil
	}
	m.cost.Random = draws(whole.Tables)
	total, byKind := sends(whole.Tables)
	kinds := slices.Sorted(maps.Keys(byKind))
	weights := [][]int{total}
	for _, kind := range kinds {
		weights = append(weights, byKind[kind])
	}
	costs, stopped := extremes.Find(ctx, whole, extremes.Query{Weights: weights, Turnaround: !m.skipTurnaround, Workers: m.workers, Budget: m.job.Budget})
	if costs.Sums == nil {
		return stopped
	}
	var err error
	m.cost.Messages, err = m.rangeOf(whole, costs.Sums[0], "It sends %d in all, the %s messages of any run.")
	if err != nil {
		return err
	}
	m.cost.ByKind = map[string]*Range{}
	for i, kind := range kinds {
		m.cost.ByKind[kind] = figures(costs.Sums[1+i])
	}
	if costs.Turnaround == nil {
		return stopped
	}
	m.cost.Turnaround, err = m.rangeOf(whole, *costs.Turnaround, "Its longest chain of messages has %d, the %s of any run.")
	return err
}

// draws reports whether any outcome is drawn at random.
func draws(t *tables.Tables) bool {
	for _, o := range t.Outcomes {
		if o.Step.Drawn > 0 {
			return true
		}
	}
	return false
}

// sends counts the messages that each outcome sends, in all and of each kind.
func sends(t *tables.Tables) (total []int, byKind map[string][]int) {
	total = make([]int, len(t.Outcomes))
	byKind = map[string][]int{}
	for i, o := range t.Outcomes {
		for _, e := range o.Step.Effects {
			if e.Kind != rules.Send {
				continue
			}
			kind := t.Program.Message(e.Message).Kind
			if byKind[kind] == nil {
				byKind[kind] = make([]int, len(total))
			}
			total[i]++
			byKind[kind][i]++
		}
	}
	return total, byKind
}

// figures returns a range with no runs.
func figures(span extremes.Span) *Range {
	r := &Range{Min: span.Least.Value}
	if !span.Most.Unbounded {
		r.Max = new(span.Most.Value)
	}
	return r
}

// rangeOf returns a range with its runs replayed, given the format of their conclusions.
func (m *measurement) rangeOf(whole *search.Whole, span extremes.Span, conclusion string) (*Range, error) {
	traceOf := func(e extremes.Extreme, word string) (*traces.Trace, error) {
		run, err := m.job.Follow(whole.Tables.Program.Guard, whole.Path(e.Run))
		if err != nil {
			return nil, err
		}
		return m.job.Record(run, fmt.Sprintf(conclusion, e.Value, word)), nil
	}
	r := figures(span)
	var err error
	r.Least, err = traceOf(span.Least, "fewest")
	if err == nil && r.Max != nil {
		r.Most, err = traceOf(span.Most, "most")
	}
	if err != nil {
		return nil, err
	}
	return r, nil
}
