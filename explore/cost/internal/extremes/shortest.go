package extremes

import (
	"context"
	"slices"

	"github.com/recount/recount/explore/internal/graph"
)

// A progress is a way of reaching a vertex.
type progress struct {
	v graph.Vertex
	// lengths has that of the chain at each link, and then that of the longest chain so far.
	lengths []uint32
	trail   *trail
	// rival is the next that is kept for the same vertex.
	rival *progress
}

// advance returns, in into, a progress's lengths after a passage, and reports whether the longest chain has grown.
// Before holds the lengths at the links, with room for the step's own two.
func (p *passage) advance(into, before []uint32, longest uint32) (_ []uint32, grew bool) {
	heard := max(before[p.hears[0]], before[p.hears[1]])
	before[p.before], before[p.before+1] = heard, heard+1
	into = into[:0]
	for _, source := range p.sources {
		into = append(into, before[source])
	}
	grew = p.sends && heard == longest
	if grew {
		longest++
	}
	return append(into, longest), grew
}

// covers reports whether no length in a is above its like in b. No run from b then ends with a shorter chain than it does from a.
func covers(a, b []uint32) bool {
	for i, length := range b[:len(a)] {
		if a[i] > length {
			return false
		}
	}
	return true
}

// A frontier keeps, for each vertex, the progresses that no other covers.
// Often few vertices are reached, so its pages are made when needed.
type frontier []*[frontierPage]*progress

const frontierPage = 256

// add returns a new progress, with a copy of lengths, or nil if one that is kept covers it.
// Those that it covers are dropped, and lose their lengths.
func (f frontier) add(v graph.Vertex, lengths []uint32) *progress {
	if f[v/frontierPage] == nil {
		f[v/frontierPage] = new([frontierPage]*progress)
	}
	first := &f[v/frontierPage][v%frontierPage]
	for p := *first; p != nil; p = p.rival {
		if covers(p.lengths, lengths) {
			return nil
		}
	}
	added := &progress{v: v, lengths: slices.Clone(lengths), rival: *first}
	for p := added; p.rival != nil; {
		if covers(lengths, p.rival.lengths) {
			p.rival.lengths = nil
			p.rival = p.rival.rival
		} else {
			p = p.rival
		}
	}
	*first = added
	return added
}

// least searches states together with their chains, those with the shortest longest chain first.
func (r *turnaround) least(ctx context.Context) (Extreme, error) {
	kept := make(frontier, r.Len()/frontierPage+1)
	var before, after []uint32
	// A step adds at most one to the longest chain.
	now := []*progress{kept.add(0, make([]uint32, r.shapes.links(r.shapes.of[0])+1))}
	var later []*progress
	for ctx.Err() == nil {
		if len(now) == 0 {
			now, later = later, nil
		}
		at := now[len(now)-1]
		now = now[:len(now)-1]
		if at.lengths == nil {
			continue
		}
		longest := at.lengths[len(at.lengths)-1]
		if r.AtRest(at.v) {
			return Extreme{Value: int(longest), Run: at.trail.arcs()}, nil
		}
		before = append(append(before[:0], at.lengths...), 0)
		for _, a := range r.Sorted(at.v) {
			if !r.follows(a) {
				continue
			}
			for p := r.shapes.passage(r.shapes.of[at.v], a); p != nil; p = p.other {
				var grew bool
				after, grew = p.advance(after, before, longest)
				next := kept.add(a.To(), after)
				if next == nil {
					continue
				}
				next.trail = &trail{at.trail, a}
				if grew {
					later = append(later, next)
				} else {
					now = append(now, next)
				}
			}
		}
	}
	return Extreme{}, context.Cause(ctx)
}
