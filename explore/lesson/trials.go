package lesson

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/recount/recount/explore"
	"github.com/recount/recount/model"
	"github.com/recount/recount/model/fault"
	"github.com/recount/recount/traces"
)

// faults returns a trial, with no verdicts yet, for each kind of fault alone.
func (e *explainer) faults() (trials []Trial) {
	add := func(s model.Scenario) { trials = append(trials, Trial{Fault: faultsOf(s), Scenario: s}) }
	add(e.calm)
	for f := range fault.Kinds {
		s := e.calm
		*s.Budget(f) = cmp.Or(*e.Scenario.Budget(f), 1)
		if f == fault.Recovery {
			s.Crashes = s.Recoveries
		}
		add(s)
	}
	reordered := e.calm
	reordered.Reorder = true
	add(reordered)
	return trials
}

// faultsOf names the faults of a scenario: "1 crash and 1 recovery".
func faultsOf(s model.Scenario) string {
	var names []string
	for f := range fault.Kinds {
		if n := *s.Budget(f); n != 0 {
			names = append(names, f.Count(n))
		}
	}
	if s.Reorder {
		names = append(names, "reordering")
	}
	return cmp.Or(traces.List(names), noFault)
}

const noFault = "no fault"

// trials makes the quick check of each trial.
func (e *explainer) trials(ctx context.Context, l *Lesson) error {
	for _, t := range e.faults() {
		switch {
		case t.Scenario.Partitions > 0 && t.Scenario.N+len(e.Info.Services) > model.MaxPartitionedNodes:
			l.LeftOut = append(l.LeftOut, fmt.Sprintf("Partitions are not tried: they can be checked with at most %d nodes.", model.MaxPartitionedNodes))
		case t.Scenario.Pauses > 0 && t.Scenario.HasClock() && t.Scenario.Pause == "":
			l.LeftOut = append(l.LeftOut, "Pauses are not tried: with a clock they need --pause, the longest that one can last.")
		default:
			l.Trials = append(l.Trials, t)
		}
	}
	e.baselines = make([]baseline, len(l.Trials))
	return each(ctx, len(l.Trials), func(ctx context.Context, i int) error {
		t := &l.Trials[i]
		own, err := e.quickly(ctx, t.Scenario, e.Properties...)
		if err != nil {
			return err
		}
		t.Cells = make([]TrialCell, len(e.Properties))
		t.record(own)
		report, err := e.fitting(ctx, t.Scenario, t.Scenario.N, e.Properties...)
		e.baselines[i] = baseline{t.Fault, t.Scenario, report}
		return err
	})
}

// record puts a report's verdicts into the cells that have none.
func (t *Trial) record(report *explore.Report) {
	t.NeverFired = t.NeverFired || neverFired(report)
	for i := range t.Cells {
		cell := &t.Cells[i]
		switch {
		case cell.Name == "":
			cell.Result = report.Properties[i]
		case cell.isOpen():
			cell.Result = report.Property(cell.Name)
		default:
			continue
		}
		cell.stopped = report.Stopped
	}
}

// neverFired reports whether some fault that a check allowed is in none of its runs.
func neverFired(report *explore.Report) bool {
	for f := range fault.Kinds {
		if slices.Contains(report.NeverFired, f.Feature()) {
			return true
		}
	}
	return false
}

// isOpen reports whether more work could decide the cell.
func (c TrialCell) isOpen() bool { return c.Verdict == explore.Incomplete && !c.Vacuous }

// propertiesOf returns the properties of a trial's cells that pass a test.
func (e *explainer) propertiesOf(t *Trial, test func(TrialCell) bool) (properties []model.Property) {
	for i, cell := range t.Cells {
		if test(cell) {
			properties = append(properties, e.Properties[i])
		}
	}
	return properties
}

// largeTrials puts every engine to what the quick checks left open. A cell that stays so gets the verdict of a smaller cluster.
func (e *explainer) largeTrials(ctx context.Context, l *Lesson) error {
	var open []int
	for i, t := range l.Trials {
		if slices.ContainsFunc(t.Cells, TrialCell.isOpen) {
			open = append(open, i)
		}
	}
	return each(ctx, len(open), func(ctx context.Context, i int) error {
		t, baseline := &l.Trials[open[i]], e.baselines[open[i]]
		// The other parts of the lesson count as one more check.
		if err := e.decide(ctx, t, len(open)+1); err != nil {
			return err
		}
		for j, r := range baseline.Properties {
			if t.Cells[j].isOpen() && r.Verdict != explore.Incomplete && baseline.Scenario.N < t.Scenario.N {
				t.Cells[j].Smaller = &Smaller{Nodes: baseline.Scenario.N, Result: r}
			}
		}
		return nil
	})
}

// decide checks a trial's open cells, beside some other checks. With a clock, or by symmetry, a proof
// is what mostly decides them, and asking for that first saves repeating the search.
func (e *explainer) decide(ctx context.Context, t *Trial, beside int) error {
	manners := []manner{{beside: beside}}
	if t.Scenario.HasClock() || e.Info.Symmetric && e.renumbers(t.Scenario) {
		manners = slices.Insert(manners, 0, manner{beside: beside, prove: true})
	}
	for _, how := range manners {
		report, err := e.ask(ctx, t.Scenario, how, e.propertiesOf(t, TrialCell.isOpen)...)
		if err != nil {
			return err
		}
		t.record(report)
		if report.Stopped != "" || !slices.ContainsFunc(t.Cells, TrialCell.isOpen) {
			break
		}
	}
	return nil
}

// counterexamples makes each trial's counterexamples as small as it can, and finds the lemma that gives way in each.
func (e *explainer) counterexamples(ctx context.Context, l *Lesson) error {
	return each(ctx, len(l.Trials), func(ctx context.Context, i int) (err error) {
		t := &l.Trials[i]
		// Minimizing checks its scenario before the smaller ones, so it is quickest from the smallest that is known to fail.
		for _, size := range slices.Backward(sizes(t.Scenario.N)) {
			if size == t.Scenario.N || !hasParts(e.Scenario) {
				err = cmp.Or(err, e.minimize(ctx, t, size))
			}
		}
		for j := range t.Cells {
			if cell := &t.Cells[j]; refuted(cell.Result) && err == nil {
				err = e.findLapse(ctx, cell)
			}
		}
		return err
	})
}

// minimize minimizes those of a trial's counterexamples that have not been, if the property fails in a cluster of some size.
func (e *explainer) minimize(ctx context.Context, t *Trial, size int) error {
	s := shrunk(t.Scenario, size)
	properties := e.propertiesOf(t, func(c TrialCell) bool { return refuted(c.Result) && c.Minimal == nil })
	if len(properties) > 0 && size < t.Scenario.N {
		small, err := e.quickly(ctx, s, e.Properties...)
		if err != nil {
			return nil //nolint:nilerr // a model need not work at every size
		}
		properties = slices.DeleteFunc(properties, func(p model.Property) bool { return !refuted(small.Property(p.Name)) })
	}
	if len(properties) == 0 {
		return nil
	}
	report, err := e.ask(ctx, s, manner{minimize: true}, properties...)
	if err != nil {
		return err
	}
	for i, cell := range t.Cells {
		if r := report.Property(cell.Name); r.Minimal != nil {
			t.Cells[i].Result = r
		}
	}
	return nil
}
