package server

import (
	"context"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/recount/recount/cmd/internal/live"
	"github.com/recount/recount/explore"
	"github.com/recount/recount/explore/simulate"
	"github.com/recount/recount/model"
	"github.com/recount/recount/model/catalogue/bully"
)

func bullyHandler(t *testing.T) http.Handler {
	t.Helper()
	start, err := simulate.Begin(t.Context(), bully.Protocol(), explore.Options{Scenario: model.Scenario{N: 2}})
	require.NoError(t, err)
	return New(live.NewSession(start, func() live.Challenges { return live.Challenges{} }))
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

func TestBadCallsAreRefused(t *testing.T) {
	h := bullyHandler(t)
	before := sent(t.Context(), h, http.MethodPost, "/run", "{}").Body.String()
	assert.Equal(t, http.StatusConflict, sent(t.Context(), h, http.MethodPost, "/take", `{"revision": -1}`).Code)
	assert.Equal(t, http.StatusBadRequest, sent(t.Context(), h, http.MethodPost, "/take", "{").Code)
	assert.Equal(t, http.StatusBadRequest, sent(t.Context(), h, http.MethodPost, "/unheard-of", "{}").Code)
	assert.Equal(t, http.StatusRequestEntityTooLarge, sent(t.Context(), h, http.MethodPost, "/take", strings.Repeat(" ", maxBody)+"{}").Code)
	assert.Equal(t, http.StatusMethodNotAllowed, sent(t.Context(), h, http.MethodGet, "/take", "").Code)
	assert.Equal(t, before, sent(t.Context(), h, http.MethodPost, "/run", "{}").Body.String())
}

func TestOtherSitesAreRefused(t *testing.T) {
	h := bullyHandler(t)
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
