// Package yield lets a check be stopped, and its engines take turns, where goroutines are never preempted.
//
// That is so in WebAssembly. A goroutine that computes keeps the only thread, so no timer
// fires, no deadline passes, and nothing looks at the memory in use.
package yield

import (
	"context"
	"runtime"
	"time"
)

// slice is how long a goroutine may keep the thread.
const slice = 5 * time.Millisecond

// Context returns a context whose Err, which every engine calls often, gives the other goroutines their turn.
// A context made from it does not, so wrap that too. Where goroutines are preempted, it returns ctx itself.
func Context(ctx context.Context) context.Context {
	if runtime.GOARCH != "wasm" {
		return ctx
	}
	return &yielding{Context: ctx}
}

type yielding struct {
	context.Context
	// resumed needs no lock, since there is one thread.
	resumed time.Time
}

func (y *yielding) Err() error {
	if time.Since(y.resumed) > slice {
		runtime.Gosched()
		y.resumed = time.Now()
	}
	return y.Context.Err()
}
