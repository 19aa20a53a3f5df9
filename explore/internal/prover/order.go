package prover

import (
	"cmp"
	"slices"

	"github.com/recount/recount/explore/internal/tables"
	"github.com/recount/recount/model/rules"
)

// An order ranks the variables, from the top of the diagrams down. Between a
// good order and a bad one lie several powers of ten. The tables decide between two:
//
//   - Where messages are relayed from node to node, what is known of one says
//     most about the one before. So each chain of messages comes in turn, from its
//     end, and then the nodes.
//   - Otherwise each node stands among its channels, both ways, with the nodes
//     below it: after the requests and replies, and before the rest. The nodes that fewest messages provoke into sending come first,
//     so that causes lie above their effects.
//
// Variables that are met later take their place without moving any other.
type order struct {
	tables  *tables.Tables
	relayed bool
	rank    map[rules.ID]int
	// lineage holds, for each message, a number for each of those that first led to it, and for itself.
	lineage map[variable][]int
	// traced is how many outcomes lineage has taken in.
	traced int
}

// newOrder chooses an order from what the tables hold so far.
func newOrder(t *tables.Tables) *order {
	o := &order{tables: t, rank: map[rules.ID]int{}, lineage: map[variable][]int{}}
	provokes, provoked := map[variable]bool{}, map[rules.ID]int{}
	fanOut := 0
	for _, outcome := range t.Outcomes {
		sent, cause := sends(outcome), variable{outcome.Leaf.Rule.Channel, outcome.Leaf.Item}
		fanOut = max(fanOut, len(sent))
		if cause.item != rules.NoItem && len(sent) > 0 && !provokes[cause] {
			provokes[cause] = true
			provoked[outcome.Step.Node]++
		}
	}
	var nodes []rules.ID
	for _, slot := range t.Program.Slots {
		if slot.Channel == nil && slot.Node != rules.None {
			nodes = append(nodes, slot.Node)
		}
	}
	slices.SortStableFunc(nodes, func(a, b rules.ID) int { return provoked[a] - provoked[b] })
	for i, id := range nodes {
		o.rank[id] = 1 + i
	}
	o.relayed = fanOut == 1
	return o
}

// exactOrder returns the order for exact channels: each node above its channels with the nodes below it.
// The highest comes first, since in an election it tends to be the cause of what the others do.
func exactOrder(t *tables.Tables) *order {
	o := &order{tables: t, rank: map[rules.ID]int{}, lineage: map[variable][]int{}}
	for i, slot := range t.Program.Slots {
		if slot.Channel == nil && slot.Node != rules.None {
			o.rank[slot.Node] = len(t.Program.Slots) - i
		}
	}
	return o
}

func (o *order) trace() {
	for _, outcome := range o.tables.Outcomes[o.traced:] {
		parent := o.lineage[variable{outcome.Leaf.Rule.Channel, outcome.Leaf.Item}]
		if parent == nil {
			parent = []int{o.rank[outcome.Step.Node]}
		}
		for _, v := range sends(outcome) {
			if o.lineage[v] == nil {
				o.lineage[v] = append(slices.Clip(parent), len(o.lineage))
			}
		}
	}
	o.traced = len(o.tables.Outcomes)
}

// sort puts variables in the order of their levels, from the bottom.
func (o *order) sort(variables []variable) {
	o.trace()
	keys := map[variable][]int{}
	for _, v := range variables {
		if v.item != rules.NoItem && o.lineage[v] == nil { // it was in flight from the start
			o.lineage[v] = []int{0, len(o.lineage)}
		}
		keys[v] = o.key(v)
	}
	slices.SortFunc(variables, func(a, b variable) int {
		return cmp.Or(slices.Compare(keys[b], keys[a]), cmp.Compare(b.slot, a.slot), cmp.Compare(b.item, a.item))
	})
}

func (o *order) key(v variable) []int {
	slot := o.tables.Program.Slots[v.slot]
	if slot.Channel == nil {
		return []int{0, o.rank[slot.Node]}
	}
	if o.relayed {
		key := []int{-1}
		for _, n := range o.lineage[v] {
			key = append(key, -n)
		}
		return append(key, 1)
	}
	from, to := o.rank[slot.Channel.From], o.rank[slot.Channel.To]
	if v.item != rules.NoItem && o.tables.Program.Message(v.item).Mark != "" {
		return []int{0, min(from, to) - 1, 1, -max(from, to)}
	}
	return []int{0, min(from, to), -max(from, to)}
}
