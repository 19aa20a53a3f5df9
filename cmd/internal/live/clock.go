package live

import (
	"fmt"
	"strings"

	"github.com/recount/recount/explore/simulate"
	"github.com/recount/recount/traces"
)

// A clock is the time at a position, and how far it can pass, in words.
type clock struct {
	Now   string `json:"now"`
	Waits []wait `json:"waits"`
}

// A wait lets time pass.
type wait struct {
	Until    traces.Time `json:"until"`
	Headline string      `json:"headline"`
	Detail   string      `json:"detail"`
}

// mostNamed is how many of the things that wait are named at once.
const mostNamed = 4

func clockOf(c *simulate.Clock) *clock {
	if c == nil {
		return nil
	}
	shown := &clock{Now: fmt.Sprintf("The time is %v.", c.Now), Waits: []wait{}}
	if len(c.Due) > 0 {
		shown.Now += traces.Printable(" It cannot pass while this is due: " + traces.Some(c.Due, mostNamed) + ".")
	}
	for _, m := range c.Moments {
		var facts []string
		if len(m.Possible) > 0 {
			facts = append(facts, "possible from then: "+traces.Some(m.Possible, mostNamed))
		}
		if len(m.Due) > 0 {
			facts = append(facts, "due by then: "+traces.Some(m.Due, mostNamed))
		}
		shown.Waits = append(shown.Waits, wait{
			Until: m.At, Headline: fmt.Sprintf("Let time pass until %v", m.At), Detail: traces.Printable(strings.Join(facts, "; ")),
		})
	}
	return shown
}
