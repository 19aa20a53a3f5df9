package kernel

import (
	"slices"

	"github.com/recount/recount/explore/internal/packed"
	"github.com/recount/recount/model/rules"
)

// A request asks for the difference that an update makes to a value, on behalf of one successor.
type request struct {
	key       uint64
	successor int
}

// apply makes the successors of the walks in done.
func (k *Kernel) apply() {
	clear(k.marks)
	k.Cuts, k.Faults = k.Cuts[:0], k.Faults[:0]
	packed.Select(k.Words, apply[packed.One], apply[packed.Two], apply[packed.Many])(k)
}

func apply[W packed.Width](k *Kernel) {
	begin[W](k)
	if k.deltas.large() {
		// Read every entry first, so that the cache misses overlap.
		entries, sink := k.deltas.entries, k.sink
		for _, r := range k.requests {
			sink += entries[k.deltas.home(r.key)]
		}
		k.sink = sink
	}
	if overflowed := finish[W](k); len(overflowed) > 0 {
		k.drop(overflowed)
	}
}

// begin applies what each leaf knows of a step, and lists the rest in requests.
func begin[W packed.Width](k *Kernel) {
	words := packed.Words[W](k.Words)
	next, edges, requests := k.Next[:0], k.Edges[:0], k.requests[:0]
	leaves, marks, states := k.leaves, k.marks, k.states
	for _, w := range k.done {
		l, i := &leaves[w.ref().index()], w.state()
		marks[l.mark][i] = true
		if l.unusual != nil {
			k.note(l.unusual, i)
		}
		for s := range l.steps {
			step := &l.steps[s]
			for _, u := range step.updates {
				requests = append(requests, request{u.key | uint64(u.values[i]), len(edges)})
			}
			for j := range words {
				next = append(next, states[int(i)*words+j]^step.delta[j])
			}
			edges = append(edges, Edge{i, step.via})
		}
	}
	k.Next, k.Edges, k.requests = next, edges, requests
}

// finish answers the requests, and returns the successors that overfill a channel.
func finish[W packed.Width](k *Kernel) (overflowed []int) {
	words, next := packed.Words[W](k.Words), k.Next
	entries, shift := k.deltas.entries, k.deltas.shift
	for _, r := range k.requests {
		at := int(spread(r.key, shift)) * (words + 1)
		if entries[at] != r.key {
			if at = k.delta(r); at < 0 {
				overflowed = append(overflowed, r.successor)
				continue
			}
			entries, shift = k.deltas.entries, k.deltas.shift
		}
		for j := range words {
			next[r.successor*words+j] ^= entries[at+1+j]
		}
	}
	return overflowed
}

// delta returns the position in deltas of the answer to a request, or -1 if its step is cut.
func (k *Kernel) delta(r request) int {
	if at := k.deltas.position(r.key); k.deltas.entries[at] != 0 {
		return int(at)
	}
	u := k.updates[r.key>>32-1]
	k.scratch = append(k.scratch[:0], make([]uint64, k.Words)...)
	k.shared.Lock()
	fits := k.difference(k.scratch, u, rules.Value(r.key))
	if !fits {
		k.Cuts = append(k.Cuts, Cut{k.Edges[r.successor], rules.OverLimit, k.shared.Tables.Program.Overfull(u.Slot)})
	}
	k.shared.Unlock()
	if !fits {
		return -1
	}
	return int(k.deltas.put(r.key, k.scratch))
}

// drop removes successors, given in ascending order.
func (k *Kernel) drop(successors []int) {
	for _, i := range slices.Backward(slices.Compact(successors)) {
		last := len(k.Edges) - 1
		copy(k.Next[i*k.Words:], k.Next[last*k.Words:])
		k.Edges[i] = k.Edges[last]
		k.Next, k.Edges = k.Next[:last*k.Words], k.Edges[:last]
	}
}
