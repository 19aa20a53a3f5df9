package lesson_test

import (
	"html"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/recount/recount/explore"
	"github.com/recount/recount/explore/cost"
	"github.com/recount/recount/explore/lesson"
	"github.com/recount/recount/model/catalogue/bully"
	"github.com/recount/recount/traces"
)

func TestALessonPageKeepsTextAsTextAndDoubtAsDoubt(t *testing.T) {
	const awkward = "</script></template><img src=x>\"'<!--\x1b\x00"
	run := lessonOn(t, bully.Protocol()).NormalRun
	run.Conclusion = awkward
	failure := explore.Result{Name: awkward, Doc: awkward, Verdict: explore.Violated, Trace: run, Minimal: &explore.Minimal{Command: awkward, Undecided: []string{awkward}}}
	pass := lesson.TrialCell{Result: explore.Result{Verdict: explore.Holds}}
	l := &lesson.Lesson{
		Protocol: awkward, Doc: awkward, Outline: []string{awkward}, Assumptions: []string{awkward},
		Trials: []lesson.Trial{
			{Fault: awkward, Cells: []lesson.TrialCell{
				{Result: failure, GivesWay: &lesson.Lapse{Lemma: awkward, Why: awkward}},
				{Result: explore.Result{Verdict: explore.Incomplete, Reason: awkward}},
				{Result: explore.Result{Verdict: explore.Holds, Bounded: true}},
				{Result: explore.Result{Verdict: explore.Incomplete}, Smaller: &lesson.Smaller{Nodes: 2, Result: failure}},
				pass,
			}},
			{Fault: "1 loss", NeverFired: true, Cells: []lesson.TrialCell{pass}},
		},
		Rules: []lesson.RuleEffect{{
			Name: awkward, Doc: awkward, Breaks: []lesson.Shift{{Fault: awkward, Properties: []string{awkward}, Trace: run}},
			Costs: []lesson.CostShift{{Fault: awkward, Before: &cost.Range{Min: 2}}},
		}},
		Partners: []lesson.Partnership{{
			Rules: []string{awkward}, Property: awkward, Rows: []lesson.PartnerRow{{Fault: awkward, Results: []explore.Result{failure}}},
		}},
		Timing: &lesson.Timing{
			Properties: []string{awkward}, Fault: awkward, Unlimited: []lesson.Span{{Vary: awkward}},
			Inequalities: []lesson.Inequality{{
				Text: awkward, Right: 1, Longer: []lesson.Term{{Name: awkward, Times: 1, Value: 1}}, Limits: []lesson.Limit{{Vary: awkward, Trace: run}},
			}},
		},
		Chance:      &lesson.Chance{Properties: []string{awkward}, Unlucky: run},
		Undecided:   []string{awkward},
		Lemmas:      []explore.Result{failure},
		Implication: &lesson.Implication{Property: awkward, Verdict: explore.Violated, Reason: awkward, Combination: []string{awkward}},
	}
	page := l.HTML()
	assert.Contains(t, page, "<h1>"+html.EscapeString(traces.Printable(awkward))+"</h1>")
	for _, raw := range []string{"<img", "<!--", "\x1b", "\x00", "\ufffd"} {
		assert.NotContains(t, page, raw)
	}
	for _, want := range []string{`<td class="bounded">`, `<td class="incomplete">`, `<tr class="unfired">`, "<td>unknown</td>"} {
		assert.Contains(t, page, want)
	}
}

func TestACostWithNoBoundLooksUnlikeOneWithABound(t *testing.T) {
	page := func(most *int) string {
		shift := lesson.CostShift{Before: &cost.Range{Min: 2, Max: new(4)}, After: &cost.Range{Min: 2, Max: most}}
		return (&lesson.Lesson{Rules: []lesson.RuleEffect{{Costs: []lesson.CostShift{shift}}}}).HTML()
	}
	bounded, endless := page(new(4)), page(nil)
	assert.Contains(t, bounded, `<rect class="most" width="100.0%"`)
	assert.NotContains(t, bounded, `class="endless"`)
	assert.Contains(t, endless, `<rect class="most" width="60.0%"`, "the bound stops well short of the arrow")
	assert.Contains(t, endless, `class="endless"`)
	assert.Contains(t, endless, "2 to ∞")
}

func TestALessonPageSaysWhatItLacks(t *testing.T) {
	document := (&lesson.Lesson{}).HTML()
	for _, want := range []string{"No whole run was found.", "has no rule that can be switched.", "states no lemmas."} {
		assert.Contains(t, document, want)
	}
}
