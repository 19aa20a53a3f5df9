package browsertest_test

import (
	"encoding/json"
	"fmt"
	"strconv"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/recount/recount/cmd/browsertest"
	"github.com/recount/recount/cmd/browsertest/models"
	"github.com/recount/recount/traces"
)

// An explained is what these tests need of the output of explain --json.
type explained struct {
	NormalRun *traces.Trace
	Trials    []struct {
		Cells []struct {
			Trace    *traces.Trace
			Minimal  struct{ Command string }
			GivesWay struct {
				Lemma, Why string
				Step       int
			}
		} `json:"properties"`
	}
}

// projected opens a protocol's lesson in a window the size of a small projector's.
func projected(t *testing.T, protocol string) (*browsertest.Tab, explained) {
	t.Helper()
	tab := browsertest.New(t)
	tab.Do(chromedp.EmulateViewport(1280, 720))
	page, output := written(t, "--html", "lesson.html", "explain", protocol, "-n", "2", "--crashes", "1", "--json")
	tab.Open("lesson.html", page)
	var l explained
	require.NoError(t, json.Unmarshal(output, &l))
	return tab, l
}

func TestALessonInABrowser(t *testing.T) {
	tab, lesson := projected(t, "false-lemma")
	assert.Equal(t, []string{"rules", "normal", "assumes", "switches", "safe", "winners"},
		browsertest.Eval[[]string](tab, `[...document.querySelectorAll("section")].map(s => s.id)`))
	assert.True(t, browsertest.Eval[bool](tab, `[...document.querySelectorAll("html, nav, .wide")].every(e => e.scrollWidth <= e.clientWidth)`), "it fits the screen")
	assert.Zero(t, browsertest.Eval[int](tab, `performance.getEntriesByType("resource").length`), "it loads nothing")

	tab.Click("#normal .caption", "")
	tab.Press(kb.ArrowRight)
	assert.Equal(t, lesson.NormalRun.Steps[0].Headline(), tab.Text("#normal .headline"))

	cell := lesson.Trials[2].Cells[0]
	last := len(cell.Trace.Steps)
	summary := fmt.Sprintf("violated (%d)", last)
	givesWay := fmt.Sprintf("Lemma %s gives way first, at step %d: %s", cell.GivesWay.Lemma, cell.GivesWay.Step, cell.GivesWay.Why)
	at := func(step int) string { return fmt.Sprintf("step %d of %d", step, last) }
	tab.Click(".grid tbody tr:nth-child(3) button", summary)
	assert.Equal(t, at(0), tab.Text("#stage .count"), "a run plays from its beginning")
	tab.Press(kb.End)
	assert.Equal(t, cell.Trace.Conclusion, tab.Text("#stage .conclusion"))
	for _, want := range []string{"With 2 nodes, up to 1 crash and 1 recovery", cell.Minimal.Command, givesWay} {
		assert.Contains(t, tab.Text("#notes"), want)
	}
	tab.Press(kb.Home + kb.ArrowRight)
	assert.Equal(t, at(1), tab.Text("#stage .count"))
	tab.Click("#notes button", "Go to step")
	assert.Equal(t, at(cell.GivesWay.Step), tab.Text("#stage .count"))
	tab.Press(kb.ArrowLeft)
	assert.Equal(t, at(cell.GivesWay.Step-1), tab.Text("#stage .count"), "the keys work wherever the focus is")
	tab.Press(kb.Escape)
	tab.Wait(`!document.querySelector("#stage").open`)
	assert.Equal(t, summary, tab.Text(":focus"), "the focus returns to the cell")

	assert.Contains(t, tab.Text("#implication"), "so that proves nothing")
	for _, section := range []string{"#switches", "#safe", "#winners"} {
		tab.Click(section+" .play", "")
		tab.Press(kb.End)
		assert.NotEmpty(t, tab.Text("#stage .conclusion"), section)
		tab.Click("#close", "")
	}
	assert.Equal(t, "P0 leads.", tab.Text("#stage .conclusion"))
}

func TestALessonPageKeepsTextAsTextAndDoubtAsDoubt(t *testing.T) {
	tab, _ := projected(t, models.Awkward)
	shown := traces.Printable(models.Awkward)
	for _, selector := range []string{"h1", "#rules li", "#switches h3", "#safe article", "#implication ul"} {
		assert.Contains(t, tab.Text(selector), shown, selector)
	}
	for _, section := range []string{"#assumes", "#switches", "#safe"} {
		tab.Click(section+" .play", "")
		assert.Contains(t, tab.Text("#notes"), shown)
		tab.Press(kb.End)
		assert.Equal(t, shown+".", tab.Text("#stage .conclusion"))
		assert.Equal(t, 2, browsertest.Eval[int](tab, `document.querySelectorAll("script, img").length`))
		assert.NotContains(t, tab.Text("main")+tab.Text("#stage"), "\x1b")
		tab.Click("#close", "")
	}

	assert.Contains(t, browsertest.Eval[[]string](tab, `[...document.querySelectorAll(".unfired th")].map(h => h.textContent)`), "1 loss never fired")
	colour := func(selector string) string {
		return browsertest.Eval[string](tab, "getComputedStyle(document.querySelector("+strconv.Quote(".grid tbody "+selector)+")).color")
	}
	const fired = "tr:not(.unfired) "
	for _, other := range []string{fired + ".violated", fired + ".incomplete", fired + ".bounded", ".unfired .holds"} {
		assert.NotEqual(t, colour(fired+".holds"), colour(other), "only a plain pass looks like one, not %s", other)
	}
}
