package lesson

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/recount/recount/explore"
	"github.com/recount/recount/traces"
)

// doubts says all that the lesson could not find out, with a sentence for each part of it.
func (l *Lesson) doubts() []string {
	all := l.tableDoubts()
	note := func(format string, names []string) {
		if len(names) > 0 {
			all = append(all, fmt.Sprintf(format, traces.List(names)))
		}
	}
	var uncompared, uncounted, lemmas, nodes []string
	for _, r := range l.Rules {
		if r.Undecided > 0 {
			uncompared = append(uncompared, r.Name+" (under "+underAny(r.Uncompared)+")")
		}
		if len(r.Uncounted) > 0 {
			uncounted = append(uncounted, r.Name)
		}
	}
	for _, r := range l.Lemmas {
		if r.Verdict == explore.Incomplete {
			lemmas = append(lemmas, r.Name)
		}
	}
	for _, p := range l.Nodes {
		if p.TakesPart == explore.Incomplete || p.CanLead == explore.Incomplete {
			nodes = append(nodes, p.Node.String())
		}
	}
	if l.NormalRun == nil {
		all = append(all, "No normal run was found.")
	}
	note("Not every verdict could be compared for %s.", uncompared)
	note("Not every cost could be counted for %s.", uncounted)
	if l.Timing != nil {
		note("No limit could be established for %s.", l.Timing.Undecided)
	}
	if l.unluckyUnknown {
		all = append(all, "Whether a run with unlucky draws fails is not known.")
	}
	note("Some lemmas could not be checked: %s.", lemmas)
	if l.Implication != nil && l.Implication.stopped {
		all = append(all, "Whether the lemmas suffice is not known.")
	}
	note("Who can win is not settled for %s.", nodes)
	return all
}

// tableDoubts has a sentence for each reason why verdicts of the trials are incomplete, and one for counterexamples that may not be smallest.
func (l *Lesson) tableDoubts() (sentences []string) {
	var reasons []string
	cells, faults, loose := map[string]int{}, map[string][]string{}, 0
	for _, t := range l.Trials {
		for _, c := range t.Cells {
			if c.mayShrink() {
				loose++
			}
			if c.Verdict != explore.Incomplete {
				continue
			}
			reason := cmp.Or(c.stopped, c.Reason)
			reasons = append(reasons, reason)
			cells[reason]++
			faults[reason] = slices.Compact(append(faults[reason], t.Fault))
		}
	}
	slices.Sort(reasons)
	for _, reason := range slices.Compact(reasons) {
		sentences = append(sentences, fmt.Sprintf("The table lacks %s, under %s: %s.", traces.Count(cells[reason], "verdict"), underAny(faults[reason]), reason))
	}
	if loose > 0 {
		sentences = append(sentences, fmt.Sprintf("A smaller run may exist for %s, marked ≤.", traces.Count(loose, "violation")))
	}
	return sentences
}

// underAny names a few faults, or counts many.
func underAny(faults []string) string {
	if len(faults) > 3 {
		return fmt.Sprintf("%d kinds of fault", len(faults))
	}
	return strings.Join(faults, ", or ")
}

// mayShrink reports whether the cell has a counterexample that ends, and is not known to be the smallest.
func (c TrialCell) mayShrink() bool {
	return refuted(c.Result) && c.Trace.Loop == nil && (c.Minimal == nil || len(c.Minimal.Undecided) > 0 || !c.Trace.Shortest)
}
