package live

import (
	"bytes"
	"context"
	"encoding/json"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/recount/recount/explore"
	"github.com/recount/recount/explore/simulate"
	"github.com/recount/recount/invariants"
	"github.com/recount/recount/model"
	"github.com/recount/recount/model/catalogue/bully"
	"github.com/recount/recount/model/catalogue/ring"
	"github.com/recount/recount/traces"
)

func bullySession(t *testing.T, s model.Scenario, limit time.Duration) *Session {
	t.Helper()
	return sessionOf(t, bully.Protocol(), s, limit)
}

// sessionOf returns a session that looks for its challenges when it is first asked for them.
func sessionOf(t *testing.T, m model.Model, s model.Scenario, limit time.Duration) *Session {
	t.Helper()
	start, err := simulate.Begin(t.Context(), m, explore.Options{Scenario: s, Timeout: limit})
	require.NoError(t, err)
	return NewSession(start, sync.OnceValue(func() Challenges {
		known, _ := StartHunt(t.Context(), start).Wait() // it tells of any error itself
		return known
	}))
}

func called(ctx context.Context, h *Session, name string, r request) ([]byte, error) {
	body, _ := json.Marshal(r)
	return h.Call(ctx, name, bytes.NewReader(body))
}

func refusal(t *testing.T, h *Session, name string, r request) error {
	t.Helper()
	_, err := called(t.Context(), h, name, r)
	return err
}

func answer[T any](t *testing.T, h *Session, name string, r request) (result T) {
	t.Helper()
	data, err := called(t.Context(), h, name, r)
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(data, &result))
	return result
}

// now returns a request about the end of the session's run.
func now(t *testing.T, h *Session) request {
	t.Helper()
	at := atEnd(answer[run](t, h, "run", request{}))
	at.Route = answer[view](t, h, "look", at).Route
	return at
}

func play(t *testing.T, h *Session, headlines ...string) {
	t.Helper()
	for _, headline := range headlines {
		taken(t, h, now(t, h), headline)
	}
}

func atEnd(r run) request { return request{Revision: r.Revision, Step: len(r.Reel.Frames) - 1} }

func taken(t *testing.T, h *Session, at request, headline string) run {
	t.Helper()
	for _, g := range answer[view](t, h, "look", at).Groups {
		for _, c := range g.Choices {
			at.Move = c.Move
			if c.Headline == headline {
				return answer[run](t, h, "take", at)
			}
		}
	}
	require.FailNow(t, "no such move", headline)
	return run{}
}

func downloaded(t *testing.T, h *Session) *traces.Trace {
	t.Helper()
	trace, err := traces.Read(strings.NewReader(answer[string](t, h, "save", now(t, h))))
	require.NoError(t, err)
	return trace
}

func TestChooseSaveBranchAndUndo(t *testing.T) {
	h := bullySession(t, model.Scenario{N: 3, Crashes: 1, Recoveries: 1}, 0)
	r := answer[run](t, h, "run", request{})
	assert.False(t, r.CanUndo)
	for _, headline := range []string{"P1 starts", "P2 crashes", "P1's answer timer fires", "P2 recovers"} {
		r = taken(t, h, atEnd(r), headline)
	}
	assert.Equal(t, "violated", answer[view](t, h, "look", atEnd(r)).Properties[0].Words)
	replayed, err := explore.Replay(t.Context(), bully.Protocol(), downloaded(t, h), explore.Options{})
	require.NoError(t, err)
	assert.Equal(t, explore.StillViolates, replayed.Fate)

	r = taken(t, h, request{Revision: r.Revision, Step: 1}, "P0 starts")
	assert.Len(t, downloaded(t, h).Steps, 2)
	for want := 4; want >= 0; want-- {
		r = answer[run](t, h, "undo", atEnd(r))
		assert.Len(t, downloaded(t, h).Steps, want)
	}
	require.Error(t, refusal(t, h, "undo", atEnd(r)))
}

func TestCrashPointsAreFoldedIntoTheirStep(t *testing.T) {
	h := bullySession(t, model.Scenario{N: 4, Crashes: 1}, 0)
	groups := answer[view](t, h, "look", now(t, h)).Groups
	require.Len(t, groups, 2)
	assert.True(t, groups[1].Fault)
	require.Len(t, groups[0].Choices, 4)
	assert.Len(t, groups[0].Choices[0].Variants, 2, "P0 sends three messages")
}

func TestOutlook(t *testing.T) {
	h := bullySession(t, model.Scenario{N: 3, Crashes: 1, Recoveries: 1}, 0)
	play(t, h, "P1 starts")
	at := now(t, h)
	o := answer[outlook](t, h, "outlook", at)
	assert.Equal(t, bad, o.Tone)
	at.Route = *o.Properties[0].Load
	assert.True(t, answer[run](t, h, "load", at).Reel.Violated)
	assert.Equal(t, "P1 starts", downloaded(t, h).Steps[0].Headline())

	h = bullySession(t, model.Scenario{N: 2}, 0)
	assert.Equal(t, good, answer[outlook](t, h, "outlook", now(t, h)).Tone)
}

func TestALoadedLoopIsStillALoop(t *testing.T) {
	h := sessionOf(t, ring.Protocol(), model.Scenario{N: 3, Crashes: 1, Without: []string{"visited-list"}}, 0)
	at := now(t, h)
	before := answer[outlook](t, h, "outlook", at).Properties
	at.Route = *before[4].Load
	answer[run](t, h, "load", at)
	at = now(t, h)
	for i, f := range answer[view](t, h, "look", at).Properties {
		assert.Equal(t, before[i].Name, f.Name, "the properties keep their order")
	}
	assert.NotNil(t, downloaded(t, h).Loop)
	assert.Equal(t, "termination", downloaded(t, h).Property)
	assert.Equal(t, bad, answer[outlook](t, h, "outlook", at).Tone)
}

func TestAnOutlookCutShortIsNeverSafe(t *testing.T) {
	large := model.Scenario{N: 9}
	h := bullySession(t, large, time.Millisecond)
	assert.Equal(t, unsure, answer[outlook](t, h, "outlook", now(t, h)).Tone)

	h = bullySession(t, large, time.Hour)
	at := now(t, h)
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	text, _ := called(ctx, h, "outlook", at) // an error would do too
	assert.NotContains(t, string(text), `"answer":"No,`)

	p, err := h.start.Restart(t.Context())
	require.NoError(t, err)
	glance, err := outlookOf(ctx, p, true)
	require.NoError(t, err)
	assert.Equal(t, unsure, glance.Tone)
	assert.True(t, glance.More)
}

func TestBadCallsChangeNothing(t *testing.T) {
	h := bullySession(t, model.Scenario{N: 2}, 0)
	revision := now(t, h).Revision
	for _, r := range []request{{Move: -1}, {Move: 99}, {Step: -1}, {Step: 1}} {
		r.Revision = revision
		require.Error(t, refusal(t, h, "take", r), r)
	}
	for _, route := range []simulate.Route{{First: 1}, {Moves: []int{99}}, {Moves: []int{0}, Loop: new(1)}, {Times: []time.Duration{0}}} {
		require.Error(t, refusal(t, h, "load", request{Revision: revision, Route: route}), route)
	}
	assert.Equal(t, revision, now(t, h).Revision)
}

func TestAWindowActsOnlyOnTheRunInView(t *testing.T) {
	h := bullySession(t, model.Scenario{N: 3, Crashes: 1, Recoveries: 1}, 0)
	early := now(t, h)
	play(t, h, "P0 starts")
	mine := now(t, h)
	mine.Route = *answer[outlook](t, h, "outlook", mine).Properties[0].Load
	answer[outlook](t, h, "outlook", early) // another window asks about another step
	answer[run](t, h, "load", mine)
	assert.Equal(t, "P0 starts", downloaded(t, h).Steps[0].Headline())
	for _, name := range []string{"save", "link", "load", "take", "undo", "restart"} {
		require.ErrorIs(t, refusal(t, h, name, mine), ErrStale, name)
	}
}

// dice is wrong from one of its 100 first states.
func dice(wrong int) *model.System {
	s := &model.System{Name: "dice"}
	faces := []int{0, 1, 2, 3, 4, 5, 6, 7, 8, 9}
	x, y := model.NewVar(s, "x", faces...), model.NewVar(s, "y", faces...)
	thrown := model.NewVar(s, "thrown", false)
	s.Action("throw", func(m *model.Move) bool {
		thrown.Set(m, true)
		return true
	})
	s.Properties = []model.Property{invariants.Always("lucky", func(v model.View) bool { return !thrown.Get(v) || 10*x.Get(v)+y.Get(v) != wrong })}
	return s
}

func TestEveryFirstStateIsOffered(t *testing.T) {
	h := sessionOf(t, dice(73), model.Scenario{}, 0)
	r := answer[run](t, h, "run", request{})
	assert.True(t, answer[view](t, h, "look", atEnd(r)).OffersFirsts)
	require.ErrorContains(t, refusal(t, h, "save", atEnd(r)), "until a first state is chosen")
	assert.Equal(t, "Yes.", answer[outlook](t, h, "outlook", now(t, h)).Answer)

	offered := map[string]bool{}
	for skip := new(0); skip != nil; {
		page := answer[firsts](t, h, "firsts", request{Skip: *skip})
		for _, s := range page.States {
			offered[s.Text] = true
		}
		skip = page.Next
	}
	assert.Len(t, offered, 100)
	assert.Empty(t, answer[firsts](t, h, "firsts", request{Filter: "z=1"}).States)
	found := answer[firsts](t, h, "firsts", request{Filter: " Y = 3, x=7"}).States
	require.Equal(t, []simulate.FirstState{{Index: 73, Text: "x = 7, y = 3"}}, found)

	require.Error(t, refusal(t, h, "choose", request{Revision: r.Revision, First: 100}))
	r = answer[run](t, h, "choose", request{Revision: r.Revision, First: 0})
	assert.Equal(t, "No.", answer[outlook](t, h, "outlook", now(t, h)).Answer)
	assert.Contains(t, answer[view](t, h, "look", atEnd(r)).Note, `"throw" is enabled, but is not declared fair`)
	r = answer[run](t, h, "choose", request{Revision: r.Revision, First: 73})
	assert.True(t, taken(t, h, atEnd(r), "throw").Reel.Violated)

	h = sessionOf(t, dice(-1), model.Scenario{}, 0)
	assert.Equal(t, "No, from any first state.", answer[outlook](t, h, "outlook", now(t, h)).Answer)
}

func TestTheSmallerSideIsOffered(t *testing.T) {
	h := bullySession(t, model.Scenario{N: 3, Partitions: 1}, 0)
	taken(t, h, now(t, h), "a partition cuts off P2 from the rest")
	assert.Equal(t, []model.ID{2}, downloaded(t, h).Steps[0].Side)
}

func TestASideIsPickedInALargeCluster(t *testing.T) {
	h := bullySession(t, model.Scenario{N: 7, Partitions: 1, Cuts: 1}, 0)
	picked := map[int]int{} // nodes to pick from, by the number of choices
	for _, g := range answer[view](t, h, "look", now(t, h)).Groups {
		picked[len(g.Choices)] = len(g.Nodes)
	}
	assert.Equal(t, map[int]int{63: 7, 21: 0, 7: 0}, picked, "partitions, cuts and starts")
}
