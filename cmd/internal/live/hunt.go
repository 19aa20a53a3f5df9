package live

import (
	"context"
	"maps"
	"slices"
	"sync"

	"github.com/recount/recount/explore"
	"github.com/recount/recount/explore/simulate"
	"github.com/recount/recount/model/rules"
)

// Challenges are what a student can be asked to do. Only what some run is known to do is asked.
type Challenges struct {
	// Best has, by property, the best run found that violates it or bears witness to it.
	Best map[string]Record `json:"best"`
	// Searching says that more may be found.
	Searching bool `json:"searching,omitempty"`
	// Safe says that every run has been tried, and that none violates any property.
	Safe bool `json:"safe,omitempty"`
	// Trouble, unless empty, is the error that ended the search.
	Trouble string `json:"trouble,omitempty"`
}

// A Record is a run to compare a student's with.
type Record struct {
	Route simulate.Route `json:"route"`
	// Shortest is as in traces.Trace.
	Shortest bool `json:"shortest,omitempty"`
}

// A Hunt is a search for challenges, in the background.
type Hunt struct {
	done chan struct{}
	err  error

	mu    sync.Mutex
	known Challenges
}

// StartHunt begins to look for the challenges of a position's scenario. It ends with ctx, or at the position's timeout.
func StartHunt(ctx context.Context, p *simulate.Position) *Hunt {
	h := &Hunt{done: make(chan struct{}), known: Challenges{Best: map[string]Record{}, Searching: true}}
	go func() {
		defer close(h.done)
		h.err = h.run(ctx, p)
		h.update(func(c *Challenges) {
			c.Searching = false
			if h.err != nil {
				c.Safe, c.Trouble = false, Explain(h.err)
			}
		})
	}()
	return h
}

func (h *Hunt) run(ctx context.Context, p *simulate.Position) (failure error) {
	report, err := p.Failures(ctx, func(r explore.Result) {
		if r.Trace == nil {
			return
		}
		route, err := p.RouteOf(ctx, r.Trace)
		if err != nil {
			failure = err
			return
		}
		h.update(func(c *Challenges) { c.Best[r.Name] = Record{*route, r.Trace.Shortest} })
	})
	if err != nil {
		return err
	}
	safe := true
	for i, r := range report.Properties {
		safe = safe && (p.Standings[i].Kind == rules.Sometimes || r.Verdict == explore.Holds && !r.Bounded && !r.AlmostSurely)
	}
	safe = safe && slices.ContainsFunc(p.Standings, func(s simulate.Standing) bool { return s.Kind != rules.Sometimes })
	h.update(func(c *Challenges) { c.Safe = safe })
	return failure
}

func (h *Hunt) update(change func(*Challenges)) {
	h.mu.Lock()
	defer h.mu.Unlock()
	change(&h.known)
}

// Known returns what has been found so far.
func (h *Hunt) Known() Challenges {
	h.mu.Lock()
	defer h.mu.Unlock()
	known := h.known
	known.Best = maps.Clone(known.Best)
	return known
}

// Wait returns what has been found once the hunt has ended.
func (h *Hunt) Wait() (Challenges, error) {
	<-h.done
	return h.Known(), h.err
}
