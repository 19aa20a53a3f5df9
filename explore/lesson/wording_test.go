package lesson_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/recount/recount/explore"
	"github.com/recount/recount/explore/lesson"
	"github.com/recount/recount/invariants"
	"github.com/recount/recount/model"
	"github.com/recount/recount/traces"
)

func TestALessonOnUntoldFollowersAndAnUnboundedCost(t *testing.T) {
	type node = model.Node[struct{}, string]
	rally := model.Protocol[struct{}, string]{
		Name: "rally",
		Start: func(n *node) {
			n.SetLeader(n.ID())
			n.Send(n.Next(), "Ball")
		},
		Receive: func(n *node, from model.ID, m string) {
			if n.Random(2) == 0 {
				n.Send(from, m)
			}
		},
		Rules:      []model.Rule{{Name: "idle"}},
		Properties: []model.Property{invariants.EventualLeader()},
	}
	l, err := lesson.Explain(t.Context(), rally, explore.Options{Scenario: model.Scenario{N: 2, Initiators: []model.ID{0}}})
	require.NoError(t, err)
	text := l.Text(traces.Style{})
	assert.Contains(t, text, "After 2 messages, only some nodes name a leader, P0.")
	assert.Contains(t, text, "Under no fault a run still sends 1 or more messages.")
}
