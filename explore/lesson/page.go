package lesson

import (
	_ "embed" // for the page's templates, style sheets and script
	"html/template"
	"strings"

	"github.com/recount/recount/explore"
	"github.com/recount/recount/explore/internal/wording"
	"github.com/recount/recount/traces"
	"github.com/recount/recount/traces/page"
)

var (
	//go:embed page.html
	pageBody string
	//go:embed figures.html
	figures string
	//go:embed page.css
	pageStyle string
	//go:embed figures.css
	figureStyle string
	//go:embed page.js
	pageScript string
)

// HTML returns the lesson as one page, which needs no other file and no network, and plays each of its runs.
func (l *Lesson) HTML() string {
	var reels []*page.Reel
	functions := template.FuncMap{
		// reel gathers a run for the page's script to play, and returns its index.
		"reel": func(t *traces.Trace) int {
			reels = append(reels, t.Reel())
			return len(reels) - 1
		},
		"reels":            func() []*page.Reel { return reels },
		"text":             traces.Printable,
		"count":            traces.Count,
		"join":             strings.Join,
		"scenario":         wording.Scenario,
		"refuted":          refuted,
		"verdictClass":     verdictClass,
		"provesNothing":    (*Lesson).provesNothing,
		"smallerNote":      (*Lesson).smallerNote,
		"inDoubt":          func(l *Lesson) bool { return len(l.tableDoubts()) > 0 },
		"lapseNote":        l.lapseNote,
		"setting":          l.setting,
		"shown":            RuleEffect.shown,
		"among":            among,
		"summary":          summary,
		"bars":             bars,
		"sides":            sides,
		"percent":          percent,
		"oddsTitle":        func() string { return oddsTitle },
		"otherLimitsTitle": func() string { return otherLimitsTitle },
	}
	layout := template.Must(template.New("lesson").Funcs(functions).Parse(oneLine(pageBody + figures)))
	var body strings.Builder
	if err := layout.Execute(&body, l); err != nil {
		panic(err) // only a mistake in the templates can cause it
	}
	title := traces.Printable(l.Protocol) + ": a lesson"
	return page.Page{Title: title, Body: body.String(), Style: pageStyle + figureStyle, Script: pageScript}.HTML()
}

// oneLine takes out line breaks and indentation, which a browser would show as spaces.
func oneLine(source string) string {
	var b strings.Builder
	for line := range strings.Lines(source) {
		b.WriteString(strings.TrimSpace(line))
	}
	return b.String()
}

// verdictClass returns the style of a verdict. A pass that is bounded does not look like one that is not.
func verdictClass(r explore.Result) string {
	if r.Verdict == explore.Holds && r.Bounded {
		return "bounded"
	}
	return string(r.Verdict)
}
