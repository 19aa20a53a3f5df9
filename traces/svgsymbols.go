package traces

import (
	"fmt"

	"github.com/recount/recount/traces/draw"
)

// A symbol is something that the diagram draws, and its legend explains.
type symbol string

const (
	// Stretches of a lifeline. The first three are classes of role.
	symbolLeader    symbol = "leader"
	symbolAsleep    symbol = "asleep"
	symbolDown      symbol = "down"
	symbolArmed     symbol = "timer armed"
	symbolPaused    symbol = "paused"
	symbolPartition symbol = "one side of a partition"
	symbolSigns     symbol = "leads; a name is whom it follows"

	// Steps.
	symbolStep      symbol = "step"
	symbolTimeout   symbol = "timeout"
	symbolSuspicion symbol = "takes a peer for down"
	symbolCrash     symbol = "crash"
	symbolRecovery  symbol = "recovery"
	symbolCut       symbol = "link cut"
	symbolOneWayCut symbol = "link cut, that way only"
	symbolPause     symbol = "pause"
	symbolResume    symbol = "resumes"

	// The fates of a message.
	symbolDelivered symbol = "delivered"
	symbolDuplicate symbol = "duplicate"
	symbolInFlight  symbol = "still in flight"
	symbolLost      symbol = "lost"
	symbolDropped   symbol = "never delivered"
	symbolDiscarded symbol = "discarded: out of reach"
)

// draw draws the symbol about a point.
func (s symbol) draw(c *draw.Canvas, at draw.Point) {
	switch s {
	case symbolLeader, symbolAsleep, symbolDown:
		c.Line("life "+string(s), at.Plus(0, -9), at.Plus(0, 9))
	case symbolArmed:
		c.Line("armed", at.Plus(0, -9), at.Plus(0, 9))
	case symbolPartition:
		c.Box("apart", at.Plus(-10, -8), 20, 16, 4)
	case symbolSigns:
		c.Pill("leader", at, leaderSign)
	case symbolPaused:
		c.Box("frozen", at.Plus(-7, -9), 14, 18, 4)
	case symbolPause:
		c.Circle("fault", at, 9)
		c.Path("stroke thick blank", fmt.Sprintf("M%vv8m5 0v-8", at.Plus(-2.5, -4)))
	case symbolResume:
		c.Circle("good", at, 9)
		c.Path("blank", fmt.Sprintf("M%vv10l8 -5z", at.Plus(-3, -5)))
	case symbolOneWayCut:
		c.Line("stroke bad", at.Plus(-15, 0), at.Plus(10, 0))
		c.Tip("bad", at, at.Plus(15, 0))
		symbolCut.draw(c, at.Plus(-4, 0))
	case symbolStep:
		c.Circle("plain", at, 5)
	case symbolTimeout:
		c.Circle("hollow timer", at, 8)
		c.Path("stroke timer", fmt.Sprintf("M%vv5h4", at.Plus(0, -5)))
	case symbolSuspicion:
		c.Circle("hollow fault", at, 8)
		c.Text("small middle bold fault", at.Plus(0, 4), "?")
	case symbolCrash:
		c.Circle("bad", at, 9)
		c.Cross("stroke thick blank", at, 3.5)
	case symbolRecovery:
		c.Circle("good", at, 9)
		c.Path("stroke thick blank", fmt.Sprintf("M%vv-9m-4 4l4 -4l4 4", at.Plus(0, 4.5)))
	case symbolCut:
		c.Circle("blank", at, 7)
		c.Path("stroke thick bad", fmt.Sprintf("M%vl-5 16m11 -16l-5 16", at.Plus(0, -8)))
	default:
		s.arrow(c, at.Plus(-14, 0), at.Plus(10, 0))
	}
}

// colour returns the class that colours a message of this fate.
func (s symbol) colour() string {
	switch s {
	case symbolDropped:
		return "bad"
	case symbolDuplicate, symbolLost:
		return "fault"
	case symbolDiscarded:
		return "faint"
	}
	return "message"
}

func (s symbol) stroke() string {
	if s == symbolDelivered || s == symbolDuplicate {
		return "stroke " + s.colour()
	}
	return "stroke dashed " + s.colour()
}

func (s symbol) arrow(c *draw.Canvas, from, to draw.Point) {
	c.Line(s.stroke(), from, to.Toward(from, 4, 0))
	s.ending(c, from, to)
}

func (s symbol) ending(c *draw.Canvas, from, to draw.Point) {
	switch s {
	case symbolLost, symbolDropped:
		c.Cross("stroke thick "+s.colour(), to, 4)
	case symbolDiscarded:
		c.Circle("hollow faint", to, 4.5)
		c.Line("stroke faint", to.Plus(-3, 3), to.Plus(3, -3))
	case symbolInFlight:
		c.Tip("hollow message", from, to)
	default:
		c.Tip(s.colour(), from, to)
	}
}

// legend explains, below a height, the symbols that were drawn. It returns the height at which it ends.
func (d *diagram) legend(c *draw.Canvas, y float64) float64 {
	x := d.width
	const arrows = 7 // they come first, and are wider
	for i, s := range []symbol{
		symbolDelivered, symbolDuplicate, symbolInFlight, symbolLost, symbolDropped, symbolDiscarded, symbolOneWayCut,
		symbolLeader, symbolSigns, symbolAsleep, symbolDown, symbolPaused,
		symbolArmed, symbolTimeout, symbolSuspicion, symbolCrash, symbolRecovery, symbolPause, symbolResume, symbolPartition, symbolCut,
	} {
		if !d.shown[s] {
			continue
		}
		size := 18.0
		if i < arrows {
			size = 30
		}
		width := size + 20 + draw.Width(string(s), 11)
		if x+width > d.width {
			x, y = diagramMargin, y+24
		}
		s.draw(c, draw.At(x+size/2, y-8))
		c.Text("small faint", draw.At(x+size+5, y-4), string(s))
		x += width
	}
	return y + 4
}
