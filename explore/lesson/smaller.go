package lesson

import (
	"context"
	"fmt"
	"slices"

	"github.com/recount/recount/explore"
	"github.com/recount/recount/explore/internal/subject"
	"github.com/recount/recount/explore/internal/wording"
	"github.com/recount/recount/model"
	"github.com/recount/recount/model/rules"
	"github.com/recount/recount/traces"
)

// This file has the smaller clusters that stand in for one that is too large to check, and the words that say so.

// hasParts reports whether a scenario tells its nodes apart, as a class's own example does.
func hasParts(s model.Scenario) bool {
	return s.Ring != nil || s.Initiators != nil || len(s.Down)+len(s.Cut)+len(s.OneWayCut) > 0
}

// sizes lists the sizes at which a question about n nodes is asked, until it is small enough.
func sizes(n int) []int { return slices.Compact([]int{n, min(n, 3), min(n, 2)}) }

// kept returns the n nodes that stand for a cluster, ascending. It prefers one
// that starts, the highest that is up, those that have a part, and then the higher.
func kept(s model.Scenario, n int) []model.ID {
	all := slices.Sorted(slices.Values(s.Order()))
	slices.Reverse(all)
	isDown := func(id model.ID) bool { return slices.Contains(s.Down, id) }
	up, starters := slices.DeleteFunc(slices.Clone(all), isDown), slices.DeleteFunc(slices.Clone(s.Initiators), isDown)
	preferred := slices.Concat(starters[:min(1, len(starters))], up[:min(1, len(up))])
	if len(up) > 1 && preferred[0] == up[0] {
		preferred = append(preferred, up[1])
	}
	preferred = append(preferred, s.Down...)
	for _, link := range slices.Concat(s.Cut, s.OneWayCut) {
		preferred = append(preferred, link[:]...)
	}
	var chosen []model.ID
	for _, id := range slices.Concat(preferred, starters, all) {
		if len(chosen) < n && !id.IsService() && !slices.Contains(chosen, id) {
			chosen = append(chosen, id)
		}
	}
	slices.Sort(chosen)
	return chosen
}

// shrunk returns a scenario of the lesson's own cluster with only n of its nodes.
func shrunk(s model.Scenario, n int) model.Scenario {
	if n == s.N {
		return s
	}
	return subject.Restrict(s, kept(s, n))
}

// fitting makes a quick check in the largest cluster of at most n nodes that allows one. Failing that, it returns the first attempt.
func (c *checker) fitting(ctx context.Context, s model.Scenario, n int, properties ...model.Property) (first *explore.Report, err error) {
	for _, size := range sizes(n) {
		report, err := c.quickly(ctx, shrunk(s, size), properties...)
		switch {
		case err != nil && size == s.N:
			return nil, err
		case err != nil: // a model need not work at every size
		case report.Stopped == "":
			return report, nil
		case first == nil:
			first = report
		}
	}
	return first, nil
}

// fewer returns n if it is fewer nodes than the lesson has, and otherwise 0.
func (c *checker) fewer(n int) int {
	if n < c.Scenario.N {
		return n
	}
	return 0
}

// among words a fault, and the number of nodes unless that is 0.
func among(fault string, nodes int) string {
	if nodes == 0 {
		return fault
	}
	return fmt.Sprintf("%s (%s)", fault, traces.Count(nodes, "node"))
}

// setting words the scenario of a run, who starts it, and how its nodes stand for the lesson's if they are others.
func (l *Lesson) setting(t *traces.Trace) string {
	words := "With " + wording.Scenario(t.Scenario)
	if t.Scenario.Initiators == nil && t.Scenario.N > 1 && sleeps(t) {
		words += ", started by any node"
	}
	return words + "." + l.shrinking(t.Scenario.N)
}

// shrinking says, after a space, that a run has only n of the lesson's nodes. It is empty if it has all.
func (l *Lesson) shrinking(n int) string {
	if n >= l.Scenario.N {
		return ""
	}
	words := fmt.Sprintf(" The cluster is shrunk from %d nodes to %d", l.Scenario.N, n)
	if !hasParts(l.Scenario) {
		return words + "."
	}
	var stands []string
	for i, id := range kept(l.Scenario, n) {
		stands = append(stands, fmt.Sprintf("%v stands for %v", model.ID(i), id))
	}
	return words + ", and renumbered: " + traces.List(stands) + "."
}

// sleeps reports whether a run begins with a node that has yet to start.
func sleeps(t *traces.Trace) bool {
	return slices.ContainsFunc(t.Initial, func(f traces.Field) bool { return f.Name == rules.FieldStatus && f.Value == rules.StatusAsleep })
}
