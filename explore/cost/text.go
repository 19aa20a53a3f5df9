package cost

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/recount/recount/explore/internal/wording"
	"github.com/recount/recount/traces"
)

// row returns a line of a cost's table.
func (r *Range) row(tone traces.Tone, name string) []wording.Span {
	label := wording.In(tone, name)
	switch {
	case r == nil:
		return []wording.Span{label, wording.In(traces.Warning, "?"), wording.In(traces.Warning, "?")}
	case r.Max == nil:
		return []wording.Span{label, wording.In(traces.Plain, fmt.Sprint(r.Min)), wording.In(traces.Warning, "unbounded")}
	}
	return []wording.Span{label, wording.In(traces.Plain, fmt.Sprint(r.Min)), wording.In(traces.Plain, fmt.Sprint(*r.Max))}
}

// caveat says why the cost lacks a figure. It may be empty.
func (c *Cost) caveat() string {
	if c.Incomplete != "" {
		return "Incomplete because " + c.Incomplete + "."
	}
	if c.Restless {
		return "No run ends at rest, so there is no cost."
	}
	return ""
}

// Text returns the cost as a table.
func (c *Cost) Text(style traces.Style) string {
	title := c.Protocol + ": " + wording.Scenario(c.Scenario)
	if c.Orders > 0 {
		title += ", over " + traces.Count(c.Orders, "ring order")
	}
	text := style.Paint(traces.Strong, title) + "\n\n"
	if c.Messages != nil {
		rows := [][]wording.Span{
			{{}, wording.In(traces.Strong, "least"), wording.In(traces.Strong, "most")},
			c.Messages.row(traces.Plain, "messages"),
		}
		for _, kind := range slices.Sorted(maps.Keys(c.ByKind)) {
			rows = append(rows, c.ByKind[kind].row(traces.Faint, "  "+kind))
		}
		rows = append(rows, c.Turnaround.row(traces.Plain, "turnaround"))
		text += wording.Grid(style, rows) + "\n"
		if worst := c.Messages.Most; c.Orders > 1 && worst != nil {
			text += fmt.Sprintf("The most messages are sent round the ring %s.\n", wording.Spaced(worst.Scenario.Order()))
		}
	}
	if c.Sample != nil {
		text += fmt.Sprintf("  A run can send %d messages, and perhaps more.\n\n", c.Sample.Messages)
	}
	if caveat := c.caveat(); caveat != "" {
		return text + style.Paint(traces.Warning, caveat) + "\n"
	}
	return text + "Exact, over every run that ends at rest.\n" + c.scope()
}

// scope says which runs are counted, where that is not obvious. It may be empty.
func (c *Cost) scope() (lines string) {
	if c.Random {
		lines += "Every outcome of a random draw counts, however unlikely: these are not averages.\n"
	}
	if c.LeavesOut != "" {
		lines += "Left out: " + c.LeavesOut + ".\n"
	}
	return lines
}

// Text returns the table, with a bar for the range of messages at each size.
func (t *Table) Text(style traces.Style) string {
	const barWidth = 40
	longest := 1
	for _, c := range t.Costs {
		if c.Messages != nil {
			longest = max(longest, c.Messages.Min, *cmp.Or(c.Messages.Max, new(0)))
		} else if c.Sample != nil {
			longest = max(longest, c.Sample.Messages)
		}
	}
	rows := [][]wording.Span{{
		wording.In(traces.Strong, "nodes"),
		wording.In(traces.Strong, "messages"),
		wording.In(traces.Strong, "turnaround"),
		wording.In(traces.Faint, "least █ and most ░ messages"),
	}}
	for _, c := range t.Costs {
		messages, bar := c.Messages.String(), ""
		cells := func(n int) int { return (n*barWidth + longest - 1) / longest }
		if c.Sample != nil {
			messages, bar = fmt.Sprint("most ≥ ", c.Sample.Messages), strings.Repeat("░", cells(c.Sample.Messages))
		} else if m := c.Messages; m != nil {
			bar = strings.Repeat("█", cells(m.Min)) + strings.Repeat("░", cells(*cmp.Or(m.Max, &longest))-cells(m.Min))
			if m.Max == nil {
				bar += "→"
			}
		}
		rows = append(rows, []wording.Span{
			wording.In(traces.Plain, fmt.Sprint(c.Scenario.N)),
			wording.In(traces.Plain, messages),
			wording.In(traces.Plain, c.Turnaround.String()),
			wording.In(traces.Plain, bar),
		})
	}
	return style.Paint(traces.Strong, t.title()) + "\n\n" + wording.Grid(style, rows) + t.caveats(style, "") + t.scope()
}

// caveats returns a line, after a prefix, for each size that lacks a figure.
func (t *Table) caveats(style traces.Style, prefix string) (lines string) {
	for _, c := range t.Costs {
		if c.caveat() != "" && (c.Sample == nil || c.Incomplete != onlySampled) {
			lines += style.Paint(traces.Warning, prefix+traces.Count(c.Scenario.N, "node")+": "+c.caveat()) + "\n"
		}
	}
	return lines
}

// scope is that of the costs together. A single node may have no need to draw.
func (t *Table) scope() string {
	var all Cost
	for _, c := range t.Costs {
		all.Random, all.LeavesOut = all.Random || c.Random, cmp.Or(all.LeavesOut, c.LeavesOut)
	}
	return all.scope()
}

// title names the protocol, and what the scenarios have in common.
func (t *Table) title() string {
	if len(t.Costs) == 0 {
		return t.Protocol
	}
	title := t.Protocol + ": " + wording.Setting(t.Costs[0].Scenario)
	if slices.ContainsFunc(t.Costs, func(c *Cost) bool { return c.Orders > 0 }) {
		title += ", over every ring order"
	}
	return title
}
