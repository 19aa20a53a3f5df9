package extremes

import (
	"context"
	"encoding/binary"

	"github.com/recount/recount/explore/internal/graph"
)

// A progress is, as varints, the length of the chain at each link of a state, its vertex, and the longest chain so far.
type progress string

func (p progress) decode(lengths []uint32) (v graph.Vertex, longest uint32, _ []uint32) {
	for rest := []byte(p); len(rest) > 0; {
		n, size := binary.Uvarint(rest)
		lengths, rest = append(lengths, uint32(n)), rest[size:]
	}
	last := len(lengths) - 2
	return lengths[last], lengths[last+1], lengths[:last]
}

// advance appends the progress after a passage to a vertex, and reports whether the longest chain has grown.
// Lengths has room for the step's own two links.
func (p *passage) advance(key []byte, to graph.Vertex, longest uint32, lengths []uint32) (_ []byte, grew bool) {
	heard := max(lengths[p.hears[0]], lengths[p.hears[1]])
	lengths[len(lengths)-2], lengths[len(lengths)-1] = heard, heard+1
	for _, source := range p.sources {
		key = binary.AppendUvarint(key, uint64(lengths[source]))
	}
	grew = p.sends && heard == longest
	if grew {
		longest++
	}
	return binary.AppendUvarint(binary.AppendUvarint(key, uint64(to)), uint64(longest)), grew
}

// least searches states together with their chains, those with the shortest longest chain first.
func (r *turnaround) least(ctx context.Context) (Extreme, error) {
	type visit struct {
		progress
		trail *trail
	}
	seen := map[progress]struct{}{}
	var key []byte
	var scratch []uint32
	// A step adds at most one to the longest chain.
	now := []visit{{progress: progress(make([]byte, r.shapes.links(r.shapes.of[0])+2))}}
	var later []visit
	for ctx.Err() == nil {
		if len(now) == 0 {
			now, later = later, nil
		}
		at := now[len(now)-1]
		now = now[:len(now)-1]
		v, longest, lengths := at.decode(scratch[:0])
		if r.AtRest(v) {
			return Extreme{Value: int(longest), Run: at.trail.arcs()}, nil
		}
		lengths = append(lengths, 0, 0)
		scratch = lengths
		for _, a := range r.Sorted(v) {
			if !r.follows(a) {
				continue
			}
			for p := r.shapes.passage(r.shapes.of[v], a); p != nil; p = p.other {
				var grew bool
				key, grew = p.advance(key[:0], a.To(), longest, lengths)
				if _, ok := seen[progress(key)]; ok {
					continue
				}
				next := visit{progress(key), &trail{at.trail, a}}
				seen[next.progress] = struct{}{}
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
