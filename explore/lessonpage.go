package explore

import (
	"cmp"
	_ "embed" // for the page's template, style sheet and script
	"fmt"
	"html/template"
	"slices"
	"strings"

	"github.com/recount/recount/traces"
	"github.com/recount/recount/traces/page"
)

var (
	//go:embed lessonpage/lesson.html
	lessonTemplate string
	//go:embed lessonpage/lesson.css
	lessonStyle string
	//go:embed lessonpage/lesson.js
	lessonScript string
)

// HTML returns the lesson as one page, which needs no other file and no network, and plays each of its runs.
func (l *Lesson) HTML() string {
	t := template.Must(template.New("lesson").Funcs(template.FuncMap{
		"text": traces.Printable, "list": traces.List, "count": traces.Count, "describe": Describe, "bars": costBars,
	}).Parse(lessonTemplate))
	var body strings.Builder
	if err := t.Execute(&body, &lessonPage{Lesson: l}); err != nil {
		panic(err) // only a mistake in the template can cause it
	}
	return page.Page{Title: traces.Printable(l.Protocol) + ": a lesson", Body: body.String(), Style: lessonStyle, Script: lessonScript}.HTML()
}

// A lessonPage is what the template sees. It gathers the runs that its buttons play.
type lessonPage struct {
	*Lesson
	Reels []*page.Reel
}

// Add gathers a run, and returns its index in Reels.
func (p *lessonPage) Add(t *traces.Trace) int {
	p.Reels = append(p.Reels, t.Reel())
	return len(p.Reels) - 1
}

// Unproved reports whether some lemma is not known to be true.
func (p *lessonPage) Unproved() bool {
	return slices.ContainsFunc(p.Lemmas, func(r Result) bool { return r.Verdict != Holds })
}

// Class returns the style of a verdict. A pass that is bounded does not look like one that is not.
func (*lessonPage) Class(r Result) string {
	if r.Verdict == Holds && r.Bounded {
		return "bounded"
	}
	return string(r.Verdict)
}

// A costBar is a range, with its ends as percentages of the longest that it is compared with.
type costBar struct {
	Label       string
	Range       *Range
	Least, Most string
}

func costBars(c CostShift) []costBar {
	bars, longest := []costBar{{Label: "as it is", Range: c.Before}, {Label: "switched", Range: c.After}}, 1
	for _, b := range bars {
		if r := b.Range; r != nil {
			longest = max(longest, *cmp.Or(r.Max, new(2*r.Min)))
		}
	}
	percent := func(n int) string { return fmt.Sprintf("%.1f%%", 100*float64(n)/float64(longest)) }
	for i, b := range bars {
		if r := b.Range; r != nil {
			bars[i].Least, bars[i].Most = percent(r.Min), percent(*cmp.Or(r.Max, &longest))
		}
	}
	return bars
}
