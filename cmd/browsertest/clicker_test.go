package browsertest_test

import (
	"slices"
	"testing"

	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/recount/recount/cmd/browsertest"
)

// A showing is one step of one run, seen wholly in the window.
type showing struct{ Run, Step int }

// watchShowings makes a lesson's page list each step that it shows, and which parts of the page have been in view.
// The clicks come from within the page, since there are hundreds.
const watchShowings = `
	const runs = [...document.querySelectorAll("[data-inline], [data-reel]")], reels = JSON.parse(document.getElementById("reels").textContent);
	const whole = (e, r = e.getBoundingClientRect()) => r.top >= (e.closest("dialog") ? 0 : document.querySelector("nav").offsetHeight - 1) && r.bottom <= innerHeight + 1;
	window.every = runs.flatMap((e, run) => reels[e.dataset.reel ?? e.dataset.inline].frames.map((_, step) => ({run, step})).slice(e.dataset.inline ? 1 : 0));
	window.showings = [];
	window.unseen = new Set([...document.querySelectorAll("main :is(h1, h2, h3, p, li, tr, dd):not(.player *)")].filter(e => e.checkVisibility()));
	let chosen;
	document.addEventListener("step", ({target, detail}) => whole(target) && showings.push({run: runs.indexOf(target.dataset.inline ? target : chosen), step: detail}));
	window.click = (key, times) => {
		for (let i = 0; i < times; i++) {
			for (const e of unseen) if (whole(e)) unseen.delete(e);
			if (!stage.open) chosen = document.activeElement;
			document.activeElement.dispatchEvent(new KeyboardEvent("keydown", {key, bubbles: true, cancelable: true}));
		}
		return true;
	};
	true`

func TestAClickerAloneGoesThroughALesson(t *testing.T) {
	tab := browsertest.New(t)
	page, _ := written(t, "--html", "lesson.html", "explain", "bully", "-n", "2")
	for _, screen := range browsertest.Screens() {
		tab.Use(screen)
		tab.Open("lesson.html", page)
		browsertest.Eval[bool](tab, watchShowings)
		every := browsertest.Eval[[]showing](tab, "every")
		require.Greater(t, every[len(every)-1].Run, 5)

		browsertest.Eval[bool](tab, `click("PageDown", 2 * every.length + 60)`)
		assert.Equal(t, every, browsertest.Eval[[]showing](tab, "showings"), "at %v it shows each step of each run once, in order", screen)
		assert.Empty(t, browsertest.Eval[[]string](tab, "[...unseen].map(e => e.textContent)"), "at %v it skips no text", screen)
		assert.False(t, browsertest.Eval[bool](tab, "stage.open"))

		browsertest.Eval[bool](tab, `click("PageUp", every.length + 60)`)
		assert.Zero(t, browsertest.Eval[float64](tab, "scrollY"), "it goes all the way back")
		assert.False(t, slices.ContainsFunc(browsertest.Eval[[]showing](tab, "showings.slice(every.length)"), func(s showing) bool { return s.Run > 0 }), "and opens no run on the way")
	}
}

func TestAClickerStepsThroughAPlayerThatIsTallerThanTheWindow(t *testing.T) {
	tab, lesson := projected(t, "bully")
	tab.Use(browsertest.Screen{Width: 640, Height: 360})
	for range 30 {
		if browsertest.Eval[bool](tab, "stage.open") {
			break
		}
		tab.Press(kb.PageDown)
	}
	assert.Equal(t, lesson.NormalRun.Conclusion, tab.Text("#normal .conclusion"))
}

func TestEveryClickersKeysWorkAndBackClosesARun(t *testing.T) {
	tab, _ := projected(t, "bully")
	const closed = "!stage.open && !history.state"
	tab.Click(".grid .play", "")
	first := tab.Text("#notes h2")
	for _, keys := range [][2]string{{kb.PageDown, kb.PageUp}, {kb.ArrowRight, kb.ArrowLeft}, {kb.ArrowDown, kb.ArrowUp}, {" ", kb.PageUp}} {
		on, back := keys[0], keys[1]
		tab.Press(on)
		assert.Contains(t, tab.Text("#stage .count"), "step 1 of")
		tab.Press(back + back)
		tab.Wait(closed)
		tab.Press(back + on)
		assert.Equal(t, first, tab.Text("#stage[open] h2"), "back chooses the run again, and on plays it")
		assert.Contains(t, tab.Text("#stage .count"), "step 0 of")
	}

	browsertest.Eval[bool](tab, "history.back(), true")
	tab.Wait(closed)
	tab.Press(kb.PageDown + kb.PageDown)
	assert.NotEqual(t, first, tab.Text("#stage[open] h2"), "a run that was closed is passed over")
	tab.Press(kb.End + " ")
	tab.Wait(closed)
}
