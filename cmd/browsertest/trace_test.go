package browsertest_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/recount/recount/cmd/browsertest"
	"github.com/recount/recount/model"
	"github.com/recount/recount/model/examples/twophase"
	"github.com/recount/recount/traces"
	"github.com/recount/recount/traces/page"
	"github.com/recount/recount/traces/tracetest"
)

// found returns the trace that decides a property.
func found(t *testing.T, protocol, property string, scenario ...string) *traces.Trace {
	t.Helper()
	output := run(t, append([]string{"check", protocol, "--property", property, "--engine", "explicit", "--json"}, scenario...)...)
	var report struct {
		Properties []struct{ Trace *traces.Trace }
	}
	require.NoError(t, json.Unmarshal(output, &report))
	require.Len(t, report.Properties, 1)
	require.NotNil(t, report.Properties[0].Trace)
	return report.Properties[0].Trace
}

func restartRun(t *testing.T) *traces.Trace {
	t.Helper()
	return found(t, "bully", "agreement", "-n", "3", "--crashes", "1", "--recoveries", "1")
}

// sampleRuns have, between them, every kind of step and ending.
func sampleRuns(t *testing.T) map[string]*traces.Trace {
	t.Helper()
	runs := tracetest.Odd()
	runs["loop"] = found(t, "ring", "termination", "-n", "3", "--initiators", "2", "--crashes", "1", "--without", "visited-list")
	runs["no steps"] = found(t, "bully", "highest-wins", "-n", "2", "--crashes", "0", "--initiators", "none")
	runs["restart"] = restartRun(t)
	runs["partition"] = found(t, "bully", "highest-wins", "--ring", "7,3", "--crashes", "0", "--partitions", "1")
	runs["cut"] = found(t, "bully", "agreement", "-n", "3", "--crashes", "0", "--cuts", "1")
	runs["loss"] = found(t, "bully", "agreement", "-n", "2", "--crashes", "0", "--losses", "1")
	runs["system"] = found(t, "counter", "two")
	return runs
}

func TestThePageInABrowser(t *testing.T) {
	tab := browsertest.New(t)
	trace := restartRun(t)
	tab.Open("trace.html", trace.HTML())
	assert.Equal(t, "step 4 of 4", tab.Text(".count"), "it opens at the failure")
	assert.Equal(t, trace.Conclusion, tab.Text(".conclusion"))
	assert.Equal(t, 2, browsertest.Eval[int](tab, `document.querySelectorAll(".cluster .node.leader").length`))
	assert.Contains(t, tab.Text(".flights"), "P2 → P1 Victory")
	tab.Screenshots("page")

	tab.Press(kb.ArrowLeft)
	assert.Equal(t, trace.Steps[2].Headline(), tab.Text(".headline"))
	assert.Empty(t, tab.Text(".conclusion"))
	tab.Press(kb.Home + kb.ArrowLeft)
	assert.Equal(t, "step 0 of 4", tab.Text(".count"))
	tab.Click(".tabs button", "State")
	assert.Equal(t, "statusasleepasleepasleep", tab.Text(".tables tbody tr"))
	tab.Click(".slider", "")
	assert.Equal(t, "step 2 of 4", tab.Text(".count"))
	tab.Press(kb.ArrowRight)
	assert.Equal(t, "step 3 of 4", tab.Text(".count"), "the slider does not take the key as well")
	tab.Click(".tabs button", "Story")
	tab.Click(".story b", trace.Steps[1].Headline())
	assert.Equal(t, "step 2 of 4", tab.Text(".count"))
	tab.Click(".tabs button", "Diagram")
	tab.Click(".diagram .stripe", "")
	assert.Equal(t, "step 1 of 4", tab.Text(".count"))

	for scheme, paper := range map[string]string{"light": "rgb(255, 255, 255)", "dark": "rgb(15, 20, 27)"} {
		tab.Scheme(scheme)
		assert.Equal(t, paper, browsertest.Eval[string](tab, "getComputedStyle(document.body).backgroundColor"))
	}
	assert.Zero(t, browsertest.Eval[int](tab, `performance.getEntriesByType("resource").length`), "it loads nothing")
}

func TestEveryRunPlaysAndItsTextStaysText(t *testing.T) {
	tab := browsertest.New(t)
	runs := sampleRuns(t)
	runs["comment"] = tracetest.Overtaken("<!--<script></script><img src=x>")
	runs["variables"] = found(t, "twophase", twophase.System().Properties[len(twophase.System().Properties)-1].Name)
	for name, trace := range runs {
		tab.Open("trace.html", trace.HTML())
		assert.Equal(t, traces.Printable(trace.Title()), tab.Text(".name"), name)
		assert.Equal(t, traces.Printable(trace.Conclusion), tab.Text(".conclusion"), name)
		want := []string{"The first state"}
		for _, s := range trace.Steps {
			want = append(want, traces.Printable(s.Headline()))
		}
		assert.Equal(t, want, browsertest.Eval[[]string](tab, `Array.from({length: recount.players[0].last + 1}, (_, i) => {
			recount.players[0].show(i);
			return document.querySelector(".headline").textContent;
		})`), name)
		assert.Equal(t, 1, browsertest.Eval[int](tab, `document.querySelectorAll("script, img, br").length`), name)
		if !strings.HasPrefix(name, "awkward") {
			tab.Screenshots(name)
		}
	}
}

func TestPlayersOnOnePageAreIndependent(t *testing.T) {
	tab := browsertest.New(t)
	tab.Open("two.html", page.Page{Title: "Two", Body: restartRun(t).Player() + tracetest.Overtaken("Ping").Player()}.HTML())
	tab.Click(".player:last-of-type .name", "")
	tab.Press(kb.ArrowLeft + kb.ArrowLeft)
	assert.Equal(t, []int{4, 3}, browsertest.Eval[[]int](tab, "recount.players.map(p => p.step)"))
}

func TestAThousandStepsOpen(t *testing.T) {
	tab := browsertest.New(t)
	tab.Open("long.html", tracetest.Relay(1000).HTML())
	t.Logf("painted after %.0f ms", browsertest.Eval[float64](tab, "new Promise(done => requestAnimationFrame(() => setTimeout(() => done(performance.now()))))"))
	assert.Equal(t, "step 1000 of 1000", tab.Text(".count"))

	tab.Click(".slider", "")
	assert.True(t, browsertest.Eval[bool](tab, `(() => {
		const [row, view] = [".cursor", ".scroller"].map(s => document.querySelector(s).getBoundingClientRect());
		return view.top < row.top && row.bottom < view.bottom;
	})()`), "the diagram scrolls to the step")
	tab.Screenshots("long")
}

func TestAMessageTravelsWithWhatItCarries(t *testing.T) {
	tab := browsertest.New(t)
	trace := walked(t, "ring", model.Scenario{Ring: []model.ID{3, 5, 6, 0, 1, 4}, Down: []model.ID{6}, Initiators: []model.ID{3}}, 4)
	tab.Open("ring.html", trace.HTML())
	tab.Press(kb.Home + kb.ArrowRight + kb.ArrowRight)
	assert.Equal(t, "P5 → P0 Election(List=[P3 P5])", tab.Text(".flights"))

	// Each animation is held at its start or its end, to find the node that is then nearest to its card.
	assert.Equal(t, []string{"P5 → P0 Election(List=[P3 P5]) ends at P0", "P0 → P1 Election(List=[P3 P5 P0]) starts at P0"}, browsertest.Eval[[]string](tab, `(() => {
		recount.players[0].show(3);
		const middle = (e, r = e.getBoundingClientRect()) => [r.x + r.width / 2, r.y + r.height / 2];
		return [[".leaving li", "ends", 1], [".flights li", "starts", 0]].map(([selector, verb, share]) => {
			const card = document.querySelector(selector), [animation] = card.getAnimations();
			animation.pause();
			animation.currentTime = share * animation.effect.getComputedTiming().endTime;
			const off = (node) => Math.hypot(...middle(node).map((at, i) => at - middle(card)[i]));
			return card.textContent + " " + verb + " at " + [...document.querySelectorAll(".cluster .node b")].sort((a, b) => off(a) - off(b))[0].textContent;
		});
	})()`))
	assert.Equal(t, "P0", tab.Text(".flights mark"), "what the node added is marked")

	tab.Prefer("prefers-reduced-motion", "reduce")
	assert.Zero(t, browsertest.Eval[int](tab, "recount.players[0].show(4), document.getAnimations().length"))
	assert.Equal(t, "P1 → P4 Election(List=[P3 P5 P0 P1])", tab.Text(".flights"))
}
