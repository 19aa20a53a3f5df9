package mdd

import "slices"

// An open relation gains moves while a closure is being computed, for steps that cannot all be listed in advance.
// Results that were remembered must stay true, so a move may be added only if it applies to no vector that
// the relation has been given. Only a Closure can use one.

// Open returns an open relation at a level, with no moves yet.
func (f *Forest) Open(level int) Relation {
	f.relations.all = append(f.relations.all, relation{level: level})
	return Relation(len(f.relations.all) - 1)
}

// Extend adds to an open relation a move, which goes on with next.
func (f *Forest) Extend(id Relation, m Move, next Relation) {
	r := &f.relations.all[id]
	if missing := int(m.From) + 1 - len(r.byFrom); missing > 0 {
		r.byFrom = append(r.byFrom, make([][]arc, missing)...)
	}
	if a := (arc{m, next}); !slices.Contains(r.byFrom[m.From], a) {
		r.byFrom[m.From] = append(r.byFrom[m.From], a)
	}
}

// Below returns the open part of an open relation that leaves alone every level above this one.
func (f *Forest) Below(id Relation, level int) Relation {
	for ; f.relations.all[id].level > level; id = f.relations.all[id].pass {
		if f.relations.all[id].pass == Nothing {
			pass := f.Open(f.relations.all[id].level - 1)
			f.relations.all[id].pass = pass
		}
	}
	return id
}

// NewOpenClosure returns a closure under a new open relation, and that relation. Before any step that
// begins at a level is taken from a value there and a set below it, meet is told of them, and may add moves.
func (f *Forest) NewOpenClosure(meet func(level int, value uint32, below Set)) (*Closure, Relation) {
	r := f.Open(f.Levels)
	f.Below(r, 1)
	c := f.NewClosure(r)
	c.meet = meet
	return c, r
}

// A Purpose is one reason for scanning sets.
type Purpose uint32

// NewPurpose returns one for which nothing has been scanned.
func (f *Forest) NewPurpose() Purpose { return Purpose(f.newOperation()) }

// Scan visits the values of s, which is at a level, down to the lowest. It may leave out what it has visited for the same purpose.
func (f *Forest) Scan(s Set, level, lowest int, purpose Purpose, visit func(level int, value uint32)) {
	k := keyOf(uint32(purpose), s, Empty)
	if _, seen := f.recall(k); seen {
		return
	}
	for i := range f.size(s) {
		e := f.edge(s, i)
		visit(level, e.value)
		if level > lowest {
			f.Scan(e.child, level-1, lowest, purpose, visit)
		}
	}
	f.remember(k, Empty)
}

// Stop ends the computation with an error; see Catch.
func Stop(err error) { panic(stop{err}) }
