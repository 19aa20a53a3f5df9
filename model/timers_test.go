package model_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/recount/recount/model"
)

func TestReplyTimerWaitsForTheRoundTrip(t *testing.T) {
	p := starting(func(n *node) {
		n.Arm(reply)
		n.Request(1, "ask")
		n.Send(1, "chat")
	})
	p.Receive = func(n *node, from model.ID, m string) {
		if m == "ask" {
			n.Reply(from, "answer")
		}
	}
	w := begin(t, p, byP0(model.Scenario{N: 2, Losses: 1})).take("start P0")
	w.offersOf("timeout")
	w.take("lose P1 P0 ask").offersOf("timeout", "timeout P0 reply")
	w = w.take("deliver P1 P0 ask")
	w.offersOf("timeout")
	w = w.take("deliver P0 P1 answer")
	w.offersOf("timeout", "timeout P0 reply")
	w.take("timeout P0 reply").shows(shown{"P0 timers": "", "P0 Count": "1", "P0→P1": "chat"})

	begin(t, p, model.Scenario{N: 2, Down: ids{1}}).take("start P0").offers("timeout P0 reply")
}

func TestReplyTimerIgnoresOthersRoundTrips(t *testing.T) {
	p := starting(func(n *node) {
		n.Request(1, "ask")
		n.Reply(1, "answer")
	})
	p.Init = func(n *node) { n.Arm(reply) }
	w := begin(t, p, byP0(model.Scenario{N: 3})).take("start P0")
	w.offersOf("timeout", "timeout P2 reply")

	p.Start = func(n *node) { n.Request(1, "ask") }
	begin(t, p, byP0(model.Scenario{N: 2})).take("start P0").offersOf("timeout", "timeout P1 reply")
}

func TestQuietAndStaggeredTimersWaitForQuiet(t *testing.T) {
	for _, timer := range []model.Timer{quiet, staggered} {
		for noise, start := range map[string]func(*node){
			"deliver P1 P0 a":  func(n *node) { n.Send(1, "a") },
			"detect P0 P2":     func(n *node) { n.Watch(2) },
			"timeout P0 reply": func(n *node) { n.Arm(reply) },
		} {
			p := starting(start)
			p.Init = func(n *node) {
				if n.ID() == 1 {
					n.Arm(timer)
				}
			}
			w := begin(t, p, byP0(model.Scenario{N: 3, Down: ids{2}}))
			for _, only := range []string{"start P0", noise, "timeout P1 " + timer.Name} {
				w.offers(only)
				w = w.take(only)
			}
			assert.True(t, w.atRest())
		}
	}
}

func TestFreeTimerIsAlwaysDueAndLeavesTheClusterQuiet(t *testing.T) {
	p := sending()
	p.Init = func(n *node) { n.Arm(free); n.Arm(quiet) }
	w := begin(t, p, model.Scenario{N: 1})
	w.offers("start P0", "timeout P0 free")
	w = w.take("start P0")
	w.offers("timeout P0 free", "timeout P0 quiet")
	w.take("timeout P0 free").shows(shown{"P0 timers": "quiet"})
}

func TestQuietTimersBecomeOverdueButStaggeredOnesDoNot(t *testing.T) {
	p := initially(func(n *node) { n.Arm(quiet); n.Arm(staggered) })
	p.Timeout = func(n *node, _ model.Timer) { n.Send(1, "a") }
	w := begin(t, p, model.Scenario{N: 2})
	w.take("timeout P0 staggered").shows(shown{"P0 timers": "quiet (overdue)", "P1 timers": "quiet (overdue), staggered"})

	w = w.take("timeout P0 quiet")
	w.offers("deliver P1 P0 a", "timeout P1 quiet")
	w = w.take("deliver P1 P0 a")
	w.offers("timeout P1 quiet")
	w.take("timeout P1 quiet", "deliver P1 P1 a").offers("timeout P0 staggered", "timeout P1 staggered")
}

func TestArmingOrStoppingEndsOverdue(t *testing.T) {
	for timers, touch := range map[string]func(*node, model.Timer){"quiet": (*node).Arm, "": (*node).Stop} {
		p := initially(func(n *node) { n.Arm(quiet) })
		p.Timeout = func(n *node, _ model.Timer) { n.Arm(quiet); n.Send(1, "a") }
		p.Receive = func(n *node, _ model.ID, _ string) { touch(n, quiet) }
		w := begin(t, p, model.Scenario{N: 2}).take("timeout P0 quiet")
		w.shows(shown{"P0 timers": "quiet", "P1 timers": "quiet (overdue)"})
		w.take("timeout P1 quiet").shows(shown{"P0 timers": "quiet"}) // an overdue timeout makes no other overdue
		w.take("deliver P1 P0 a").shows(shown{"P1 timers": timers})
	}
}

func TestEarlyTimeoutIsForTimersThatAreNotDue(t *testing.T) {
	p := sending()
	p.Init = func(n *node) { n.Arm(quiet); n.Arm(free) }
	w := begin(t, p, byP0(model.Scenario{N: 2, EarlyTimeouts: 1}))
	w.offersOf("early", "early-timeout P0 quiet", "early-timeout P1 quiet")
	w.take("start P0").offersOf("early")
	w = w.take("early-timeout P1 quiet")
	w.shows(shown{"P0 timers": "quiet, free", "P1 timers": "free", "P1 Count": "1"})
	w.offersOf("early")
}
