package live

import (
	"context"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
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

func bullyHandler(t *testing.T, s model.Scenario, limit time.Duration) http.Handler {
	t.Helper()
	return handlerOf(t, bully.Protocol(), s, limit)
}

func handlerOf(t *testing.T, m model.Model, s model.Scenario, limit time.Duration) http.Handler {
	t.Helper()
	start, err := simulate.Begin(t.Context(), m, explore.Options{Scenario: s, Timeout: limit})
	require.NoError(t, err)
	return New(start, func(ctx context.Context, trace *traces.Trace) (*simulate.Position, error) {
		return simulate.Resume(ctx, m, trace, explore.Options{Timeout: limit})
	})
}

// sent hands a request straight to the handler. Headers come as name and value.
func sent(ctx context.Context, h http.Handler, method, path, body string, headers ...string) *httptest.ResponseRecorder {
	r := httptest.NewRequestWithContext(ctx, method, path, strings.NewReader(body))
	r.Host = "127.0.0.1:8080"
	r.Header.Set("Content-Type", "application/json")
	for i := 0; i < len(headers); i += 2 {
		r.Header.Set(headers[i], headers[i+1])
		if headers[i] == "Host" {
			r.Host = headers[i+1]
		}
	}
	w := httptest.NewRecorder()
	h.ServeHTTP(w, r)
	return w
}

func posted(ctx context.Context, h http.Handler, path string, r request) *httptest.ResponseRecorder {
	body, _ := json.Marshal(r)
	return sent(ctx, h, http.MethodPost, path, string(body))
}

func answer[T any](t *testing.T, h http.Handler, path string, r request) (result T) {
	t.Helper()
	w := posted(t.Context(), h, path, r)
	require.Equal(t, http.StatusOK, w.Code, w.Body.String())
	require.NoError(t, json.Unmarshal(w.Body.Bytes(), &result))
	return result
}

func atEnd(r run) request { return request{Revision: r.Revision, Step: len(r.Reel.Frames) - 1} }

func taken(t *testing.T, h http.Handler, at request, headline string) run {
	t.Helper()
	for _, g := range answer[view](t, h, "/look", at).Groups {
		for _, c := range g.Choices {
			at.Move = c.Move
			if c.Headline == headline {
				return answer[run](t, h, "/take", at)
			}
		}
	}
	require.FailNow(t, "no such move", headline)
	return run{}
}

func downloaded(t *testing.T, h http.Handler) *traces.Trace {
	t.Helper()
	trace, err := traces.Read(sent(t.Context(), h, http.MethodGet, "/trace.json", "").Body)
	require.NoError(t, err)
	return trace
}

func TestChooseSaveBranchAndUndo(t *testing.T) {
	h := bullyHandler(t, model.Scenario{N: 3, Crashes: 1, Recoveries: 1}, 0)
	r := answer[run](t, h, "/run", request{})
	assert.False(t, r.CanUndo)
	for _, headline := range []string{"P1 starts", "P2 crashes", "P1's answer timer fires", "P2 recovers"} {
		r = taken(t, h, atEnd(r), headline)
	}
	assert.Equal(t, "violated", answer[view](t, h, "/look", atEnd(r)).Properties[0].Words)
	replayed, err := explore.Replay(t.Context(), bully.Protocol(), downloaded(t, h), explore.Options{})
	require.NoError(t, err)
	assert.Equal(t, explore.StillViolates, replayed.Fate)

	r = taken(t, h, request{Revision: r.Revision, Step: 1}, "P0 starts")
	assert.Len(t, downloaded(t, h).Steps, 2)
	for want := 4; want >= 0; want-- {
		r = answer[run](t, h, "/undo", atEnd(r))
		assert.Len(t, downloaded(t, h).Steps, want)
	}
	assert.Equal(t, http.StatusBadRequest, posted(t.Context(), h, "/undo", atEnd(r)).Code)
}

func TestCrashPointsAreFoldedIntoTheirStep(t *testing.T) {
	h := bullyHandler(t, model.Scenario{N: 4, Crashes: 1}, 0)
	groups := answer[view](t, h, "/look", atEnd(answer[run](t, h, "/run", request{}))).Groups
	require.Len(t, groups, 2)
	assert.True(t, groups[1].Fault)
	require.Len(t, groups[0].Choices, 4)
	assert.Len(t, groups[0].Choices[0].Variants, 2, "P0 sends three messages")
}

func TestOutlook(t *testing.T) {
	h := bullyHandler(t, model.Scenario{N: 3, Crashes: 1, Recoveries: 1}, 0)
	at := atEnd(taken(t, h, atEnd(answer[run](t, h, "/run", request{})), "P1 starts"))
	o := answer[outlook](t, h, "/outlook", at)
	assert.Equal(t, bad, o.Tone)
	at.Property = o.Properties[0].Load
	assert.True(t, answer[run](t, h, "/load", at).Reel.Violated)
	assert.Equal(t, "P1 starts", downloaded(t, h).Steps[0].Headline())

	h = bullyHandler(t, model.Scenario{N: 2}, 0)
	assert.Equal(t, good, answer[outlook](t, h, "/outlook", atEnd(answer[run](t, h, "/run", request{}))).Tone)
}

func TestALoadedLoopIsStillALoop(t *testing.T) {
	h := handlerOf(t, ring.Protocol(), model.Scenario{N: 3, Crashes: 1, Without: []string{"visited-list"}}, 0)
	at := atEnd(answer[run](t, h, "/run", request{}))
	answer[outlook](t, h, "/outlook", at)
	at.Property = "termination"
	at = atEnd(answer[run](t, h, "/load", at))
	assert.NotNil(t, downloaded(t, h).Loop)
	assert.Equal(t, "termination", downloaded(t, h).Property)
	assert.Equal(t, bad, answer[outlook](t, h, "/outlook", at).Tone)
}

func TestAnOutlookCutShortIsNeverSafe(t *testing.T) {
	large := model.Scenario{N: 9}
	h := bullyHandler(t, large, time.Millisecond)
	assert.Equal(t, unsure, answer[outlook](t, h, "/outlook", atEnd(answer[run](t, h, "/run", request{}))).Tone)

	h = bullyHandler(t, large, time.Hour)
	at := atEnd(answer[run](t, h, "/run", request{}))
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	assert.NotContains(t, posted(ctx, h, "/outlook", at).Body.String(), `"answer":"No,`)
}

func TestBadCallsChangeNothing(t *testing.T) {
	h := bullyHandler(t, model.Scenario{N: 2}, 0)
	revision := answer[run](t, h, "/run", request{}).Revision
	assert.Equal(t, http.StatusConflict, posted(t.Context(), h, "/take", request{Revision: revision - 1}).Code)
	for _, r := range []request{{Move: -1}, {Move: 99}, {Step: -1}, {Step: 1}} {
		r.Revision = revision
		assert.Equal(t, http.StatusBadRequest, posted(t.Context(), h, "/take", r).Code, r)
	}
	assert.Equal(t, http.StatusBadRequest, posted(t.Context(), h, "/load", request{Revision: revision, Property: "agreement"}).Code)
	assert.Equal(t, http.StatusBadRequest, sent(t.Context(), h, http.MethodPost, "/take", "{").Code)
	assert.Equal(t, http.StatusRequestEntityTooLarge, sent(t.Context(), h, http.MethodPost, "/take", strings.Repeat(" ", maxBody)+"{}").Code)
	assert.Equal(t, http.StatusMethodNotAllowed, sent(t.Context(), h, http.MethodGet, "/take", "").Code)
	assert.Equal(t, revision, answer[run](t, h, "/run", request{}).Revision)
}

func TestOtherSitesAreRefused(t *testing.T) {
	h := bullyHandler(t, model.Scenario{N: 2}, 0)
	for _, c := range []struct {
		method, path, header, value string
		want                        int
	}{
		{"GET", "/", "Host", "localhost:9", 200},
		{"GET", "/", "Host", "[::1]:9", 200},
		{"GET", "/", "Host", "rebound.example:8080", 403},
		{"GET", "/trace.json", "Host", "localhost.example", 403},
		{"GET", "/", "Sec-Fetch-Site", "cross-site", 200},
		{"GET", "/trace.json", "Sec-Fetch-Site", "cross-site", 403},
		{"POST", "/run", "Sec-Fetch-Site", "same-site", 403},
		{"POST", "/run", "Sec-Fetch-Site", "same-origin", 200},
		{"POST", "/run", "Origin", "http://other.example", 403},
		{"POST", "/run", "Origin", "http://127.0.0.1:9", 403},
		{"POST", "/run", "Origin", "null", 403},
		{"POST", "/run", "Content-Type", "text/plain", 415},
	} {
		w := sent(t.Context(), h, c.method, c.path, "{}", c.header, c.value)
		assert.Equal(t, c.want, w.Code, c)
		assert.Equal(t, "frame-ancestors 'none'", w.Header().Get("Content-Security-Policy"))
		assert.Empty(t, w.Header().Get("Access-Control-Allow-Origin"))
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
	h := handlerOf(t, dice(73), model.Scenario{}, 0)
	r := answer[run](t, h, "/run", request{})
	assert.True(t, answer[view](t, h, "/look", atEnd(r)).OffersFirsts)
	assert.Equal(t, http.StatusConflict, sent(t.Context(), h, http.MethodGet, "/trace.json", "").Code)
	assert.Equal(t, "Yes.", answer[outlook](t, h, "/outlook", atEnd(r)).Answer)

	offered := map[string]bool{}
	for skip := new(0); skip != nil; {
		page := answer[firsts](t, h, "/firsts", request{Skip: *skip})
		for _, s := range page.States {
			offered[s.Text] = true
		}
		skip = page.Next
	}
	assert.Len(t, offered, 100)
	assert.Empty(t, answer[firsts](t, h, "/firsts", request{Filter: "z=1"}).States)
	found := answer[firsts](t, h, "/firsts", request{Filter: " Y = 3, x=7"}).States
	require.Equal(t, []simulate.FirstState{{Index: 73, Text: "x = 7, y = 3"}}, found)

	assert.Equal(t, http.StatusBadRequest, posted(t.Context(), h, "/choose", request{Revision: r.Revision, First: 100}).Code)
	r = answer[run](t, h, "/choose", request{Revision: r.Revision, First: 0})
	assert.Equal(t, "No.", answer[outlook](t, h, "/outlook", atEnd(r)).Answer)
	assert.Contains(t, answer[view](t, h, "/look", atEnd(r)).Note, `"throw" is enabled, but is not declared fair`)
	r = answer[run](t, h, "/choose", request{Revision: r.Revision, First: 73})
	assert.True(t, taken(t, h, atEnd(r), "throw").Reel.Violated)

	h = handlerOf(t, dice(-1), model.Scenario{}, 0)
	assert.Equal(t, "No, from any first state.", answer[outlook](t, h, "/outlook", atEnd(answer[run](t, h, "/run", request{}))).Answer)
}

func TestTheSmallerSideIsOffered(t *testing.T) {
	h := bullyHandler(t, model.Scenario{N: 3, Partitions: 1}, 0)
	taken(t, h, atEnd(answer[run](t, h, "/run", request{})), "a partition cuts off P2 from the rest")
	assert.Equal(t, []model.ID{2}, downloaded(t, h).Steps[0].Side)
}
