package rules

import (
	"iter"
	"slices"
)

// sequences interns sequences of items as a trie. A search can meet millions of
// a channel's contents, so adding at the back and removing from the front take
// constant time, and nothing here holds a pointer for the collector to follow.
type sequences struct {
	// nodes[0] is the empty sequence.
	nodes []sequence
	// values lists the nodes that a slot has held. The others are only prefixes, and cost it no bits.
	values []node
}

type node uint32

type sequence struct {
	prefix      node
	first, last Item
	length      uint32
	// The sequences one longer form a digital search tree, on the bits of their last
	// item: longer is its root, and each has two siblings below it.
	longer   node
	siblings [2]node
	// rest is the sequence without its first item. It and value are 0 until needed.
	rest  node
	value Value
}

func newSequences() sequences { return sequences{nodes: make([]sequence, 1), values: make([]node, 1)} }

func (s *sequences) push(n node, item Item) node {
	link := &s.nodes[n].longer
	for bits := item; *link != 0; bits >>= 1 {
		if s.nodes[*link].last == item {
			return *link
		}
		link = &s.nodes[*link].siblings[bits&1]
	}
	added := sequence{prefix: n, first: s.nodes[n].first, last: item, length: s.nodes[n].length + 1}
	if n == 0 {
		added.first = item
	}
	*link = node(len(s.nodes))
	if len(s.nodes) == cap(s.nodes) {
		s.nodes = slices.Grow(s.nodes, len(s.nodes)) // append alone would copy them four times as much
	}
	s.nodes = append(s.nodes, added)
	return node(len(s.nodes) - 1)
}

func (s *sequences) pop(n node) node {
	if seq := s.nodes[n]; seq.length > 1 && seq.rest == 0 {
		rest := s.push(s.pop(seq.prefix), seq.last)
		s.nodes[n].rest = rest
	}
	return s.nodes[n].rest
}

func (s *sequences) valueOf(n node) Value {
	if n != 0 && s.nodes[n].value == 0 {
		s.nodes[n].value, s.values = Value(len(s.values)), append(s.values, n)
	}
	return s.nodes[n].value
}

// backward iterates over a sequence from its last item.
func (s *sequences) backward(n node) iter.Seq[Item] {
	return func(yield func(Item) bool) {
		for at := n; at != 0 && yield(s.nodes[at].last); {
			at = s.nodes[at].prefix
		}
	}
}

func (s *sequences) items(n node) []Item {
	items := slices.AppendSeq(make([]Item, 0, s.nodes[n].length+1), s.backward(n))
	slices.Reverse(items)
	return items
}
