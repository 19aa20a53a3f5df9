package mdd

import "slices"

// Product returns the vectors whose value at each level l is one of choices[l-1], which ascend.
func (f *Forest) Product(choices [][]uint32) Set {
	s := unit
	for _, values := range choices {
		base := len(f.stack)
		for _, v := range values {
			f.push(v, s)
		}
		s = f.finish(base)
	}
	return s
}

func (f *Forest) single(value uint32, child Set) Set {
	base := len(f.stack)
	f.push(value, child)
	return f.finish(base)
}

// Union returns the vectors in either set.
func (f *Forest) Union(a, b Set) Set {
	if a == Empty || a == b {
		return b
	} else if b == Empty {
		return a
	}
	k := keyOf(opUnion, min(a, b), max(a, b))
	if s, ok := f.recall(k); ok {
		return s
	}
	base, i, j := len(f.stack), 0, 0
	m, n := f.size(a), f.size(b)
	// Usually one set holds the other, and then there is no need to look the result up.
	isA, isB := true, true
	for i < m || j < n {
		switch {
		case j == n || i < m && f.edge(a, i).value < f.edge(b, j).value:
			f.stack, i, isB = append(f.stack, f.edge(a, i)), i+1, false
		case i == m || f.edge(b, j).value < f.edge(a, i).value:
			f.stack, j, isA = append(f.stack, f.edge(b, j)), j+1, false
		default:
			x, y := f.edge(a, i), f.edge(b, j)
			child := f.Union(x.child, y.child)
			f.stack, i, j = append(f.stack, edge{x.value, child}), i+1, j+1
			isA, isB = isA && child == x.child, isB && child == y.child
		}
	}
	if isB {
		a = b
	}
	if isA || isB {
		f.stack = f.stack[:base]
		return f.remember(k, a)
	}
	return f.remember(k, f.finish(base))
}

// Intersect returns the vectors in both sets.
func (f *Forest) Intersect(a, b Set) Set { return f.part(opIntersect, a, b) }

// Minus returns the vectors of a that are not in b.
func (f *Forest) Minus(a, b Set) Set { return f.part(opMinus, a, b) }

func (f *Forest) part(operation uint32, a, b Set) Set {
	if a == Empty || b == Empty || a == b {
		if (operation == opIntersect) == (a == b) {
			return a
		}
		return Empty
	}
	k := keyOf(operation, a, b)
	if s, ok := f.recall(k); ok {
		return s
	}
	base, j := len(f.stack), 0
	for i := range f.size(a) {
		e, other := f.edge(a, i), Empty
		for ; j < f.size(b) && f.edge(b, j).value <= e.value; j++ {
			if f.edge(b, j).value == e.value {
				other = f.edge(b, j).child
			}
		}
		f.push(e.value, f.part(operation, e.child, other))
	}
	return f.remember(k, f.finish(base))
}

// Filter returns the vectors whose values keep accepts, at every level down to lowest.
func (f *Forest) Filter(s Set, lowest int, keep func(level int, value uint32) bool) Set {
	operation := f.newOperation()
	var filter func(s Set, level int) Set
	filter = func(s Set, level int) Set {
		if level < max(lowest, 1) || s == Empty {
			return s
		}
		k := keyOf(operation, s, Empty)
		if result, ok := f.recall(k); ok {
			return result
		}
		base := len(f.stack)
		for i := range f.size(s) {
			if e := f.edge(s, i); keep(level, e.value) {
				f.push(e.value, filter(e.child, level-1))
			}
		}
		return f.remember(k, f.finish(base))
	}
	return filter(s, f.Levels)
}

// layers returns the nodes of s at each level down to lowest, indexed by level.
func (f *Forest) layers(s Set, lowest int) [][]Set {
	layers := make([][]Set, f.Levels+1)
	if s != Empty {
		layers[f.Levels] = []Set{s}
	}
	for level := f.Levels; level > lowest; level-- {
		var below []Set
		for _, node := range layers[level] {
			for i := range f.size(node) {
				below = append(below, f.edge(node, i).child)
			}
		}
		slices.Sort(below)
		layers[level-1] = slices.Compact(below)
		f.poll()
	}
	return layers
}

func (f *Forest) valuesOf(nodes []Set) (values []uint32) {
	for _, node := range nodes {
		for i := range f.size(node) {
			v := f.edge(node, i).value
			if at, found := slices.BinarySearch(values, v); !found {
				values = slices.Insert(values, at, v)
			}
		}
	}
	return values
}

// Least returns the least vector of a set that is not empty, with the value of level l at index l-1.
func (f *Forest) Least(s Set) []uint32 {
	values := make([]uint32, f.Levels)
	for level := f.Levels; level > 0; level-- {
		values[level-1], s = f.edge(s, 0).value, f.edge(s, 0).child
	}
	return values
}
