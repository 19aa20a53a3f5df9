package lesson

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/recount/recount/explore"
	"github.com/recount/recount/explore/sweep"
	"github.com/recount/recount/model/fault"
	"github.com/recount/recount/traces"
)

// This file has the words that the text and the page share.

// Summary is the cell's verdict in a few words. The number of a violation is its steps.
func (c TrialCell) Summary() string {
	if c.mayShrink() {
		return fmt.Sprintf("%s (≤%d)", c.Verdict, len(c.Trace.Steps))
	}
	return summary(c.Result)
}

func summary(r explore.Result) string { return sweep.CellOf(r).String() }

// legend says what the numbers in the table of trials are.
func (l *Lesson) legend() string {
	if hasParts(l.Scenario) {
		return "A number is the steps of the shortest counterexample on these nodes."
	}
	return "A number is the steps of the smallest counterexample, which may need fewer nodes."
}

func (s *Smaller) String() string {
	verdict := string(s.Verdict)
	if s.Bounded {
		verdict += " within bounds"
	}
	return traces.Count(s.Nodes, "node") + ": " + verdict
}

// lapseNote says which lemma gives way in a cell's counterexample. It is empty if there is none to ask.
func (l *Lesson) lapseNote(c TrialCell) string {
	if len(l.Lemmas) == 0 || c.lemmasUnfit {
		return ""
	}
	return c.GivesWay.String()
}

func (l *Lapse) String() string {
	if l == nil {
		return "No lemma gives way."
	}
	if l.Step == 0 {
		return fmt.Sprintf("Lemma %s is false from the start: %s", l.Lemma, l.Why)
	}
	return fmt.Sprintf("Lemma %s gives way first, at step %d: %s", l.Lemma, l.Step, l.Why)
}

// Switch returns the flag that switches the rule.
func (r RuleEffect) Switch() string {
	if r.On {
		return "--without " + r.Name
	}
	return "--with " + r.Name
}

// Findings says in sentences what comes of the switch.
func (r RuleEffect) Findings() []string {
	findings := slices.Concat(shiftSentences("breaks", beyondCalm(r.Breaks)), shiftSentences("repairs", r.Repairs))
	single := "That changes no verdict in the table"
	if r.Undecided > 0 {
		single = "That changes none of the verdicts that could be compared"
	}
	if len(r.Smaller) > 0 {
		single += " (some with fewer nodes)"
	}
	switch {
	case len(r.Breaks) > 0 && r.Breaks[0].Harder:
		b := r.Breaks[0]
		findings = []string{fmt.Sprintf("%s, but breaks %s under %s.", single, traces.List(b.Properties), b.faults())}
	case r.Weakens != nil:
		findings = []string{fmt.Sprintf("%s, but under %s it breaks the lemma %s.", single, r.Weakens.faults(), r.Weakens.Properties[0])}
	case len(findings) == 0 && r.Tried > 0:
		findings = []string{fmt.Sprintf("%s, or in %s.", single, traces.Count(r.Tried, "other scenario"))}
	case len(findings) == 0:
		findings = []string{single + "."}
	}
	for _, c := range r.Costs {
		before, after := strings.TrimSuffix(c.Before.String(), ", without bound"), strings.TrimSuffix(c.After.String(), ", without bound")
		if before != after {
			findings = append(findings, fmt.Sprintf("Under %s a run then sends %s messages, instead of %s.", among(c.Fault, c.Nodes), after, before))
		} else {
			findings = append(findings, fmt.Sprintf("Under %s a run still sends %s messages.", among(c.Fault, c.Nodes), after))
		}
	}
	return findings
}

func (s Shift) faults() string { return among(s.Fault, s.Nodes) }

// beyondCalm leaves out of each break what is broken with no fault already.
func beyondCalm(breaks []Shift) (left []Shift) {
	for i, b := range breaks {
		if i > 0 && breaks[0].Fault == noFault {
			b.Properties = slices.DeleteFunc(slices.Clone(b.Properties), func(p string) bool { return slices.Contains(breaks[0].Properties, p) })
		}
		if len(b.Properties) > 0 {
			left = append(left, b)
		}
	}
	return left
}

// shiftSentences has a sentence for each list of properties that shifts.
func shiftSentences(verb string, shifts []Shift) (sentences []string) {
	for len(shifts) > 0 {
		properties := shifts[0].Properties
		var faults []string
		shifts = slices.DeleteFunc(slices.Clone(shifts), func(s Shift) bool {
			same := slices.Equal(s.Properties, properties)
			if same {
				faults = append(faults, s.faults())
			}
			return same
		})
		sentences = append(sentences, fmt.Sprintf("That %s %s under %s.", verb, traces.List(properties), strings.Join(faults, ", or ")))
	}
	return sentences
}

// shown returns the shift whose run shows what the rule is for, or nil.
func (r RuleEffect) shown() *Shift {
	if len(r.Breaks) > 0 && r.Breaks[0].Trace != nil {
		return &r.Breaks[0]
	}
	return r.Weakens
}

// smallerNote says under which faults the rules were compared with fewer nodes. It is empty if under none.
func (l *Lesson) smallerNote() string {
	var faults []string
	for _, r := range l.Rules {
		faults = append(faults, r.Smaller...)
	}
	slices.Sort(faults)
	faults = slices.Compact(faults)
	switch {
	case len(faults) == 0:
		return ""
	case len(faults) > 3:
		return fmt.Sprintf("Where %s have too many states, rules are compared with fewer. A verdict that does not change there may with more.", traces.Count(l.Scenario.N, "node"))
	}
	return fmt.Sprintf("Some rules are compared in a smaller cluster under %s.", strings.Join(faults, ", or "))
}

// Title says which rules are needed together.
func (p Partnership) Title() string {
	if len(p.Rules) == 2 {
		return "Why it needs both " + traces.List(p.Rules)
	}
	return "Why it needs all of " + traces.List(p.Rules)
}

// Columns names the results of a row.
func (p Partnership) Columns() []string {
	all, none := "with all", "with none"
	if len(p.Rules) == 2 {
		all, none = "with both", "with neither"
	}
	columns := []string{all}
	for _, rule := range p.Rules {
		columns = append(columns, "without "+rule)
	}
	return append(columns, none)
}

// Summary says in words what the rows show.
func (p Partnership) Summary() string {
	last := p.Rows[len(p.Rows)-1]
	words := fmt.Sprintf("Under %s, %s fails if any one is missing.", among(last.Fault, last.Nodes), p.Property)
	if len(p.Rows) == 1 {
		return words
	}
	return fmt.Sprintf("Under %s they cover for each other. %s", among(p.Rows[0].Fault, p.Rows[0].Nodes), words)
}

// Lead says what the inequalities are about.
func (t *Timing) Lead() string {
	if len(t.Properties) == 0 {
		return "No property is known to hold with no fault, so there is no limit to find."
	}
	about := fmt.Sprintf("With %s and %s, ", traces.Count(t.Scenario.N, "node"), t.Fault)
	if len(t.Inequalities) == 0 {
		return about + "no inequality was found behind " + traces.List(t.Properties) + "."
	}
	if len(t.Properties) == 1 {
		return about + t.Properties[0] + " rests on:"
	}
	return about + traces.List(t.Properties) + " rest on:"
}

// Notes says how far the inequalities can be trusted, and what else was tried.
func (t *Timing) Notes() (notes []string) {
	switch {
	case t.Broken:
		notes = append(notes, "It holds with the protocol's own times. The limit was met on the way from those to the given ones, changing one value at a time.")
	case len(t.Inequalities) > 0:
		notes = append(notes, "An inequality is read off a run that fails. Each limit comes from checks that move one value alone, and lies just where the inequality turns false. "+
			"None of them is a promise about other faults.")
	}
	var spans []string
	for _, s := range t.Unlimited {
		spans = append(spans, fmt.Sprintf("%s (%s to %s)", s.Vary, s.Least, s.Most))
	}
	if len(spans) > 0 {
		notes = append(notes, fmt.Sprintf("Nothing failed at the few values tried for %s.", traces.List(spans)))
	}
	return notes
}

// Summary gives the two sides in the lesson's scenario, and the margin between them.
func (q Inequality) Summary() string {
	if q.Left >= q.Right {
		return fmt.Sprintf("As given, that is %v < %v, which is false.", q.Left, q.Right)
	}
	return fmt.Sprintf("As given, that is %v < %v: a margin of %v.", q.Left, q.Right, q.Right-q.Left)
}

// Title names the run just beyond the limit.
func (m Limit) Title() string {
	return fmt.Sprintf("How %s fails with %s at %s", m.Trace.Property, m.Vary, m.Fails)
}

// Findings says in sentences what is sure, what is not, and why the difference does not matter.
func (c *Chance) Findings() []string {
	return []string{
		fmt.Sprintf("Under %s, the chance that %s fails is 0: every loop that goes wrong has a draw that can lead out of it.", among(noFault, c.Nodes), strings.Join(c.Properties, " or ")),
		fmt.Sprintf("Yet an unlucky run need never leave one. This run's loop has %s, and the chance of going round it once more is 1 in %.0f.", traces.Count(c.Draws, "draw"), c.OneIn),
		fmt.Sprintf("Twice in a row is 1 in %.0f, three times 1 in %.0f, and so on down to 0.", c.OneIn*c.OneIn, c.OneIn*c.OneIn*c.OneIn),
	}
}

// Headings that the text and the page share.
const (
	oddsTitle        = "The chance that a run needs more draws, with its steps in the worst order"
	otherLimitsTitle = "Limits for which no inequality was found"
)

// Percent words the probability, rounded up to two figures.
func (o Odds) Percent() string {
	if o.Probability == 0 {
		return "0%"
	}
	places := max(0, 1-int(math.Floor(math.Log10(100*o.Probability))))
	unit := math.Pow10(-places)
	return fmt.Sprintf("%.*f%%", places, math.Ceil(100*o.Probability/unit-1e-9)*unit)
}

// Summary says in a sentence whether the lemmas are enough.
func (im *Implication) Summary() string {
	switch im.Verdict {
	case explore.Holds:
		return fmt.Sprintf("Together they imply %s, in every combination of %s and %s, reachable or not.",
			im.Property, traces.Count(im.LocalStates, "local state"), traces.Count(im.Messages, "message"))
	case explore.Violated:
		return fmt.Sprintf("They are too weak to imply %s. All are true of this combination, which need not be reachable, yet %s:",
			im.Property, cmp.Or(im.Reason, "it is false"))
	default:
		return fmt.Sprintf("Whether they imply %s is undecided: %s.", im.Property, im.Reason)
	}
}

// Summary says in a sentence whether the node takes part, and when it can lead.
func (p Prospect) Summary() string {
	part := map[explore.Verdict]string{explore.Holds: "takes part", explore.Violated: "takes no part", explore.Incomplete: "may or may not take part"}[p.TakesPart]
	lead := map[explore.Verdict]string{explore.Violated: "can never lead, whatever crashes", explore.Incomplete: "may or may not be able to lead"}[p.CanLead]
	switch {
	case p.Crashes == nil:
	case *p.Crashes == 0:
		lead = "can lead with no crash"
	default:
		lead = "can lead after " + fault.Crash.Count(*p.Crashes) + ", and no fewer"
	}
	return fmt.Sprintf("%v %s, and %s.", p.Node, part, lead)
}
