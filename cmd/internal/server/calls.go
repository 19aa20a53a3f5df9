package server

import (
	"errors"
	"mime"
	"net/http"
	"net/url"
	"strings"

	"github.com/recount/recount/cmd/internal/live"
	"github.com/recount/recount/explore"
)

// maxBody has room for the route of a run of many thousand steps.
const maxBody = 1 << 20

// guard keeps other sites' pages from driving, reading or framing the handler.
func guard(next http.Handler) http.Handler {
	next = http.NewCrossOriginProtection().Handler(next)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		h := w.Header()
		h.Set("Content-Security-Policy", "frame-ancestors 'none'") // the page has the rest, but this works only as a header
		h.Set("X-Frame-Options", "DENY")
		h.Set("X-Content-Type-Options", "nosniff")
		h.Set("Cross-Origin-Resource-Policy", "same-origin")
		h.Set("Cross-Origin-Opener-Policy", "same-origin")
		h.Set("Referrer-Policy", "same-origin")
		h.Set("Cache-Control", "no-store")
		switch site := r.Header.Get("Sec-Fetch-Site"); {
		case !isLoopback(r.Host):
			http.Error(w, "this server answers only to localhost", http.StatusForbidden)
		case r.URL.Path != "/" && (site == "cross-site" || site == "same-site"): // a link to the page itself is harmless
			http.Error(w, "this server answers only its own page", http.StatusForbidden)
		default:
			next.ServeHTTP(w, r)
		}
	})
}

// isLoopback stops DNS rebinding, by which a site's own name comes to lead here. Any port will do, as it may be forwarded.
func isLoopback(host string) bool {
	name := strings.ToLower((&url.URL{Host: host}).Hostname())
	return name == "127.0.0.1" || name == "localhost" || name == "::1"
}

// call passes a call on to the session. An error is sent as plain text.
func call(session *live.Session) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		// No form can send this type, and another site's script must ask first.
		if kind, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type")); kind != "application/json" {
			http.Error(w, "the request must be application/json", http.StatusUnsupportedMediaType)
			return
		}
		answer, err := session.Call(r.Context(), r.PathValue("call"), http.MaxBytesReader(w, r.Body, maxBody))
		if err != nil {
			fail(w, err)
			return
		}
		send(w, "application/json", answer)
	}
}

func fail(w http.ResponseWriter, err error) {
	status := http.StatusBadRequest
	if _, ok := errors.AsType[*http.MaxBytesError](err); ok {
		status = http.StatusRequestEntityTooLarge
	} else if _, ok := errors.AsType[*explore.Defect](err); ok {
		status = http.StatusUnprocessableEntity
	} else if errors.Is(err, live.ErrStale) {
		status = http.StatusConflict
	}
	http.Error(w, live.Explain(err), status)
}

func send(w http.ResponseWriter, kind string, data []byte) {
	w.Header().Set("Content-Type", kind)
	_, _ = w.Write(data) // it fails only if the browser has gone
}
