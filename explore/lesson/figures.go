package lesson

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/recount/recount/explore/cost"
	"github.com/recount/recount/traces"
)

// This file measures the bars of a lesson's page.

func percent(share float64) string { return fmt.Sprintf("%.1f%%", 100*share) }

// A bar shows a range of messages. Least is the width up to its least, and More that of the rest. They are empty if the range is unknown.
type bar struct {
	Label       string
	Range       *cost.Range
	Least, More string
}

// bars puts the messages before and after a switch on one scale. A range with no most goes well past any that has one.
func bars(c CostShift) []bar {
	both := []bar{{Label: "as it is", Range: c.Before}, {Label: "switched", Range: c.After}}
	longest, room := 1, 1.0
	for _, b := range both {
		if b.Range == nil {
			continue
		}
		longest = max(longest, *cmp.Or(b.Range.Max, &b.Range.Min))
		if b.Range.Max == nil {
			room = 0.6
		}
	}
	share := func(n int) float64 { return room * float64(n) / float64(longest) }
	for i, b := range both {
		if b.Range == nil {
			continue
		}
		end := 1.0
		if b.Range.Max != nil {
			end = share(*b.Range.Max)
		}
		both[i].Least, both[i].More = percent(share(b.Range.Min)), percent(end-share(b.Range.Min))
	}
	return both
}

// A segment is one term of an inequality, drawn to scale.
type segment struct{ Label, Class, Width string }

// sides returns the two sides of an inequality as rows of segments, the shorter filled up by the margin. It is nil if a term is negative.
func sides(q Inequality) [][]segment {
	if q.Right <= 0 || slices.ContainsFunc(slices.Concat(q.Shorter, q.Longer), func(t Term) bool { return t.Times < 0 }) {
		return nil
	}
	row := func(side []Term, sum traces.Time) (segments []segment) {
		// With drift, the side's sum is not that of its terms, which are stretched to fit.
		total := 0.0
		for _, t := range side {
			total += t.length(0)
		}
		for _, t := range side {
			s := segment{Label: t.String(), Class: "steady", Width: percent(t.length(0) / total * float64(sum) / float64(q.Right))}
			if t.Drifts {
				s.Class = "timer"
			}
			if t.Value > 0 {
				segments = append(segments, s)
			}
		}
		return segments
	}
	margin := segment{Label: "margin", Class: "margin", Width: percent(float64(q.Right-q.Left) / float64(q.Right))}
	return [][]segment{append(row(q.Shorter, q.Left), margin), row(q.Longer, q.Right)}
}
