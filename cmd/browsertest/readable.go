package browsertest

import (
	_ "embed" // for the script
	"fmt"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
)

//go:embed readable.js
var readableScript string

// A Screen is a size of window, and the size of the smallest text that can be read in it. All are in CSS pixels.
type Screen struct{ Width, Height, LeastText int64 }

// Screens returns those that every page must suit: a small projector's and a phone's.
func Screens() []Screen { return []Screen{{1280, 720, 14}, {390, 720, 11}} }

func (s Screen) String() string { return fmt.Sprintf("%dx%d", s.Width, s.Height) }

// Use gives the tab a screen's size, and waits until the page has been laid out for it.
func (b *Tab) Use(s Screen) {
	b.t.Helper()
	b.Do(chromedp.EmulateViewport(s.Width, s.Height))
	Eval[bool](b, "new Promise(done => requestAnimationFrame(() => requestAnimationFrame(() => done(true))))")
}

// A Sight is what a player shows at one step, once all has stopped moving.
type Sight struct {
	// Conclusion is empty before the run has come to it.
	Conclusion string
	// Flights has each message that the cards name, as in "P0 → P1 Election".
	Flights []string
	// Faults says what cannot be read.
	Faults []string
}

// Look returns what the player that matches a selector shows now. It is a fault if, with no scrolling, any of its
// conclusion, its nodes or its messages in flight is out of view or covered, or if any text on the page is too small.
func (b *Tab) Look(s Screen, player string) Sight {
	b.t.Helper()
	return Eval[Sight](b, fmt.Sprintf("(%s)(document.querySelector(%q), %d)", readableScript, player, s.LeastText))
}

// AssertReadable fails the test if Look finds a fault.
func (b *Tab) AssertReadable(s Screen, player string) Sight {
	b.t.Helper()
	sight := b.Look(s, player)
	assert.Empty(b.t, sight.Faults, "at %v", s)
	return sight
}

// AssertReadableThroughout is AssertReadable at every step of the player's run, from its first state. It stays at the last.
func (b *Tab) AssertReadableThroughout(s Screen, player string) []Sight {
	b.t.Helper()
	sights := Eval[[]Sight](b, fmt.Sprintf(`((look, player, slider = player.querySelector(".slider")) => Array.from({length: +slider.max + 1}, (_, step) => {
		slider.value = step;
		slider.dispatchEvent(new Event("input"));
		return look(player, %d);
	}))(%s, document.querySelector(%q))`, s.LeastText, readableScript, player))
	for step, sight := range sights {
		if !assert.Empty(b.t, sight.Faults, "at %v, step %d", s, step) {
			break
		}
	}
	return sights
}
