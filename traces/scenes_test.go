package traces_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/recount/recount/model"
	"github.com/recount/recount/model/rules"
	"github.com/recount/recount/traces"
	"github.com/recount/recount/traces/page"
	"github.com/recount/recount/traces/tracetest"
)

func TestScenesFollowEachMessage(t *testing.T) {
	reel := tracetest.Overtaken("Ping").Reel()
	var flying [][]int
	var received []int
	for _, frame := range reel.Frames {
		var ids []int
		for _, i := range frame.Scene.Flights {
			ids = append(ids, reel.Cluster.Messages[i].ID)
		}
		flying = append(flying, ids)
		if at := frame.Scene.Received; at != nil {
			received = append(received, reel.Cluster.Messages[*at].ID)
		}
	}
	assert.Equal(t, [][]int{nil, {1, 2, 3, 4}, {1, 2, 3, 4}, {2, 3, 4}, {3, 4}, {4}}, flying)
	assert.Equal(t, []int{2, 1, 2}, received, "a duplicate is received, and a lost message is not")
}

func TestScenesShowServicesPausesAndCuts(t *testing.T) {
	reel := pausedLeader("store").Reel()
	assert.Equal(t, []page.Node{{Name: "P0"}, {Name: "P1"}, {Name: "store", Service: true}}, reel.Cluster.Nodes)
	before, after := reel.Frames[3].Scene, reel.Frames[4].Scene
	assert.Equal(t, page.Role{Class: "leader", Words: "leads, paused", Paused: true}, reel.Cluster.Roles[before.Roles[0]])
	assert.Equal(t, []page.Pair{{1, 2}}, before.Cut)
	assert.Equal(t, []page.Pair{{1, 2}, {2, 1}}, after.Cut)
	assert.Nil(t, after.Actor, "no node takes a cut")
}

func TestScenesNameNodesByTheirPlaceInTheRing(t *testing.T) {
	send := traces.Effect{Kind: rules.Send, To: traces.Optional(0), Message: &traces.Message{ID: 1}, Discarded: true}
	trace := &traces.Trace{Scenario: model.Scenario{Ring: []model.ID{7, 3, 0}}, Steps: []traces.Step{
		{Kind: rules.Partition, Side: []model.ID{0}},
		{Kind: rules.Start, Node: traces.Optional(3), Effects: []traces.Effect{send}},
		{Kind: rules.Heal},
	}}
	frames := trace.Reel().Frames
	assert.Equal(t, &page.Scene{Roles: []int{0, 0, 0}, Side: []int{2}, Actor: new(1), Sent: []int{1}, Discarded: []page.Pair{{1, 2}}}, frames[2].Scene)
	assert.Empty(t, frames[3].Scene.Side)
}
