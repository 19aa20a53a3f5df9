package lesson

import (
	"cmp"
	"context"

	"github.com/recount/recount/explore"
	"github.com/recount/recount/explore/cost"
	"github.com/recount/recount/model"
)

// compareCosts adds the messages sent before and after the switch, under a trial's faults,
// in the largest cluster for which both are quickly counted.
func (w *switcher) compareCosts(ctx context.Context, t baseline, c comparison) error {
	// Costs are of true numbers, so where a check had to merge states to finish, counting would not finish.
	count := func(s model.Scenario, checked *explore.Report) (*cost.Cost, error) {
		if checked != nil && len(checked.Merged) > 0 {
			return &cost.Cost{}, nil
		}
		return w.count(ctx, s)
	}
	trial := c.broken
	for _, size := range sizes(cmp.Or(trial.Nodes, w.Scenario.N)) {
		s := shrunk(trial.scenario, size)
		before, err := count(s, t.Report)
		after := before
		if err == nil && before.Messages != nil {
			after, err = count(w.switched(s), c.after)
		}
		switch {
		case err != nil && size == w.Scenario.N:
			return err
		case err != nil: // a model need not work at every size
		case after.Restless:
			return nil
		case after.Messages != nil:
			figures := func(r *cost.Range) *cost.Range { return &cost.Range{Min: r.Min, Max: r.Max} }
			w.Costs = append(w.Costs, CostShift{Fault: trial.Fault, Nodes: w.fewer(size), Before: figures(before.Messages), After: figures(after.Messages)})
			return nil
		}
	}
	w.Uncounted = append(w.Uncounted, trial.Fault)
	return nil
}

// count measures the messages of a scenario, once, unless it has more states than a quick check may.
func (c *checker) count(ctx context.Context, s model.Scenario) (*cost.Cost, error) {
	s, err := s.Resolve(c.Info)
	if err != nil {
		return nil, err
	}
	return c.counted.get(s.String(), func() (*cost.Cost, error) {
		subject := c.Asking(s)
		o, leave := c.enter(subject, manner{states: c.effort(s) / costOfCounting})
		defer leave()
		return cost.Measure(ctx, subject, cost.Options{Options: o, SkipTurnaround: true})
	})
}

// costOfCounting is how many times as much a state costs to count as to check.
const costOfCounting = 2
