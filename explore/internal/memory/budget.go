// Package memory keeps an engine within a memory limit, and gives it large
// arrays that the garbage collector need neither scan nor keep headroom for.
package memory

import (
	"context"
	"errors"
	"runtime/metrics"
	"sync/atomic"
	"time"
)

// ErrLimit says that going on would take more memory than is allowed.
var ErrLimit = errors.New("the memory limit was reached")

// A Budget counts the arrays made from it, and the growth of the Go heap since it was made.
type Budget struct {
	limit, baseline int64
	// mapped counts the arrays of this budget, and all those of every part of the whole.
	mapped atomic.Int64
	all    *atomic.Int64
}

// NewBudget returns a budget of limit bytes.
func NewBudget(limit int64) *Budget {
	// The runtime's own few megabytes count; a host program's heap does not.
	return &Budget{limit: limit, baseline: max(0, goMemory()-16<<20), all: new(atomic.Int64)}
}

// Part returns a budget that shares this one's limit, and keeps its own count too.
func (b *Budget) Part() *Budget { return &Budget{limit: b.limit, baseline: b.baseline, all: b.all} }

// Share returns how much of the limit this part's own arrays take, from 0 to 1.
func (b *Budget) Share() float64 { return float64(b.mapped.Load()) / float64(b.limit) }

func (b *Budget) add(bytes int) {
	b.mapped.Add(int64(bytes))
	b.all.Add(int64(bytes) * offHeap)
}

func goMemory() int64 {
	samples := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	metrics.Read(samples)
	return int64(samples[0].Value.Uint64() - samples[1].Value.Uint64())
}

// Used returns the bytes in use.
func (b *Budget) Used() int64 { return max(0, goMemory()-b.baseline) + b.all.Load() }

// Room returns the bytes left, which may be negative.
func (b *Budget) Room() int64 { return b.limit - b.Used() }

// Watch returns a context that ends with ErrLimit once the Go heap has outgrown the budget.
func (b *Budget) Watch(parent context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancelCause(parent)
	go func() {
		ticker := time.NewTicker(10 * time.Millisecond)
		defer ticker.Stop()
		for {
			select {
			case <-ctx.Done():
				return
			case <-ticker.C:
				if b.Room() < 0 {
					cancel(ErrLimit)
				}
			}
		}
	}()
	return ctx, func() { cancel(nil) }
}
