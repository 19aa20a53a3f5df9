package lesson

import (
	"context"
	"slices"

	"github.com/recount/recount/explore/internal/runs"
	"github.com/recount/recount/explore/internal/subject"
	"github.com/recount/recount/model"
	"github.com/recount/recount/model/rules"
	"github.com/recount/recount/traces"
)

// A Chance says why some properties hold with probability 1 and no fault, although a run can violate them.
type Chance struct {
	Properties []string `json:"properties"`
	// Nodes, unless 0, is the size of the smaller cluster that was checked.
	Nodes int `json:"nodes,omitempty"`
	// Unlucky is an endless run that violates the first of them, and is fair in all but its draws.
	Unlucky *traces.Trace `json:"unlucky"`
	// Its loop has Draws random steps, and the chance that they all come out as they do there is 1 in OneIn.
	Draws int     `json:"draws"`
	OneIn float64 `json:"oneIn"`
	// Odds says how soon the drawing is over. It is empty if it need never be, or there are too many states to tell.
	Odds []Odds `json:"odds,omitempty"`
}

// Odds are the highest probability, however the steps are ordered, that a run has more than so many random steps.
type Odds struct {
	Draws       int     `json:"draws"`
	Probability float64 `json:"probability"`
}

// rigged is a model whose draws are an adversary's choices.
type rigged struct{ model.Model }

func (m rigged) Compile(b model.Build) (*rules.Program, error) {
	program, err := m.Model.Compile(b)
	if err != nil {
		return nil, err
	}
	for _, rule := range program.Rules {
		run := rule.Run
		rule.Run = func(r rules.Reader, message rules.Item) []rules.Outcome {
			outcomes := slices.Clone(run(r, message))
			for i := range outcomes {
				outcomes[i].Step.Drawn = 0
			}
			return outcomes
		}
	}
	return program, nil
}

func (e *explainer) chance(ctx context.Context, l *Lesson) error {
	calm := e.baselines[0]
	lucky := slices.DeleteFunc(slices.Clone(e.Properties), func(p model.Property) bool { return !calm.Property(p.Name).AlmostSurely })
	if len(lucky) == 0 {
		return nil
	}
	s := e.Asking(calm.Scenario, lucky...)
	s.Model = rigged{s.Model}
	report, err := e.check(ctx, s, manner{states: e.effort(calm.Scenario)})
	if err != nil {
		return err
	}
	c := &Chance{Nodes: e.fewer(calm.Scenario.N)}
	for _, r := range slices.Backward(report.Properties) {
		if refuted(r) && r.Trace.Loop != nil {
			c.Properties, c.Unlucky = slices.Insert(c.Properties, 0, r.Name), r.Trace
		}
	}
	if c.Unlucky == nil {
		l.unluckyUnknown = report.Stopped != ""
		return nil
	}
	s = e.Asking(calm.Scenario)
	l.Chance, err = subject.Supervised(ctx, s, func(plain *rules.Program) (*Chance, error) {
		run, why, err := runs.Retrace(ctx, plain, c.Unlucky)
		if err != nil || why != "" || run.Loop == runs.NoLoop {
			return nil, err
		}
		if err := c.weigh(run); err != nil {
			return nil, err
		}
		c.Unlucky = s.Record(run, c.Unlucky.Conclusion+" The chance of that is 0.")
		c.Odds, err = oddsOf(ctx, plain, calm.Scenario.N)
		return c, err
	})
	l.unluckyUnknown = l.Chance == nil
	return unlessLimit(ctx, err)
}

// weigh finds the chance of going once round a run's loop.
func (c *Chance) weigh(run *runs.Run) error {
	c.OneIn = 1
	for i := run.Loop; i < len(run.Steps); i++ {
		if run.Steps[i].Step.Drawn == 0 {
			continue
		}
		enabled, err := run.Program.Steps(run.State(i))
		if err != nil {
			return err
		}
		c.Draws++
		c.OneIn *= oneIn(&run.Steps[i].Step, enabled)
	}
	return nil
}
