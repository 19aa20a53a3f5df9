package lesson

import (
	"cmp"
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/recount/recount/explore/cost"
)

// This file measures the bars of a lesson's page.

func percent(share float64) string { return fmt.Sprintf("%.1f%%", 100*share) }

// A bar shows a range of messages. Least and Most are widths, each empty if the range has no such end.
type bar struct {
	Label       string
	Range       *cost.Range
	Least, Most string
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
		both[i].Least = percent(share(b.Range.Min))
		if b.Range.Max != nil {
			both[i].Most = percent(share(*b.Range.Max))
		}
	}
	return both
}

// A segment is one term of an inequality, drawn to scale.
type segment struct {
	Label, Class, From, Width string
	// Fit is "roomy" if the label fits in it on a phone, "tight" if only on a wide screen, and otherwise empty.
	Fit string
}

// The share of a bar that a letter takes on a phone, and on a wide screen.
const phoneLetter, wideLetter = 0.03, 0.013

func newSegment(label, class string, from, width float64) segment {
	s := segment{Label: label, Class: class, From: percent(from), Width: percent(width)}
	switch letters := float64(utf8.RuneCountInString(label)); {
	case width >= letters*phoneLetter:
		s.Fit = "roomy"
	case width >= letters*wideLetter:
		s.Fit = "tight"
	}
	return s
}

// sides returns the two sides of an inequality as rows of segments, the first filled up by any margin. It is nil if a term is negative.
func sides(q Inequality) [][]segment {
	if q.Right <= 0 || slices.ContainsFunc(slices.Concat(q.Shorter, q.Longer), func(t Term) bool { return t.Times < 0 }) {
		return nil
	}
	row := func(side []Term, share float64) (segments []segment) {
		// With drift, the side's sum is not that of its terms, which are stretched to fit.
		total, from := 0.0, 0.0
		for _, t := range side {
			total += t.length(0)
		}
		for _, t := range side {
			class, width := "steady", share*t.length(0)/max(1, total)
			if t.Drifts {
				class = "timer"
			}
			segments, from = append(segments, newSegment(t.String(), class, from, width)), from+width
		}
		return segments
	}
	used := float64(q.Left) / float64(q.Right)
	if used >= 1 {
		return [][]segment{row(q.Shorter, 1), row(q.Longer, 1/used)}
	}
	return [][]segment{append(row(q.Shorter, used), newSegment("margin", "margin", used, 1-used)), row(q.Longer, 1)}
}
