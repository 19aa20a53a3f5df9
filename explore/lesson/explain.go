package lesson

import (
	"context"
	"fmt"
	"time"

	"github.com/recount/recount/explore"
	"github.com/recount/recount/explore/internal/options"
	"github.com/recount/recount/model"
	"github.com/recount/recount/model/fault"
	"github.com/recount/recount/traces"
)

// A whole lesson may take as long as so many checks, and in any case leastTime.
const (
	checksOfTime = 5
	leastTime    = 30 * time.Second
)

// An explainer makes the parts of one lesson.
type explainer struct {
	*checker
	// calm is the scenario with no faults.
	calm model.Scenario
	// baselines has, for each of the lesson's trials, the quick check of it in the largest cluster that allows one.
	baselines []*explore.Report
}

// A part fills in some of a lesson's fields.
type part func(context.Context, *Lesson) error

// Explain computes a lesson about a protocol. Each of its checks may take o.Timeout or, if that is 0, ten seconds.
// The whole may take five times as long, or 30 seconds if that is more.
// What is not known by then is listed in [Lesson.Undecided].
func Explain(ctx context.Context, m model.Model, o explore.Options) (*Lesson, error) {
	s, err := options.Subject(m, o)
	if err != nil {
		return nil, err
	}
	if s.Info.Plain {
		return nil, fmt.Errorf("%s is a plain transition system, which has no nodes or faults to explain; check it instead", s.Info.Name)
	}
	began := time.Now()
	e := &explainer{checker: newChecker(s, o), calm: s.Scenario}
	for f := range fault.Kinds {
		*e.calm.Budget(f) = 0
	}
	e.calm.Reorder = false
	l := &Lesson{
		Protocol: s.Info.Name, Doc: s.Info.Doc, Outline: s.Info.Outline, Scenario: s.Scenario, Assumptions: s.Assumptions(),
		Rules: []RuleEffect{}, Lemmas: []explore.Result{},
	}
	if err := e.fill(ctx, l, began.Add(max(leastTime, checksOfTime*e.timeout))); err != nil {
		return nil, err
	}
	l.Undecided = l.doubts()
	l.Elapsed = time.Since(began)
	return l, nil
}

// fill makes the parts in stages, each of which needs those before it. The parts of a stage write different fields, and run side by side.
// A stage has a share of the time that is left, so that in a large model no one part starves the others.
func (e *explainer) fill(ctx context.Context, l *Lesson, end time.Time) error {
	stages := []struct {
		share float64
		parts []part
	}{
		{0.1, []part{e.normalRun}},
		{0.4, []part{e.trials}},
		{0.5, []part{e.largeTrials, e.lemmas}},
		{0.5, []part{e.counterexamples, e.prospects, e.implication}},
		{1, []part{e.rules, e.timing, e.chance}},
	}
	for _, stage := range stages {
		limited, cancel := context.WithTimeout(ctx, time.Duration(stage.share*float64(time.Until(end))))
		err := each(limited, len(stage.parts), func(ctx context.Context, i int) error { return stage.parts[i](ctx, l) })
		cancel()
		if err != nil {
			return err
		}
	}
	return nil
}

// example turns the counterexample to a property made up for the purpose into a plain run.
func example(t *traces.Trace, conclusion string) *traces.Trace {
	plain := *t
	plain.Property, plain.Witness, plain.DecidedAt, plain.Conclusion = "", false, nil, conclusion
	return &plain
}
