// Package server serves the live page over HTTP, for "recount serve".
//
// It is for one person on one machine. It listens on loopback only and refuses
// other sites' pages, but any local program may call it.
package server

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"time"

	"github.com/recount/recount/cmd/internal/live"
)

// New returns the page, and the calls by which it drives a session.
func New(session *live.Session) http.Handler {
	document := live.Page()
	mux := http.NewServeMux()
	mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, _ *http.Request) {
		send(w, "text/html; charset=utf-8", []byte(document))
	})
	mux.HandleFunc("GET /trace.json", func(w http.ResponseWriter, _ *http.Request) {
		file, err := session.File()
		if err != nil {
			http.Error(w, live.Explain(err), http.StatusConflict)
			return
		}
		w.Header().Set("Content-Disposition", `attachment; filename="trace.json"`)
		send(w, "application/json", []byte(file))
	})
	mux.Handle("POST /{call}", call(session))
	return guard(mux)
}

// Listen listens on a port of the loopback interface, or with 0 on any that is free.
func Listen(ctx context.Context, port int) (net.Listener, error) {
	return new(net.ListenConfig).Listen(ctx, "tcp", fmt.Sprintf("127.0.0.1:%d", port))
}

// Serve serves until ctx ends, which also cancels the requests under way, and is no error.
func Serve(ctx context.Context, listener net.Listener, handler http.Handler) error {
	s := &http.Server{
		Handler:           handler,
		BaseContext:       func(net.Listener) context.Context { return ctx },
		ReadHeaderTimeout: 10 * time.Second,
		MaxHeaderBytes:    64 << 10,
	}
	failed := make(chan error, 1)
	go func() { failed <- s.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	// A browser opens spare connections, for which Shutdown would wait five seconds.
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), 300*time.Millisecond)
	defer cancel()
	err := s.Shutdown(grace)
	if errors.Is(err, context.DeadlineExceeded) {
		err = s.Close()
	}
	return err
}
