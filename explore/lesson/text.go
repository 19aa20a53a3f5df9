package lesson

import (
	"fmt"
	"slices"
	"strings"

	"github.com/recount/recount/explore"
	"github.com/recount/recount/explore/internal/wording"
	"github.com/recount/recount/traces"
)

// A textWriter builds the text of a lesson.
type textWriter struct {
	strings.Builder
	style  traces.Style
	lesson *Lesson
}

func (w *textWriter) line(indent int, tone traces.Tone, text string) {
	if text != "" {
		w.WriteString(strings.Repeat(" ", indent) + w.style.Paint(tone, text) + "\n")
	}
}

func (w *textWriter) heading(text string) {
	w.WriteString("\n" + w.style.Paint(traces.Strong, "== "+text+" ==") + "\n")
}

// brief tells the setting of a run, and then the run by its headlines alone.
func (w *textWriter) brief(t *traces.Trace) {
	w.line(4, traces.Faint, w.lesson.setting(t))
	for line := range strings.Lines(t.Brief(w.style)) {
		w.WriteString("  " + line)
	}
}

// grid writes a table, indented by two spaces more than a line.
func (w *textWriter) grid(rows [][]wording.Span) {
	for line := range strings.Lines(wording.Grid(w.style, rows)) {
		w.WriteString("  " + line)
	}
}

func spans(tone traces.Tone, texts ...string) (row []wording.Span) {
	for _, text := range texts {
		row = append(row, wording.In(tone, text))
	}
	return row
}

// Text returns the lesson. Only the normal run is told in full.
func (l *Lesson) Text(style traces.Style) string {
	w := &textWriter{style: style, lesson: l}
	w.line(0, traces.Strong, l.Protocol+": "+wording.Scenario(l.Scenario))
	w.line(0, traces.Plain, l.Doc)
	if len(l.Outline) > 0 {
		w.heading("The rules")
		for i, sentence := range l.Outline {
			w.line(2, traces.Plain, fmt.Sprintf("%d. %s", i+1, sentence))
		}
	}
	if l.NormalRun != nil {
		w.heading("A normal run")
		w.line(2, traces.Faint, l.setting(l.NormalRun))
		w.WriteString(l.NormalRun.Story(style))
	}
	l.writeTrials(w)
	l.writeRules(w)
	if l.Timing != nil {
		l.Timing.write(w)
	}
	if l.Chance != nil {
		l.Chance.write(w)
	}
	l.writeLemmas(w)
	w.heading("Who can win")
	for _, p := range l.Nodes {
		w.line(2, traces.Plain, p.Summary())
	}
	if len(l.Undecided) > 0 {
		w.heading("Left undecided")
		w.line(2, traces.Warning, strings.Join(l.Undecided, " "))
	}
	return w.String()
}

func (l *Lesson) writeRules(w *textWriter) {
	if len(l.Rules) > 0 {
		w.heading("Why each rule is there")
	}
	for _, r := range l.Rules {
		w.line(2, traces.Strong, strings.TrimSuffix(r.Name+": "+r.Doc, ": "))
		w.line(4, traces.Plain, "Try "+r.Switch()+".")
		for _, finding := range r.Findings() {
			w.line(4, traces.Plain, finding)
		}
		if shown := r.shown(); shown != nil {
			w.brief(shown.Trace)
		}
	}
	w.line(2, traces.Faint, l.smallerNote())
	for _, p := range l.Partners {
		w.heading(p.Title())
		w.line(2, traces.Plain, p.Summary())
		rows := [][]wording.Span{spans(traces.Strong, slices.Insert(p.Columns(), 0, "")...)}
		for _, row := range p.Rows {
			cells := spans(traces.Plain, among(row.Fault, row.Nodes))
			for _, r := range row.Results {
				cells = append(cells, wording.In(r.Verdict.Tone(), summary(r)))
			}
			rows = append(rows, cells)
		}
		w.grid(rows)
	}
}

// write tells each inequality with its limits, and the run just beyond the first.
func (t *Timing) write(w *textWriter) {
	w.heading("What it needs of time")
	w.line(2, traces.Plain, t.Lead())
	writeLimits := func(limits []Limit) {
		rows := [][]wording.Span{spans(traces.Strong, "", "as given", "holds at", "fails at")}
		for _, m := range limits {
			rows = append(rows, append(spans(traces.Plain, m.Vary, m.Given), wording.In(explore.Holds.Tone(), m.Holds), wording.In(explore.Violated.Tone(), m.Fails)))
		}
		w.grid(rows)
		w.line(4, traces.Strong, limits[0].Title()+":")
		w.brief(limits[0].Trace)
	}
	for _, q := range t.Inequalities {
		w.WriteString("\n")
		w.line(4, traces.Strong, q.Text)
		w.WriteString("\n")
		w.line(4, traces.Plain, q.Summary())
		writeLimits(q.Limits)
	}
	if len(t.Other) > 0 {
		w.WriteString("\n")
		w.line(4, traces.Strong, otherLimitsTitle)
		writeLimits(t.Other)
	}
	for _, note := range t.Notes() {
		w.line(2, traces.Faint, note)
	}
}

func (c *Chance) write(w *textWriter) {
	w.heading("Why it ends")
	for _, finding := range c.Findings() {
		w.line(2, traces.Plain, finding)
	}
	w.brief(c.Unlucky)
	if len(c.Odds) == 0 {
		return
	}
	w.line(2, traces.Plain, oddsTitle+":")
	draws, chances := spans(traces.Strong, "more than"), spans(traces.Strong, "chance")
	for _, o := range c.Odds {
		draws, chances = append(draws, wording.In(traces.Plain, fmt.Sprint(o.Draws))), append(chances, wording.In(traces.Plain, o.Percent()))
	}
	w.grid([][]wording.Span{draws, chances})
}

func (l *Lesson) writeTrials(w *textWriter) {
	w.heading("What it assumes")
	rows := [][]wording.Span{{{}}}
	for _, c := range l.Trials[0].Cells {
		rows[0] = append(rows[0], wording.In(traces.Strong, c.Name))
	}
	for _, t := range l.Trials {
		row := []wording.Span{wording.In(traces.Plain, t.Fault)}
		for _, c := range t.Cells {
			text := c.Summary()
			if c.Smaller != nil {
				text += " (" + c.Smaller.String() + ")"
			}
			row = append(row, wording.In(c.Verdict.Tone(), text))
		}
		if t.NeverFired {
			row = append(row, wording.In(traces.Warning, "(the fault never fired)"))
		}
		rows = append(rows, row)
	}
	w.WriteString(wording.Grid(w.style, rows))
	for _, sentence := range l.LeftOut {
		w.line(2, traces.Warning, sentence)
	}
	w.line(2, traces.Faint, l.legend())
	if len(l.Assumptions) > 0 {
		w.line(2, traces.Faint, "Where no fault says otherwise: "+strings.Join(l.Assumptions, "; ")+".")
	}
	for _, t := range l.Trials {
		// Cells with the same run, or the same reason, are told together.
		for cells := slices.Clone(t.Cells); len(cells) > 0; {
			first := cells[0]
			var names []string
			cells = slices.DeleteFunc(cells, func(c TrialCell) bool {
				same := c.toldWith(first)
				if same {
					names = append(names, c.Name)
				}
				return same
			})
			l.writeCell(w, t.Fault+": "+traces.List(names), first)
		}
	}
}

// toldWith reports whether two cells have the same verdict, reason and run.
func (c TrialCell) toldWith(other TrialCell) bool {
	if c.Verdict != other.Verdict || c.Reason != other.Reason {
		return false
	}
	if c.Trace == nil || other.Trace == nil {
		return c.Trace == other.Trace
	}
	return wording.SameStory(c.Trace, other.Trace)
}

func (l *Lesson) writeCell(w *textWriter, title string, c TrialCell) {
	if c.Verdict != explore.Violated {
		return
	}
	w.WriteString("\n")
	if c.Trace == nil {
		w.line(2, c.Verdict.Tone(), fmt.Sprintf("%s: %s (%s)", title, c.Verdict, c.Reason))
		return
	}
	w.line(2, traces.Strong, fmt.Sprintf("%s (%v)", title, c.Trace.Scenario))
	w.brief(c.Trace)
	w.line(4, traces.Faint, l.lapseNote(c))
}

func (l *Lesson) writeLemmas(w *textWriter) {
	w.heading("Why it is safe")
	if len(l.Lemmas) == 0 {
		w.line(2, traces.Plain, "The protocol states no lemmas.")
	}
	for _, r := range l.Lemmas {
		w.WriteString("  " + w.style.Paint(traces.Plain, strings.TrimSuffix(r.Name+": "+r.Doc, ": ")) + "\n")
		w.line(4, r.Verdict.Tone(), string(r.Verdict)+" "+r.Detail())
		if refuted(r) {
			w.brief(r.Trace)
		}
	}
	if im := l.Implication; im != nil {
		w.line(2, im.Verdict.Tone(), im.Summary())
		for _, line := range im.Combination {
			w.line(4, traces.Plain, line)
		}
		if l.provesNothing() {
			w.line(2, traces.Warning, "But they are not all known to be true, so that proves nothing.")
		}
	}
}
