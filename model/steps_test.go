package model_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/recount/recount/model"
	"github.com/recount/recount/model/rules"
)

func TestFirstState(t *testing.T) {
	w := begin(t, sending(), model.Scenario{N: 4, Down: ids{3}, Initiators: ids{0, 1, 3}, Cut: []model.Link{{2, 0}}})
	w.shows(shown{"P0 status": "asleep", "P2 status": "up", "P3 status": "down", "P0 leader": "none", "cut": "P0-P2"})
	w.offers("start P0", "start P1")
	assert.False(t, w.atRest())
	assert.True(t, w.take("start P0", "start P1").atRest())
	assert.Zero(t, w.program.Spent(w.state[rules.World]))
}

func TestANodeThatAMessageReachesFirstNeverStarts(t *testing.T) {
	w := begin(t, sending("a"), model.Scenario{N: 2}).take("start P0")
	w.offers("start P1", "deliver P1 P0 a")
	w.take("deliver P1 P0 a").offers()
}

func TestChannelsAreQueuesUnlessReordered(t *testing.T) {
	w := begin(t, sending("b", "a", "b"), byP0(model.Scenario{N: 2})).take("start P0")
	w.offers("deliver P1 P0 b")
	w.take("deliver P1 P0 b").shows(shown{"P0→P1": "a, b", "P1 Count": "1"})

	w = begin(t, sending("b", "a", "b"), byP0(model.Scenario{N: 2, Reorder: true})).take("start P0")
	w.offers("deliver P1 P0 a", "deliver P1 P0 b")
	assert.NotEqual(t, w.step("deliver P1 P0 a").Enables, w.step("deliver P1 P0 b").Enables, "each message is owed fairness")
}

func TestSendsOutOfReachAreDiscarded(t *testing.T) {
	broadcast := starting(func(n *node) {
		for _, id := range n.IDs() {
			n.Send(id, "a")
		}
	})
	w := begin(t, broadcast, byP0(model.Scenario{N: 4, Down: ids{1}, Cut: []model.Link{{0, 2}}}))
	var discarded []bool
	for _, e := range w.step("start P0").Step.Effects {
		discarded = append(discarded, e.Discarded)
	}
	assert.Equal(t, []bool{false, true, true, false}, discarded)
	w.take("start P0").offers("deliver P0 P0 a", "deliver P3 P0 a")
}

func TestAMessageIsCopiedWhenSent(t *testing.T) {
	p := model.Protocol[state, []int]{
		Name: "test",
		Start: func(n *model.Node[state, []int]) {
			m := []int{1}
			n.Send(0, m)
			m[0] = 2
			n.Send(0, m)
		},
		Receive: func(*model.Node[state, []int], model.ID, []int) {},
	}
	begin(t, p, model.Scenario{N: 1}).take("start P0").shows(shown{"P0→P0": "message([1]), message([2])"})
}

func TestNodesKnowTheRing(t *testing.T) {
	var knows string
	p := starting(func(n *node) { knows = fmt.Sprint(n.IDs(), n.Peers(), n.Lower(), n.Higher(), n.Next()) })
	for next, down := range map[string]ids{"P0": nil, "P7": {0}, "P5": {0, 3, 7}} {
		begin(t, p, model.Scenario{Ring: ids{7, 3, 5, 0}, Down: down, Initiators: ids{5}}).take("start P5")
		assert.Equal(t, "[P0 P3 P5 P7] [P0 P3 P7] [P0 P3] [P7] "+next, knows)
	}
}

func TestInit(t *testing.T) {
	p := starting(func(n *node) { n.State.Count *= 10 })
	p.Init = func(n *node) {
		n.State.Count = 1 + int(n.ID())
		n.Arm(quiet)
		n.Watch(0)
	}
	w := begin(t, p, model.Scenario{N: 3, Down: ids{2}, Recoveries: 1})
	w.shows(shown{"P1 status": "asleep", "P1 Count": "2", "P1 timers": "quiet", "P1 watching": "P0", "P0 watching": "", "P2 Count": "0"})
	w.take("recover P2").shows(shown{"P2 status": "up", "P2 Count": "30", "P2 timers": "quiet"})

	p.Start = nil
	begin(t, p, model.Scenario{N: 1}).offers("timeout P0 quiet")
}

func TestEveryChoiceIsExplored(t *testing.T) {
	w := begin(t, starting(func(n *node) {
		if n.Choose(2) == 1 {
			n.State.Count = 1 + n.Choose(3)
		}
	}), model.Scenario{N: 1})
	w.offers("start P0 [0]", "start P0 [1 0]", "start P0 [1 1]", "start P0 [1 2]")
	w.take("start P0 [1 2]").shows(shown{"P0 Count": "3"})
	assert.Equal(t, w.step("start P0 [0]").Enables, w.step("start P0 [1 2]").Enables, "no choice is owed fairness")
}

func TestRulesAreSwitchedByTheScenario(t *testing.T) {
	on, off := model.Rule{Name: "on"}, model.Rule{Name: "off", Off: true}
	var got [2]bool
	p := starting(func(n *node) { got = [2]bool{n.On(on), n.On(off)} })
	p.Rules = []model.Rule{on, off}
	begin(t, p, model.Scenario{N: 1}).take("start P0")
	assert.Equal(t, [2]bool{true, false}, got)
	begin(t, p, model.Scenario{N: 1, With: []string{"off"}, Without: []string{"on"}}).take("start P0")
	assert.Equal(t, [2]bool{false, true}, got)
}

func TestACutStepIsEnabledButLeadsNowhere(t *testing.T) {
	type log struct{ Entries []int }
	growing := model.Protocol[log, string]{Name: "test", Start: func(n *model.Node[log, string]) { n.State.Entries = make([]int, 10_000) }}
	for _, test := range []struct {
		model model.Model
		cut   rules.Cut
		why   string
	}{
		{starting((*node).OutOfBounds), rules.OutOfBounds, "^$"},
		{sending("a", "b", "c"), rules.OverLimit, `^channel P0→P1 grew past --max-queue 2$`},
		{growing, rules.OverLimit, "^P0's state.Entries grew past the size limit"},
	} {
		w := begin(t, test.model, byP0(model.Scenario{N: 2, MaxQueue: 2}))
		step := w.step("start P0")
		assert.Equal(t, test.cut, step.Cut)
		assert.Regexp(t, test.why, step.Why)
		assert.Nil(t, step.Next)
		assert.False(t, w.atRest())
	}
	begin(t, sending("a", "b"), byP0(model.Scenario{N: 2, MaxQueue: 2})).take("start P0").shows(shown{"P0→P1": "a, b"})
}

func TestAnActionIsServedWithoutBeingTaken(t *testing.T) {
	for name, test := range map[string]struct {
		handler func(*node)
		served  string
	}{
		"nothing":     {func(*node) {}, ""},
		"arm":         {func(n *node) { n.Arm(free) }, "timeout P0 free"},
		"stop":        {func(n *node) { n.Stop(free) }, "timeout P0 free"},
		"stop all":    {(*node).StopAll, "timeout P0 free"},
		"watch":       {func(n *node) { n.Watch(1) }, "detect P0 P1"},
		"unwatch":     {func(n *node) { n.Unwatch(1) }, "detect P0 P1"},
		"unwatch all": {(*node).UnwatchAll, "detect P0 P1"},
	} {
		p := starting(test.handler)
		p.Init = func(n *node) { n.Arm(free); n.Watch(1) }
		w := begin(t, p, model.Scenario{N: 2, Down: ids{1}})
		for _, other := range []string{"timeout P0 free", "detect P0 P1"} {
			if serves, action := w.step("start P0").Serves, w.step(other).Enables[0]; other == test.served {
				assert.Contains(t, serves, action, name)
			} else {
				assert.NotContains(t, serves, action, name)
			}
		}
	}
}
