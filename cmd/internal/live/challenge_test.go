package live

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/recount/recount/explore/simulate"
	"github.com/recount/recount/invariants"
	"github.com/recount/recount/model"
	"github.com/recount/recount/model/rules"
)

func scores(t *testing.T, h *Session) scoreboard {
	t.Helper()
	return answer[scoreboard](t, h, "challenges", now(t, h))
}

func TestAChallengeIsPosedAndScored(t *testing.T) {
	h := bullySession(t, model.Scenario{N: 3, Crashes: 1, Recoveries: 1}, 0)
	board := scores(t, h)
	assert.Equal(t, "Make two nodes lead", board.Challenges[0].Goal)
	for _, c := range board.Challenges {
		assert.False(t, c.Done)
		assert.NotEqual(t, "termination", c.Property, "it holds")
	}

	play(t, h, "P0 starts", "P1 starts", "P2 crashes", "P1's answer timer fires", "P2 recovers", "P0 receives Victory from P2")
	assert.Equal(t, "Done, in 5 steps! The shortest run takes 4.", scores(t, h).Challenges[0].Words)

	at := now(t, h)
	at.Route = board.Challenges[0].Best
	answer[run](t, h, "load", at)
	assert.Contains(t, scores(t, h).Challenges[0].Words, "recount found it")
	assert.Equal(t, "at-most-one-leader", downloaded(t, h).Property)

	answer[run](t, h, "restart", now(t, h))
	assert.False(t, scores(t, h).Challenges[0].Done)
	play(t, h, "P1 starts", "P2 crashes", "P1's answer timer fires", "P2 recovers")
	assert.Equal(t, "Done, in 4 steps! No run is shorter.", scores(t, h).Challenges[0].Words)
}

func TestARunIsCalledShortestOnlyIfItIsKnownToBe(t *testing.T) {
	found := Record{Route: simulate.Route{Moves: make([]int, 5)}}
	for steps, want := range map[int]string{4: "beats the 5", 5: "may be a shorter run", 6: "may be a shorter run"} {
		c := challengeOf(simulate.Standing{Kind: rules.Always, Decided: true, Steps: steps}, found, 0)
		assert.Contains(t, c.Words, want)
		assert.NotContains(t, c.Words+c.BestName, "shortest")
	}
}

func TestAnyPropertyCanBeAChallenge(t *testing.T) {
	s := &model.System{Name: "lamp"}
	on := model.NewVar(s, "on", false)
	s.Action("switch", func(m *model.Move) bool {
		on.Set(m, !on.Get(m))
		return true
	})
	s.Properties = []model.Property{
		invariants.Sometimes("lit", func(v model.View) bool { return on.Get(v) }),
		invariants.Always("at-most-one-leader", func(v model.View) bool { return !on.Get(v) }),
	}
	h := sessionOf(t, s, model.Scenario{}, 0)
	play(t, h, "switch")
	board := scores(t, h)
	require.Len(t, board.Challenges, 2)
	for i, goal := range []string{"Break at-most-one-leader", "Reach lit"} {
		assert.Equal(t, goal, board.Challenges[i].Goal)
		assert.Equal(t, "Done, in 1 step! No run is shorter.", board.Challenges[i].Words)
	}
}

func TestAnUnfinishedHuntIsNeverSafe(t *testing.T) {
	assert.Contains(t, scores(t, bullySession(t, model.Scenario{N: 2}, 0)).Note, "no run of this scenario breaks")
	assert.Contains(t, scores(t, bullySession(t, model.Scenario{N: 9}, time.Millisecond)).Note, "there may be one")
}
