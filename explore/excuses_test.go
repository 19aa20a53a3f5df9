package explore_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/recount/recount/invariants"
	"github.com/recount/recount/model"
)

func TestALoopSaysWhyItMayPassOverAStep(t *testing.T) {
	type node = model.Node[struct{}, string]
	alarm := model.Timer{Name: "alarm", Kind: model.FreeTimer}
	for excuse, renew := range map[string]func(*node){
		"": func(*node) {},
		` It is fair that "P0 notices that it has lost P1" never happens: on every round step 2 renews or ends that watch, so none is left waiting.`: func(n *node) { n.Watch(1) },
		` It is fair that "P0's alarm timer fires" never happens: on every round step 2 restarts or stops that timer, so it need never run out.`:     func(n *node) { n.Arm(alarm) },
	} {
		goOn := func(n *node) {
			renew(n)
			n.Send(n.ID(), "again")
		}
		p := model.Protocol[struct{}, string]{
			Name: "echo", Timers: []model.Timer{alarm}, Properties: []model.Property{invariants.Termination()},
			Start: goOn, Receive: func(n *node, _ model.ID, _ string) { goOn(n) },
			PeerDown: func(*node, model.ID) {}, Timeout: func(*node, model.Timer) {},
		}
		assert.Equal(t, "Step 2 can repeat for ever, and the loop is fair: it neglects no step that is owed a turn."+excuse,
			check(t, p, model.Scenario{N: 2, Down: []model.ID{1}}).Property("termination").Trace.Conclusion)
	}
}

func TestALoopSaysWhenAWeaklyFairActionIsNotEnabled(t *testing.T) {
	s := &model.System{Name: "door"}
	open, inside := model.NewVar(s, "open", true), model.NewVar(s, "inside", false)
	s.WeaklyFair(s.Action("swing", func(m *model.Move) bool {
		open.Set(m, !open.Get(m))
		return true
	}))
	s.WeaklyFair(s.Action("enter", func(m *model.Move) bool {
		inside.Set(m, true)
		return open.Get(m)
	}))
	s.Properties = []model.Property{invariants.EventuallyAlways("in", func(v model.View) bool { return inside.Get(v) })}
	assert.Contains(t, check(t, s, model.Scenario{}).Properties[0].Trace.Conclusion,
		`It is fair that "enter" never happens: it is only weakly fair, and on every round it is not enabled just before step 2.`)
}
