package search

import (
	"context"
	"sync"
)

// A deal shares out tasks. Each worker has a run of neighbouring ones, since
// neighbouring batches have successors in common, which it then finds in its own
// cache. One that runs out takes the far half of the longest run left.
type deal struct {
	mu      sync.Mutex
	runs    []struct{ next, end int }
	failure error
}

func (d *deal) next(worker int, failure error) (task int, ok bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.failure == nil {
		d.failure = failure
	}
	own := &d.runs[worker]
	if own.next == own.end {
		longest := own
		for i := range d.runs {
			if r := &d.runs[i]; r.end-r.next > longest.end-longest.next {
				longest = r
			}
		}
		middle := (longest.next + longest.end) / 2
		own.next, own.end, longest.end = middle, longest.end, middle
	}
	if own.next == own.end || d.failure != nil {
		return 0, false
	}
	own.next++
	return own.next - 1, true
}

// each calls do for tasks 0 to n-1, on all the workers, until one fails.
func (s *space) each(ctx context.Context, n int, do func(w *worker, task int) error) error {
	workers := s.workers[:max(1, min(len(s.workers), n/2))]
	d := deal{runs: make([]struct{ next, end int }, len(workers))}
	for i := range d.runs {
		d.runs[i].next, d.runs[i].end = i*n/len(workers), (i+1)*n/len(workers)
	}
	work := func(w *worker) {
		for task, ok := d.next(w.id, nil); ok; {
			err := do(w, task)
			if err == nil && s.pace != nil && w.id >= s.pace(ctx) {
				return // the first worker never leaves, and takes over what is left
			}
			task, ok = d.next(w.id, err)
		}
	}
	var done sync.WaitGroup
	for _, w := range workers[1:] {
		done.Add(1)
		go func() {
			work(w)
			done.Done() // not deferred: if user code ends the goroutine, its work must not pass for done
		}()
	}
	work(workers[0])
	if done.Wait(); d.failure != nil {
		return d.failure
	}
	return context.Cause(ctx)
}
