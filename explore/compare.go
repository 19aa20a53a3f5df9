package explore

import (
	"errors"
	"fmt"
	"slices"

	"github.com/recount/recount/invariants"
	"github.com/recount/recount/model"
	"github.com/recount/recount/traces"
)

// A Trend says which way a verdict has moved since a baseline.
type Trend string

// The trends.
const (
	// Worse is a violation that the baseline did not have.
	Worse Trend = "worse"
	// Undecided is a verdict that has become incomplete or bounded, or is no longer checked.
	Undecided Trend = "undecided"
	Better    Trend = "better"
	// Added is a verdict that the baseline has none to compare with.
	Added Trend = "new"
)

func (t Trend) verdict() Verdict {
	switch t {
	case Worse:
		return Violated
	case Undecided:
		return Incomplete
	default:
		return Holds
	}
}

// A Comparison is how a sweep differs from a baseline.
type Comparison struct {
	// Compared counts the verdicts that both have, and Skipped the baseline's scenarios that the sweep left out.
	Compared int      `json:"compared"`
	Skipped  int      `json:"skipped"`
	Changes  []Change `json:"changes"`
}

// A Change is one verdict that differs.
type Change struct {
	Scenario model.Scenario `json:"scenario,omitzero"`
	Property string         `json:"property"`
	Trend    Trend          `json:"trend"`
	// Was is nil if the baseline lacks the property, and Now if the sweep does.
	Was *Cell `json:"was,omitempty"`
	Now *Cell `json:"now,omitempty"`
	// Trace is the new counterexample, if the trend is Worse.
	Trace *traces.Trace `json:"trace,omitempty"`
}

// setting identifies a scenario across a change. Switching a rule is a change
// to the protocol, and so is no part of it; nor is a limit.
func setting(s model.Scenario) string {
	s.With, s.Without, s.MaxQueue = nil, nil, 0
	return s.String()
}

// Compare sets s.Comparison against the baselines taken together. Unless the
// sweep was narrowed to some properties, one that it no longer has counts as undecided.
func (s *Sweep) Compare(baselines []*Table, narrowed bool) {
	before := map[string][]Cell{}
	for _, b := range baselines {
		for _, row := range b.Rows {
			before[setting(row.Scenario)] = append(before[setting(row.Scenario)], row.Cells...)
		}
	}
	c := &Comparison{Skipped: len(before), Changes: []Change{}}
	for i, row := range s.Rows {
		old, known := before[setting(row.Scenario)]
		if known {
			c.Skipped--
		}
		for _, now := range row.Cells {
			change := Change{Scenario: row.Scenario, Property: now.Name, Trend: Added, Now: &now}
			if change.Was = find(old, now.Name); change.Was != nil {
				c.Compared++
				change.Trend = trend(*change.Was, now)
			}
			if change.Trend == Worse {
				change.Trace = s.Reports[i].Property(now.Name).Trace
			}
			if change.Trend != "" {
				c.Changes = append(c.Changes, change)
			}
		}
		for _, was := range old {
			if !narrowed && was.Verdict != Incomplete && find(row.Cells, was.Name) == nil {
				c.Changes = append(c.Changes, Change{Scenario: row.Scenario, Property: was.Name, Trend: Undecided, Was: &was})
			}
		}
	}
	s.Comparison = c
}

func find(cells []Cell, name string) *Cell {
	if at := slices.IndexFunc(cells, func(c Cell) bool { return c.Name == name }); at >= 0 {
		return &cells[at]
	}
	return nil
}

// trend is empty if nothing has changed.
func trend(was, now Cell) Trend {
	switch {
	case was.Verdict == now.Verdict && was.Bounded == now.Bounded:
		return ""
	case now.Verdict == Violated:
		return Worse
	case now.Verdict == Incomplete || now.Bounded:
		return Undecided
	}
	return Better
}

// Overlaps reports an error unless the baselines have a verdict for one of the
// scenarios, and one of the properties if any are named. Otherwise a comparison would pass for want of looking.
func Overlaps(baselines []*Table, m model.Info, scenarios []model.Scenario, properties []string) error {
	asked, err := invariants.Select(m, properties)
	if err != nil {
		return err
	}
	settings := map[string]bool{}
	for _, s := range scenarios {
		resolved, err := s.Resolve(m)
		if err != nil {
			return fmt.Errorf("%w (with %v)", err, s)
		}
		settings[setting(resolved)] = true
	}
	for _, b := range baselines {
		for _, row := range b.Rows {
			if settings[setting(row.Scenario)] && slices.ContainsFunc(asked, func(p model.Property) bool { return find(row.Cells, p.Name) != nil }) {
				return nil
			}
		}
	}
	return errors.New("the baseline has no verdict for any of these scenarios and properties; leave out the scenario flags to sweep its own")
}
