package lesson_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/recount/recount/explore"
	"github.com/recount/recount/explore/lesson"
	"github.com/recount/recount/invariants"
	"github.com/recount/recount/model"
	"github.com/recount/recount/traces"
)

// herald has P1 announce itself once, and once more for each of two rules. A third rule only keeps a lemma true.
func herald() model.Model {
	type node = model.Node[bool, string]
	second, third, neat := model.Rule{Name: "second"}, model.Rule{Name: "third"}, model.Rule{Name: "neat"}
	return model.Protocol[bool, string]{
		Name: "herald",
		Start: func(n *node) {
			n.State = !n.On(neat)
			if n.ID() == 0 {
				return
			}
			n.SetLeader(1)
			for _, sends := range []bool{true, n.On(second), n.On(third)} {
				if sends {
					n.Send(0, "Hear")
				}
			}
		},
		Receive:    func(n *node, from model.ID, _ string) { n.SetLeader(from) },
		Rules:      []model.Rule{second, third, neat},
		Properties: []model.Property{invariants.EventualSingleLeader()},
		Lemmas:     []model.Property{invariants.Always("is-neat", func(c model.Cluster[bool, string]) bool { return !c.IsUp(1) || !c.State(1) })},
	}
}

func TestRulesThatCoverForEachOtherAreShownUnderHarderFaults(t *testing.T) {
	l := lessonIn(t, herald(), model.Scenario{N: 2})
	for _, r := range l.Rules[:2] {
		require.Len(t, r.Breaks, 1)
		assert.Equal(t, "That changes no verdict in the table, but breaks eventual-single-leader under 2 losses.", r.Findings()[0])
		replayed, err := explore.Replay(t.Context(), herald(), r.Breaks[0].Trace, explore.Options{})
		require.NoError(t, err)
		assert.Equal(t, explore.StillViolates, replayed.Fate)
	}
	require.Len(t, l.Partners, 1)
	verdicts := map[string][]explore.Verdict{}
	for _, row := range l.Partners[0].Rows {
		for _, r := range row.Results {
			verdicts[row.Fault] = append(verdicts[row.Fault], r.Verdict)
		}
	}
	assert.Equal(t, map[string][]explore.Verdict{
		"1 loss":   {explore.Holds, explore.Holds, explore.Holds, explore.Violated},
		"2 losses": {explore.Holds, explore.Violated, explore.Violated, explore.Violated},
	}, verdicts)
	assert.Contains(t, l.Text(traces.Style{}), "== Why it needs both second and third ==")
	assert.Contains(t, l.HTML(), "How eventual-single-leader fails with neither, under 1 loss")

	neat := l.Rules[2]
	assert.Empty(t, neat.Breaks)
	require.NotNil(t, neat.Weakens)
	assert.Equal(t, "is-neat", neat.Weakens.Trace.Property)
}

func TestALessonIsTheSameWithAnyNumberOfWorkers(t *testing.T) {
	var documents []string
	for _, workers := range []int{1, 4} {
		l, err := lesson.Explain(t.Context(), herald(), explore.Options{Scenario: model.Scenario{N: 2}, Workers: workers})
		require.NoError(t, err)
		document, err := json.Marshal(l)
		require.NoError(t, err)
		documents = append(documents, string(document))
	}
	assert.Equal(t, documents[0], documents[1])
}
