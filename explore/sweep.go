package explore

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/recount/recount/model"
	"github.com/recount/recount/traces/document"
)

// A Table holds the verdicts of one model over many scenarios. Saved, it is a baseline.
type Table struct {
	Protocol string `json:"protocol"`
	// Properties are those asked for by name, if any were.
	Properties []string `json:"only,omitempty"`
	Rows       []Row    `json:"rows"`
}

// A Row holds the verdicts of one scenario.
type Row struct {
	Scenario model.Scenario `json:"scenario,omitzero"`
	Cells    []Cell         `json:"properties"`
}

// A Cell is a Result without its trace.
type Cell struct {
	Name    string  `json:"name"`
	Verdict Verdict `json:"verdict"`
	Bounded bool    `json:"bounded,omitempty"`
	// Steps is the length of the counterexample, and Loops says that it is endless.
	Steps *int `json:"steps,omitempty"`
	Loops bool `json:"loops,omitempty"`
}

func cellOf(r Result) Cell {
	c := Cell{Name: r.Name, Verdict: r.Verdict, Bounded: r.Bounded}
	if r.Verdict == Violated && r.Trace != nil {
		c.Steps, c.Loops = new(len(r.Trace.Steps)), r.Trace.Loop != nil
	}
	return c
}

func (c Cell) String() string {
	switch {
	case c.Loops:
		return "violated (loop)"
	case c.Steps != nil:
		return fmt.Sprintf("violated (%d)", *c.Steps)
	case c.Bounded:
		return "holds (bounded)"
	}
	return string(c.Verdict)
}

// A Sweep is the outcome of checking many scenarios.
type Sweep struct {
	Table
	// Reports has the whole report behind each row.
	Reports []*Report `json:"-"`
	// Comparison is nil until Compare is called.
	Comparison *Comparison `json:"comparison,omitempty"`
}

// CheckAll checks a model in each scenario, with the options otherwise as given.
// Each check may take as long as each, unless that is 0. It refuses a wrong
// scenario before it checks any.
func CheckAll(ctx context.Context, m model.Model, scenarios []model.Scenario, o Options, each time.Duration) (*Sweep, error) {
	subjects := make([]*subject, len(scenarios))
	for i, scenario := range scenarios {
		var err error
		o.Scenario = scenario
		if subjects[i], err = newSubject(m, o); err != nil {
			return nil, fmt.Errorf("%w (with %v)", err, scenario)
		}
	}
	sweep := &Sweep{Table: Table{Protocol: m.Describe().Name, Properties: o.Properties, Rows: []Row{}}}
	for _, s := range subjects {
		limited, cancel := Within(ctx, each)
		report, err := s.check(limited)
		if cancel(); err != nil {
			return nil, err
		}
		row := Row{Scenario: report.Scenario}
		for _, r := range report.Properties {
			row.Cells = append(row.Cells, cellOf(r))
		}
		sweep.Rows, sweep.Reports = append(sweep.Rows, row), append(sweep.Reports, report)
	}
	return sweep, nil
}

// Within is context.WithTimeout, except that 0 means no limit.
func Within(ctx context.Context, limit time.Duration) (context.Context, context.CancelFunc) {
	if limit == 0 {
		return context.WithCancel(ctx)
	}
	return context.WithTimeout(ctx, limit)
}

// Verdict is the worst of any row or, after Compare, the worst of what has changed.
func (s *Sweep) Verdict() Verdict {
	var all []Verdict
	if s.Comparison == nil {
		for _, r := range s.Reports {
			all = append(all, r.Verdict())
		}
	} else {
		for _, c := range s.Comparison.Changes {
			all = append(all, c.Trend.verdict())
		}
	}
	return worst(all)
}

// BaselineVersion is the version of the file format in which a Table is saved.
const BaselineVersion = 1

func baselineFormat() document.Format {
	return document.Format{Name: "recount-baseline", Noun: "baseline", Version: BaselineVersion}
}

// stored is a Table in its file format.
type stored struct{ *Table }

func (s stored) MarshalJSON() ([]byte, error) { return document.Marshal(baselineFormat(), s.Table) }

// Save writes the table to a file, replacing it atomically.
func (t *Table) Save(path string) error { return document.Save(path, stored{t}) }

// LoadBaseline reads a table that was saved.
func LoadBaseline(path string) (*Table, error) {
	return document.Load(path, func(r io.Reader) (*Table, error) {
		t := new(Table)
		return t, document.Read(r, baselineFormat(), t, t.validate)
	})
}

func (t *Table) validate() error {
	if t.Protocol == "" || t.Rows == nil {
		return errors.New(`it lacks "protocol" or "rows"`)
	}
	for i, row := range t.Rows {
		for _, c := range row.Cells {
			if !slices.Contains([]Verdict{Holds, Violated, Incomplete}, c.Verdict) {
				return fmt.Errorf("row %d: %q is not a verdict", i+1, c.Verdict)
			}
		}
	}
	return nil
}
