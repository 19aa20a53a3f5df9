package model_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/recount/recount/model"
	"github.com/recount/recount/model/rules"
)

// chatty nodes start by sending to all their peers.
func chatty() protocol {
	return starting(func(n *node) {
		for _, id := range n.Peers() {
			n.Send(id, "a")
		}
	})
}

func TestNothingObligesAFault(t *testing.T) {
	w := begin(t, initially(func(n *node) { n.Watch(1) }), model.Scenario{N: 2, Crashes: 1, FalseSuspicions: 1, Partitions: 1, Cuts: 1})
	w.offers("crash P0", "crash P1", "false-suspicion P0 P1", "partition [P0]", "cut P0 P1")
	assert.True(t, w.atRest())
	for _, s := range w.steps() {
		assert.True(t, s.Step.IsFault())
		assert.Equal(t, 1, w.program.Spent(s.Next[rules.World]))
	}
}

func TestCrashErasesAllButTheDiskAndWhatWasSent(t *testing.T) {
	w := begin(t, starting(func(n *node) {
		n.State = state{Count: 1, Term: 2}
		n.Persist()
		n.SetLeader(1)
		n.Arm(quiet)
		n.Watch(1)
		n.Send(0, "a")
		n.Send(1, "a")
	}), model.Scenario{N: 2, Crashes: 1}).take("start P0", "start P1", "crash P0")
	w.shows(shown{
		"P0 status": "down", "P0 leader": "none", "P0 Count": "0", "P0 Term": "0", "P0 timers": "", "P0 watching": "",
		"P0 disk.Term": "2", "P0→P0": "", "P1→P0": "", "P0→P1": "a",
	})
	w.offers("deliver P1 P0 a", "deliver P1 P1 a")
}

func TestAnyNumberOfCrashes(t *testing.T) {
	w := begin(t, sending(), model.Scenario{N: 2, Crashes: model.AnyNumber, Recoveries: 1})
	w.take("crash P0", "crash P1", "recover P0", "crash P0").offers()
}

func TestRecoveryReadsTheDiskAndStarts(t *testing.T) {
	p := starting(func(n *node) {
		n.State.Count++
		n.State.Term += 10
		n.Persist()
		n.State.Term++
	})
	w := begin(t, p, byP0(model.Scenario{N: 2, Down: ids{1}, Crashes: 1, Recoveries: 1})).take("start P0")
	w.shows(shown{"P0 Term": "11", "P0 disk.Term": "10"})
	w.take("recover P1").shows(shown{"P1 status": "up", "P1 Count": "1"})
	w = w.take("crash P0", "recover P0")
	w.shows(shown{"P0 Count": "1", "P0 Term": "21", "P0 disk.Term": "20"})
	w.offers()
}

func TestCrashPoints(t *testing.T) {
	p := starting(func(n *node) {
		n.Send(1, "a")
		n.State.Term = 1
		n.Persist()
		n.Send(2, "discarded")
		n.Send(1, "b")
	})
	w := begin(t, p, byP0(model.Scenario{N: 3, Down: ids{2}, Crashes: 1}))
	w.offersOf("start", "start P0", "start P0 crash@1", "start P0 crash@2", "start P0 crash@3")
	w.take("start P0 crash@1").shows(shown{"P0 status": "down", "P0→P1": "a", "P0 disk.Term": "0"})
	w.take("start P0 crash@3").shows(shown{"P0 status": "down", "P0→P1": "a", "P0 disk.Term": "1"})
	w.take("start P0 crash@1").offersOf("crash")
	w.take("crash P1").offers("start P0")
	step := w.step("start P0 crash@1")
	assert.True(t, step.Step.IsFault())
	assert.Empty(t, step.Serves)

	begin(t, sending("a"), byP0(model.Scenario{N: 2, Crashes: 1})).offersOf("start", "start P0")
}

func TestFaultStepsHaveCrashPointsToo(t *testing.T) {
	w := begin(t, sending("a", "b"), model.Scenario{N: 2, Down: ids{0}, Crashes: 1, Recoveries: 1})
	w.offersOf("recover", "recover P0", "recover P0 crash@1")
	w = w.take("recover P0 crash@1")
	w.shows(shown{"P0 status": "down", "P0→P1": "a"})
	assert.Equal(t, 2, w.program.Spent(w.state[rules.World]))
}

func TestClaimsKeepTheirOrderButAddNoCrashPoint(t *testing.T) {
	w := begin(t, starting(func(n *node) {
		n.Claim(1)
		n.Send(1, "a")
		n.Claim(2)
		n.Send(1, "b")
		n.Claim(3)
	}), byP0(model.Scenario{N: 2, Crashes: 1, Recoveries: 1}))
	w.offersOf("start", "start P0", "start P0 crash@1")
	w.take("start P0 crash@1").shows(shown{"claims": "term 1 by P0, term 2 by P0"})
	all := shown{"claims": "term 1 by P0, term 2 by P0, term 3 by P0"}
	w.take("start P0", "crash P0").shows(all)
	w.take("start P0", "crash P0", "recover P0").shows(all)
}

func TestLossAndDuplicate(t *testing.T) {
	w := begin(t, sending("a", "b"), byP0(model.Scenario{N: 2, Losses: 1, Duplicates: 1})).take("start P0")
	w.offers("deliver P1 P0 a", "lose P1 P0 a", "duplicate P1 P0 a")
	w.take("lose P1 P0 a").shows(shown{"P0→P1": "b", "P1 Count": "0"})
	w.take("duplicate P1 P0 a").shows(shown{"P0→P1": "a, b", "P1 Count": "1"})
	w.take("duplicate P1 P0 a", "lose P1 P0 a").offers("deliver P1 P0 b")
}

func TestDoubt(t *testing.T) {
	p := starting(func(n *node) {
		n.Send(n.Next(), "next")
		n.Send(2, "direct")
	})
	w := begin(t, p, byP0(model.Scenario{N: 4, Down: ids{1}, FalseSuspicions: 1, Crashes: 1}))
	w.offersOf("start", "start P0", "start P0 crash@1", "start P0 doubt P2", "start P0 doubt P2 crash@1")
	w.take("start P0").shows(shown{"P0→P2": "next, direct", "P0→P3": ""})
	w.take("start P0 doubt P2").shows(shown{"P0→P2": "direct", "P0→P3": "next"})
	assert.Equal(t, 2, w.program.Spent(w.take("start P0 doubt P2 crash@1").state[rules.World]))
	assert.Empty(t, w.step("start P0 doubt P2").Enables)
}

func TestDoubtIsOfOnePeerAtATimeAndSharesItsBudget(t *testing.T) {
	p := initially(func(n *node) { n.Watch(1) })
	p.PeerDown = func(n *node, _ model.ID) {
		for _, id := range n.IDs() {
			if n.Reaches(id) {
				n.State.Count++
			}
		}
	}
	begin(t, p, model.Scenario{N: 3, FalseSuspicions: 1}).offersOf("false-suspicion P0", "false-suspicion P0 P1")
	w := begin(t, p, model.Scenario{N: 3, FalseSuspicions: 2})
	w.offersOf("false-suspicion P0", "false-suspicion P0 P1", "false-suspicion P0 P1 doubt P1", "false-suspicion P0 P1 doubt P2")
	w.take("false-suspicion P0 P1").shows(shown{"P0 Count": "3", "P0 watching": ""})
	w = w.take("false-suspicion P0 P1 doubt P2")
	w.shows(shown{"P0 Count": "2"})
	w.offers()
}

func TestPartitionAndHeal(t *testing.T) {
	begin(t, chatty(), model.Scenario{N: 3, Down: ids{2}, Partitions: 1}).
		offersOf("partition", "partition [P0]", "partition [P0 P1]", "partition [P0 P2]")

	w := begin(t, chatty(), model.Scenario{N: 3, Partitions: 2}).take("start P0", "start P2", "partition [P0 P1]", "start P1")
	w.shows(shown{"partition": "P0 P1 | P2"})
	w.offers("deliver P1 P0 a", "deliver P0 P1 a", "heal")
	w = w.take("deliver P1 P0 a", "deliver P0 P1 a")
	assert.False(t, w.atRest(), "a partition has to heal")
	w = w.take("heal")
	assert.True(t, w.atRest())
	w.take("partition [P0]", "heal").offers()
}

func TestCutIsBothWaysAndForGood(t *testing.T) {
	w := begin(t, chatty(), model.Scenario{N: 3, Cuts: 2, Partitions: 1})
	w.offersOf("cut", "cut P0 P1", "cut P0 P2", "cut P1 P2")
	w.take("start P0", "start P1", "cut P0 P1").offersOf("deliver", "deliver P2 P0 a", "deliver P2 P1 a")
	w = w.take("cut P0 P1", "partition [P0]", "heal", "start P1")
	w.offersOf("deliver", "deliver P2 P1 a")
	w.offersOf("cut", "cut P0 P2", "cut P1 P2")
}

func TestAWatchMissesAShortOutageButAMonitorDoesNot(t *testing.T) {
	s := model.Scenario{N: 2, Crashes: 1, Recoveries: 1, Partitions: 1}
	for _, outage := range [][2]string{{"crash P1", "recover P1"}, {"partition [P0]", "heal"}} {
		w := begin(t, initially(func(n *node) { n.Watch(1) }), s)
		w.offersOf("detect")
		w.take(outage[0]).offersOf("detect", "detect P0 P1")
		w.take(outage[0], "detect P0 P1").shows(shown{"P0 watching": "", "P0 Count": "1"})
		w.take(outage[:]...).offersOf("detect")

		w = begin(t, initially(func(n *node) { n.Monitor(1) }), s)
		w.offersOf("detect")
		w.take(outage[:]...).offersOf("detect", "detect P0 P1")
		w.take(outage[:]...).take("detect P0 P1").offersOf("detect")
	}
}

func TestMonitoringAgainOrUnwatchingClearsTheLatch(t *testing.T) {
	for watching, again := range map[string]func(*node, model.ID){"P1": (*node).Monitor, "": (*node).Unwatch, "P1 (lost)": (*node).Watch} {
		p := starting(func(n *node) { again(n, 1) })
		p.Init = func(n *node) { n.Monitor(1) }
		w := begin(t, p, model.Scenario{N: 2, Down: ids{1}, Recoveries: 1}).take("recover P1")
		w.shows(shown{"P0 watching": "P1 (lost)"})
		w.take("start P0").shows(shown{"P0 watching": watching})
	}
}
