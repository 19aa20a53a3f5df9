package timing

import (
	"slices"
	"time"
)

// A Conflict is why some steps cannot be timed: two chains of waits that begin together, of
// which the one that must end first cannot last as long as the other has to.
// It is a cycle of constraints whose bounds add up to less than zero.
type Conflict struct {
	way *stage
	// cycle holds indices into the constraints of that way of timing, of which there are count.
	cycle []int
	count int
}

// ConflictIn takes a course that can be timed, and the same steps with other spans. It returns
// what keeps the second from being timed as the first is, or nil if nothing does.
func (c *Course) ConflictIn(other *Course) *Conflict {
	last, _ := c.follow(0)
	if last == nil {
		return nil
	}
	constraints := other.constraints(last[0])
	times := make([]int64, len(c.legs)+2)
	// cause holds, for each point, the constraint that last moved it.
	cause := make([]int, len(times))
	moved := 0
	for range times {
		moved = -1
		for i, k := range constraints {
			if needed := times[k.point] - k.bound; times[k.other] < needed {
				times[k.other], cause[k.other], moved = needed, i, k.other
			}
		}
		if moved < 0 {
			return nil
		}
	}
	// A point that still moves lies behind a cycle. Going back once for each point is sure to end on it.
	for range times {
		moved = constraints[cause[moved]].point
	}
	conflict := &Conflict{way: last[0], count: len(constraints)}
	for at := moved; !slices.Contains(conflict.cycle, cause[at]); at = constraints[cause[at]].point {
		conflict.cycle = append(conflict.cycle, cause[at])
	}
	return conflict
}

// Bounds returns the conflict's bounds in the same steps with any spans: the most that a wait can last or,
// negated, the least. The steps cannot be timed in that way while the sum is negative. It returns nil if other things wait in c.
func (k *Conflict) Bounds(c *Course) (bounds []time.Duration) {
	constraints := c.constraints(k.way)
	if len(constraints) != k.count {
		return nil
	}
	for _, i := range k.cycle {
		bounds = append(bounds, time.Duration(constraints[i].bound))
	}
	return bounds
}
