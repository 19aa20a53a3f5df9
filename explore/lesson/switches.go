package lesson

import (
	"context"
	"slices"

	"github.com/recount/recount/explore"
	"github.com/recount/recount/model"
	"github.com/recount/recount/traces"
)

// A switcher finds what comes of switching one rule.
type switcher struct {
	*explainer
	*RuleEffect
	// comparisons has one for each of the lesson's trials.
	comparisons []comparison
}

// A comparison is the verdicts under some faults, before and after a switch, in a cluster of one size.
type comparison struct {
	// broken and repaired have the properties that change, and broken a counterexample to the first of its own.
	broken, repaired Shift
	// held has those that hold both before and after, and undecided counts those that cannot be compared.
	held      []model.Property
	undecided int
	// after is the check after the switch. It is nil if none was made.
	after *explore.Report
}

func (e *explainer) rules(ctx context.Context, l *Lesson) error {
	if e.Scenario.HasClock() && len(e.Info.Rules) > 0 {
		l.LeftOut = append(l.LeftOut, "The messages that each rule costs are not counted: that cannot be done with a clock.")
	}
	l.Rules = make([]RuleEffect, len(e.Info.Rules))
	switchers := make([]*switcher, len(l.Rules))
	err := each(ctx, len(l.Rules), func(ctx context.Context, i int) error {
		rule := e.Info.Rules[i]
		l.Rules[i] = RuleEffect{Name: rule.Name, Doc: rule.Doc, On: e.Scenario.On(rule)}
		switchers[i] = &switcher{explainer: e, RuleEffect: &l.Rules[i]}
		return switchers[i].explain(ctx)
	})
	if err != nil {
		return err
	}
	l.Partners, err = e.partners(ctx, switchers)
	return err
}

// switched returns a scenario with the rule switched.
func (w *switcher) switched(s model.Scenario) model.Scenario { return switched(s, w.Name, w.On) }

// switched returns a scenario with a rule off if it is on, or on if it is off.
func switched(s model.Scenario, rule string, on bool) model.Scenario {
	others := func(names []string) []string {
		return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return name == rule })
	}
	s.With, s.Without = others(s.With), others(s.Without)
	if on {
		s.Without = append(s.Without, rule)
	} else {
		s.With = append(s.With, rule)
	}
	return s
}

func (w *switcher) explain(ctx context.Context) error {
	if err := w.compareTrials(ctx); err != nil {
		return err
	}
	for _, c := range w.comparisons {
		if c.undecided > 0 {
			w.Undecided += c.undecided
			w.Uncompared = append(w.Uncompared, c.broken.Fault)
		}
		if c.broken.Properties != nil {
			w.Breaks = append(w.Breaks, c.broken)
		}
		if c.repaired.Properties != nil {
			w.Repairs = append(w.Repairs, c.repaired)
		}
		if c.after != nil && c.broken.Nodes > 0 {
			w.Smaller = append(w.Smaller, among(c.broken.Fault, c.broken.Nodes))
		}
	}
	// With a clock there are no costs. The first two trials are those with no fault and with crashes.
	for i := 0; i < 2 && !w.Scenario.HasClock(); i++ {
		if err := w.compareCosts(ctx, w.baselines[i], w.comparisons[i]); err != nil {
			return err
		}
	}
	if len(w.Breaks)+len(w.Repairs) == 0 {
		w.tryHarder(ctx)
	}
	for i := range w.Breaks {
		if i > 0 {
			w.Breaks[i].Trace = nil
		} else if err := w.improve(ctx, &w.Breaks[i]); err != nil {
			return err
		}
	}
	return nil
}

// compareTrials compares the verdicts of every trial. No fault has to happen, so
// what the switch breaks with none it breaks with any, and that is not asked again.
func (w *switcher) compareTrials(ctx context.Context) (err error) {
	w.comparisons = make([]comparison, len(w.baselines))
	w.comparisons[0], err = w.compare(ctx, w.baselines[0], Shift{})
	if err != nil {
		return err
	}
	return each(ctx, len(w.baselines)-1, func(ctx context.Context, i int) (err error) {
		w.comparisons[i+1], err = w.compare(ctx, w.baselines[i+1], w.comparisons[0].broken)
		return err
	})
}

// compare compares a trial's verdicts in the largest cluster that is small enough both before and after the switch.
func (w *switcher) compare(ctx context.Context, t baseline, calm Shift) (c comparison, err error) {
	before := t.Report
	var asked []model.Property
	for i, p := range w.Properties {
		if before.Properties[i].Verdict != explore.Incomplete && !slices.Contains(calm.Properties, p.Name) {
			asked = append(asked, p)
		}
	}
	if len(asked) > 0 {
		c.after, err = w.fitting(ctx, w.switched(t.asked), before.Scenario.N, asked...)
	}
	if c.after != nil && c.after.Scenario.N < before.Scenario.N {
		// An error says only that the model does not work at that size.
		before, _ = w.quickly(ctx, shrunk(t.asked, c.after.Scenario.N), w.Properties...)
	}
	if err != nil || before == nil {
		return comparison{undecided: len(w.Properties), broken: Shift{Fault: t.fault, scenario: t.asked}}, err
	}
	c.broken = Shift{Fault: t.fault, Nodes: w.fewer(before.Scenario.N), scenario: t.asked}
	c.repaired = c.broken
	for _, p := range w.Properties {
		after := explore.Result{Verdict: explore.Incomplete}
		if slices.Contains(calm.Properties, p.Name) {
			after.Verdict = explore.Violated
		} else if c.after != nil {
			after = c.after.Property(p.Name)
		}
		c.add(p, before.Property(p.Name).Verdict, after)
	}
	return c, nil
}

func (c *comparison) add(p model.Property, before explore.Verdict, after explore.Result) {
	switch {
	case before == explore.Incomplete || after.Verdict == explore.Incomplete:
		c.undecided++
	case before == explore.Holds && after.Verdict == explore.Holds:
		c.held = append(c.held, p)
	case before == explore.Holds:
		if c.broken.Properties == nil {
			c.broken.Trace = after.Trace
		}
		c.broken.Properties = append(c.broken.Properties, p.Name)
	case after.Verdict == explore.Holds:
		c.repaired.Properties = append(c.repaired.Properties, p.Name)
	}
}

// improve replaces a break's counterexample with the smallest or, for a class's own cluster, with one on its nodes, if it can.
func (w *switcher) improve(ctx context.Context, broken *Shift) error {
	if broken.Trace == nil {
		return nil
	}
	property := w.Properties[slices.IndexFunc(w.Properties, func(p model.Property) bool { return p.Name == broken.Properties[0] })]
	s, how := broken.Trace.Scenario, manner{states: w.effort(broken.Trace.Scenario)}
	switch {
	case hasParts(w.Scenario) && broken.Nodes > 0:
		s = w.switched(broken.scenario)
	case hasParts(w.Scenario) || broken.Harder:
		return nil
	default:
		how = manner{minimize: true}
	}
	report, err := w.ask(ctx, s, how, property)
	if err == nil && refuted(report.Properties[0]) && w.blames(ctx, report.Properties[0].Trace, property) {
		broken.Trace = report.Properties[0].Trace
	}
	return err
}

// blames reports whether a counterexample is the switch's doing: in another cluster the property may fail either way.
func (w *switcher) blames(ctx context.Context, t *traces.Trace, p model.Property) bool {
	report, err := w.quickly(ctx, switched(t.Scenario, w.Name, !w.On), p)
	return err == nil && report.Properties[0].Verdict != explore.Violated
}
