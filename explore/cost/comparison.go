package cost

import (
	"fmt"
	"strings"

	"github.com/recount/recount/explore"
	"github.com/recount/recount/explore/internal/wording"
	"github.com/recount/recount/traces"
)

// A Comparison holds the tables of several protocols, each for the same scenarios.
type Comparison struct {
	Tables []*Table `json:"tables"`
}

// Verdict is Incomplete if any table is, and otherwise Holds.
func (c *Comparison) Verdict() explore.Verdict {
	var all []explore.Verdict
	for _, t := range c.Tables {
		all = append(all, t.Verdict())
	}
	return explore.Worst(all...)
}

// together returns one table with every cost, for what they have in common.
func (c *Comparison) together() *Table {
	all, names := new(Table), make([]string, len(c.Tables))
	for i, t := range c.Tables {
		names[i], all.Costs = t.Protocol, append(all.Costs, t.Costs...)
	}
	all.Protocol = strings.Join(names, ", ")
	return all
}

// Text returns a table of messages and one of turnaround, with a row for each protocol and a column for each size.
func (c *Comparison) Text(style traces.Style) string {
	all := c.together()
	text := style.Paint(traces.Strong, all.title()) + "\n\n"
	if len(all.Costs) == 0 {
		return text
	}
	var rows [][]wording.Span
	for i, m := range measures {
		heading := []wording.Span{wording.In(traces.Strong, strings.ToLower(m.name))}
		for _, cost := range c.Tables[0].Costs {
			heading = append(heading, wording.In(traces.Strong, traces.Count(cost.Scenario.N, "node")))
		}
		if i > 0 {
			rows = append(rows, nil)
		}
		rows = append(rows, heading)
		for _, t := range c.Tables {
			row := []wording.Span{wording.In(traces.Plain, t.Protocol)}
			for _, cost := range t.Costs {
				row = append(row, wording.In(traces.Plain, brief(m.of(cost))))
			}
			rows = append(rows, row)
		}
	}
	text += wording.Grid(style, rows)
	for _, t := range c.Tables {
		text += t.caveats(style, t.Protocol+", ")
	}
	return text + all.scope()
}

func brief(r *Range) string {
	if r != nil && r.Max == nil {
		return fmt.Sprint(r.Min, " to ∞")
	}
	return r.String()
}
