package explore

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"math"
	"slices"
	"time"

	"github.com/kballard/go-shellquote"

	"github.com/recount/recount/explore/internal/subject"
	"github.com/recount/recount/model"
	"github.com/recount/recount/traces"
)

// A Minimal describes the smallest scenario in which a property is violated.
type Minimal struct {
	Scenario model.Scenario `json:"scenario,omitzero"`
	Nodes    int            `json:"nodes"`
	// Faults is the sum of the scenario's budgets, all of which the trace spends.
	Faults int `json:"faults"`
	Steps  int `json:"steps"`
	// Command repeats the check that found it.
	Command string `json:"command"`
	// Undecided lists the smaller scenarios that could not be ruled out. If there are any, it may not be the smallest.
	Undecided []string `json:"undecided,omitempty"`
}

func (m *Minimal) String() string {
	return fmt.Sprintf("%s, %s and %s", traces.Count(m.Nodes, "node"), traces.Count(m.Faults, "fault"), traces.Count(m.Steps, "step"))
}

// minimizeTimeout is how long the check of one smaller scenario may take.
const minimizeTimeout = 20 * time.Second

// minimize replaces each counterexample of a report with that of the smallest scenario that has one.
func minimize(ctx context.Context, s *subject.Subject, o Options, report *Report) error {
	for i := range report.Properties {
		r := &report.Properties[i]
		if r.Verdict != Violated || r.Trace == nil || s.Info.Plain {
			continue
		}
		m := &minimizer{Subject: s.Asking(s.Scenario, s.Properties[i]), options: Options{Workers: o.Workers}}
		best, err := m.smallest(ctx, *r)
		if err != nil {
			return err
		}
		scenario := best.Trace.Scenario
		r.Trace, r.Method = best.Trace, best.Method
		r.Minimal = &Minimal{Scenario: scenario, Nodes: scenario.N, Faults: budgetOf(scenario), Steps: len(best.Trace.Steps), Undecided: m.undecided}
		command := []string{"recount", "check", cmp.Or(o.Source, s.Info.Name)}
		command = append(command, scenario.Args()...)
		command = append(command, "--property", r.Name)
		r.Minimal.Command = shellquote.Join(command...)
	}
	return nil
}

// A minimizer checks one property in ever larger scenarios.
type minimizer struct {
	*subject.Subject
	options   Options
	undecided []string
}

// smallest returns the result with the fewest nodes, then faults, then steps. One is known already.
func (m *minimizer) smallest(ctx context.Context, known Result) (Result, error) {
	whole := m.Scenario
	if whole.Crashes == model.AnyNumber {
		whole.Crashes = whole.N + len(m.Info.Services) + whole.Recoveries
	}
	// With its whole budgets a cluster fails if it does with any less, so one check rules each out.
	var failing []Result
	for n := 1; n < whole.N && len(failing) == 0 && !m.KeepNodes; n++ {
		var err error
		failing, err = m.violations(ctx, clusters(whole, n))
		if err != nil {
			return known, err
		}
	}
	if len(failing) == 0 {
		failing = []Result{known}
	}
	most := math.MaxInt
	for _, r := range failing {
		most = min(most, budgetOf(spending(r.Trace)))
	}
	for faults := 0; faults <= most; faults++ {
		var found []Result
		for _, r := range failing {
			budgets := func(yield func(model.Scenario) bool) { eachBudget(r.Trace.Scenario, whole, 0, faults, yield) }
			more, err := m.violations(ctx, budgets)
			if err != nil {
				return known, err
			}
			found = append(found, more...)
		}
		if len(found) > 0 {
			return slices.MinFunc(found, func(a, b Result) int { return len(a.Trace.Steps) - len(b.Trace.Steps) }), nil
		}
	}
	return failing[0], nil // time has run out
}

// violations checks scenarios, and returns the results that have a counterexample.
func (m *minimizer) violations(ctx context.Context, scenarios iter.Seq[model.Scenario]) ([]Result, error) {
	var found []Result
	for scenario := range scenarios {
		scenario, err := scenario.Resolve(m.Info)
		if err != nil {
			return nil, err
		}
		limited, cancel := context.WithTimeout(ctx, minimizeTimeout)
		report, err := decide(limited, m.Asking(scenario, m.Properties...), m.options)
		cancel()
		if err != nil {
			// A model need not work at every size, and the violation already found still stands.
			m.undecided = append(m.undecided, fmt.Sprintf("%v, where %v", scenario, err))
			continue
		}
		r := report.Properties[0]
		if r.Verdict == Violated && r.Trace != nil {
			found = append(found, r)
		}
		if r.Verdict == Incomplete && !r.Vacuous {
			m.undecided = append(m.undecided, scenario.String())
			if ctx.Err() != nil {
				break
			}
		}
	}
	return found, nil
}
