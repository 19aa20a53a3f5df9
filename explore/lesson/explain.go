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
	// baselines has one for each of the lesson's trials.
	baselines []baseline
}

// A baseline is a trial's faults, with the quick check of them in the largest cluster that allows one.
type baseline struct {
	fault string
	// asked has all the lesson's nodes.
	asked model.Scenario
	*explore.Report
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

// fill makes the parts. Those that run side by side write different fields.
// Each has a share of the time, so that in a large model no one part starves the others.
func (e *explainer) fill(ctx context.Context, l *Lesson, end time.Time) error {
	within := func(share float64, p part) part {
		return func(ctx context.Context, l *Lesson) error {
			ctx, cancel := context.WithTimeout(ctx, time.Duration(share*float64(time.Until(end))))
			defer cancel()
			return p(ctx, l)
		}
	}
	return inTurn(
		within(0.1, e.normalRun),
		within(0.4, e.trials),
		sideBySide(
			inTurn(within(0.5, e.largeTrials), within(1, e.counterexamples)),
			within(0.75, sideBySide(e.lemmas, e.implication, e.prospects)),
			within(1, sideBySide(e.rules, e.timing, e.chance)),
		),
	)(ctx, l)
}

func inTurn(parts ...part) part {
	return func(ctx context.Context, l *Lesson) error {
		for _, p := range parts {
			if err := p(ctx, l); err != nil {
				return err
			}
		}
		return nil
	}
}

func sideBySide(parts ...part) part {
	return func(ctx context.Context, l *Lesson) error {
		return each(ctx, len(parts), func(ctx context.Context, i int) error { return parts[i](ctx, l) })
	}
}

// example turns the counterexample to a property made up for the purpose into a plain run.
func example(t *traces.Trace, conclusion string) *traces.Trace {
	plain := *t
	plain.Property, plain.Witness, plain.DecidedAt, plain.Conclusion = "", false, nil, conclusion
	return &plain
}
