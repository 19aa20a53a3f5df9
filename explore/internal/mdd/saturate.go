package mdd

import "slices"

// A Closure closes sets under a relation, by saturation: each node is closed
// under the parts of the relation that begin at its level or below before any
// node above it is built. The diagrams on the way stay near the size of the last.
type Closure struct {
	f *Forest
	// tops holds the part of the relation that begins at each level, or Nothing.
	tops      []Relation
	operation uint32
	// pending is a stack of the values whose edges have changed.
	pending []uint32
	// meet, unless nil, is as for NewOpenClosure.
	meet func(level int, value uint32, below Set)
}

// NewClosure prepares to close sets under r.
func (f *Forest) NewClosure(r Relation) *Closure {
	c := &Closure{f: f, tops: make([]Relation, f.Levels+1), operation: f.newOperation()}
	for ; r > Identity; r = f.relations.all[r].pass {
		c.tops[f.relations.all[r].level] = r
	}
	return c
}

// Of returns the vectors that the relation leads to from s, in any number of steps.
func (c *Closure) Of(s Set) Set { return c.saturate(s, c.f.Levels) }

// Image returns the vectors that r leads to from s in one step.
func (f *Forest) Image(s Set, r Relation) Set {
	c := Closure{f: f, tops: make([]Relation, f.Levels+1), operation: opImage}
	return c.fire(s, f.Levels, r)
}

func (c *Closure) saturate(s Set, level int) Set {
	if s <= unit {
		return s
	}
	f, k := c.f, keyOf(c.operation, s, Nothing)
	if result, ok := f.recall(k); ok {
		return result
	}
	base := len(f.stack)
	for i := range f.size(s) {
		e := f.edge(s, i)
		f.push(e.value, c.saturate(e.child, level-1))
	}
	c.close(base, level)
	return f.remember(k, f.finish(base))
}

// fire returns the closure of the image of s, which is itself closed.
func (c *Closure) fire(s Set, level int, id Relation) Set {
	if id == Identity {
		return s
	} else if id == Nothing || s == Empty {
		return Empty
	}
	f, k := c.f, keyOf(c.operation, s, id)
	if result, ok := f.recall(k); ok {
		return result
	}
	base, r := len(f.stack), &f.relations.all[id]
	pass := id
	if r.level == level {
		pass = r.pass
	}
	// If the relation only leads back into s there is nothing new to close.
	same := pass != Nothing
	for i := 0; i < f.size(s) && pass != Nothing; i++ {
		e := f.edge(s, i)
		child := c.fire(e.child, level-1, pass)
		f.push(e.value, child)
		same = same && child == e.child
	}
	for i := 0; i < f.size(s) && r.level == level; i++ {
		e := f.edge(s, i)
		for _, a := range r.from(e.value) {
			same = !c.merge(base, a.To, c.fire(e.child, level-1, a.next)) && same
		}
	}
	if same {
		f.stack = f.stack[:base]
		return f.remember(k, s)
	}
	c.close(base, level)
	return f.remember(k, f.finish(base))
}

// find returns where the node being built has, or would have, an edge for a value.
func (f *Forest) find(base int, value uint32) (at int, found bool) {
	low, high := base, len(f.stack)
	for low < high {
		if middle := (low + high) / 2; f.stack[middle].value < value {
			low = middle + 1
		} else {
			high = middle
		}
	}
	return low, low < len(f.stack) && f.stack[low].value == value
}

// merge adds a set under a value of the node being built, and reports whether that changed it.
func (c *Closure) merge(base int, value uint32, s Set) bool {
	if s == Empty {
		return false
	}
	f := c.f
	at, found := f.find(base, value)
	if !found {
		f.stack = slices.Insert(f.stack, at, edge{value, s})
		return true
	}
	old := f.stack[at].child
	merged := f.Union(old, s)
	f.stack[at].child = merged
	return merged != old
}

// close applies the part of the relation that begins at this level to the node being built, until nothing changes.
func (c *Closure) close(base, level int) {
	f, top := c.f, c.tops[level]
	if top == Nothing {
		return
	}
	first := len(c.pending)
	for _, e := range f.stack[base:] {
		c.pending = append(c.pending, e.value)
	}
	for next := first; next < len(c.pending); next++ {
		value := c.pending[next]
		at, _ := f.find(base, value)
		from := f.stack[at].child
		if c.meet != nil {
			c.meet(level, value, from)
		}
		for _, a := range f.relations.all[top].from(value) {
			if c.merge(base, a.To, c.fire(from, level-1, a.next)) {
				if !slices.Contains(c.pending[next+1:], a.To) {
					c.pending = append(c.pending, a.To)
				}
			}
		}
	}
	c.pending = c.pending[:first]
}

// A Prober answers whether relations apply to some vector of one set.
type Prober struct {
	f      *Forest
	layers [][]Set
	// operation keys the cache, which holds unit for yes.
	operation uint32
}

// NewProber returns a prober for s.
func (f *Forest) NewProber(s Set) *Prober { return &Prober{f, f.layers(s, 0), f.newOperation()} }

// Meets reports whether r leads anywhere from the set.
func (p *Prober) Meets(r Relation) bool {
	level := p.f.relations.all[r].level
	return slices.ContainsFunc(p.layers[level], func(s Set) bool { return p.meets(s, level, r) })
}

func (p *Prober) meets(s Set, level int, id Relation) bool {
	if id <= Identity {
		return id == Identity
	}
	f, k := p.f, keyOf(p.operation, s, id)
	if result, ok := f.recall(k); ok {
		return result == unit
	}
	r := &f.relations.all[id]
	for i := range f.size(s) {
		e := f.edge(s, i)
		if r.level < level && p.meets(e.child, level-1, id) || r.level == level && (p.meets(e.child, level-1, r.pass) ||
			slices.ContainsFunc(r.from(e.value), func(a arc) bool { return p.meets(e.child, level-1, a.next) })) {
			f.remember(k, unit)
			return true
		}
	}
	f.remember(k, Empty)
	return false
}
