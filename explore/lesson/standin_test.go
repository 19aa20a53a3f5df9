package lesson

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/recount/recount/explore"
	"github.com/recount/recount/explore/internal/options"
	"github.com/recount/recount/invariants"
	"github.com/recount/recount/model"
	"github.com/recount/recount/traces"
)

// In a cluster of more than three, this protocol counts for ever, so no check of it can finish.
func TestASmallerClusterStandsInButGivesNoPass(t *testing.T) {
	if testing.Short() {
		t.Skip("every check goes on to its limit")
	}
	type node = model.Node[int, string]
	modest, tick := model.Rule{Name: "modest"}, model.Timer{Name: "tick"}
	p := model.Protocol[int, string]{
		Name: "counter",
		Init: func(n *node) {
			if len(n.IDs()) > 3 {
				n.ArmFor(tick, time.Millisecond, time.Second)
			} else if !n.On(modest) {
				n.SetLeader(n.ID())
			}
		},
		Start: func(n *node) { n.SetLeader(n.ID()) },
		Timeout: func(n *node, _ model.Timer) {
			n.State++
			n.ArmFor(tick, time.Millisecond, time.Second)
		},
		Timers: []model.Timer{tick}, Rules: []model.Rule{modest}, Delay: "1ms",
		Properties: []model.Property{invariants.AtMostOneLeader()},
	}
	s := model.Scenario{Ring: []model.ID{3, 5, 6, 0, 1}, Down: []model.ID{6}, Initiators: []model.ID{3}}
	asked, err := options.Subject(p, explore.Options{Scenario: s})
	require.NoError(t, err)
	e := &explainer{checker: newChecker(asked, explore.Options{}), calm: asked.Scenario}
	l := &Lesson{Scenario: asked.Scenario}
	late, cancel := context.WithCancel(t.Context())
	cancel()
	require.NoError(t, e.trials(t.Context(), l))
	require.NoError(t, e.largeTrials(late, l))
	require.NoError(t, e.rules(t.Context(), l))

	cell := l.Trials[0].Cells[0]
	assert.Equal(t, explore.Incomplete, cell.Verdict)
	require.NotNil(t, cell.Smaller)
	assert.Equal(t, "3 nodes: holds", cell.Smaller.String())
	assert.Contains(t, l.HTML(), `<td class="incomplete">`)
	text := l.Text(traces.Style{})
	assert.Contains(t, text, "That breaks at-most-one-leader under no fault (3 nodes).")
	assert.Contains(t, text, "shrunk from 5 nodes to 3, and renumbered: P0 stands for P3, P1 stands for P5 and P2 stands for P6.")
}
