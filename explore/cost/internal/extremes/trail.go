package extremes

import (
	"slices"

	"github.com/recount/recount/explore/internal/search"
)

// A trail is the arcs from vertex 0, last first. The empty one is nil.
type trail struct {
	before *trail
	last   search.Arc
}

// arcs returns them in order.
func (t *trail) arcs() (arcs []search.Arc) {
	for ; t != nil; t = t.before {
		arcs = append(arcs, t.last)
	}
	slices.Reverse(arcs)
	return arcs
}
