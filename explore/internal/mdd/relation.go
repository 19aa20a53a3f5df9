package mdd

import (
	"cmp"
	"encoding/binary"
	"slices"
)

// A Relation maps vectors to vectors. It leaves alone the levels that it does not mention.
type Relation uint32

const (
	// Nothing relates no vector to any.
	Nothing Relation = 0
	// Identity relates each vector to itself.
	Identity Relation = 1
)

// A Move is a value of one level, and a value that it may become.
type Move struct{ From, To uint32 }

type arc struct {
	Move
	next Relation
}

// A relation makes one of its arcs' moves at its level and goes on with that
// arc's next, or else leaves the level alone and goes on with pass.
type relation struct {
	level int
	// arcs is sorted by From.
	arcs []arc
	pass Relation
	// An open relation has its arcs in byFrom instead.
	byFrom [][]arc
}

// from returns the arcs that leave a value.
func (r *relation) from(value uint32) []arc {
	if int(value) < len(r.byFrom) {
		return r.byFrom[value]
	}
	arcs := r.arcs
	if len(arcs) > 8 {
		first, _ := slices.BinarySearchFunc(arcs, value, func(a arc, v uint32) int { return cmp.Compare(a.From, v) })
		arcs = arcs[first:]
	}
	for len(arcs) > 0 && arcs[0].From < value {
		arcs = arcs[1:]
	}
	end := 0
	for end < len(arcs) && arcs[end].From == value {
		end++
	}
	return arcs[:end]
}

type relations struct {
	all      []relation
	unique   map[string]Relation
	sums     map[string]Relation
	inverses map[Relation]Relation
	key      []byte
}

func newRelations() relations {
	return relations{all: make([]relation, 2), unique: map[string]Relation{}, sums: map[string]Relation{}, inverses: map[Relation]Relation{Nothing: Nothing, Identity: Identity}}
}

func (rs *relations) intern(r relation) Relation {
	if len(r.arcs) == 0 {
		return r.pass
	}
	add := binary.LittleEndian.AppendUint32
	rs.key = add(add(rs.key[:0], uint32(r.level)), uint32(r.pass))
	for _, a := range r.arcs {
		rs.key = add(add(add(rs.key, a.From), a.To), uint32(a.next))
	}
	id, ok := rs.unique[string(rs.key)]
	if !ok {
		id, rs.all = Relation(len(rs.all)), append(rs.all, r)
		rs.unique[string(rs.key)] = id
	}
	return id
}

func compareArcs(a, b arc) int { return cmp.Or(cmp.Compare(a.From, b.From), cmp.Compare(a.To, b.To)) }

// Step returns the relation that makes one of these distinct moves at a level, and is next below it.
func (f *Forest) Step(level int, moves []Move, next Relation) Relation {
	if next == Nothing {
		return Nothing
	}
	f.poll()
	arcs := make([]arc, len(moves))
	for i, m := range moves {
		arcs[i] = arc{m, next}
	}
	slices.SortFunc(arcs, compareArcs)
	return f.relations.intern(relation{level: level, arcs: arcs})
}

// Inverse returns the relation that leads the other way.
func (f *Forest) Inverse(id Relation) Relation {
	inverse, ok := f.relations.inverses[id]
	if !ok {
		r := f.relations.all[id]
		r.arcs, r.pass = slices.Clone(r.arcs), f.Inverse(r.pass)
		for i, a := range r.arcs {
			r.arcs[i] = arc{Move{a.To, a.From}, f.Inverse(a.next)}
		}
		slices.SortFunc(r.arcs, compareArcs)
		inverse = f.relations.intern(r)
		f.relations.inverses[id] = inverse
	}
	return inverse
}

// Sum returns the union of relations. It may reorder the slice.
func (f *Forest) Sum(parts []Relation) Relation {
	slices.Sort(parts)
	parts = slices.Compact(parts)
	if len(parts) > 0 && parts[0] == Nothing {
		parts = parts[1:]
	}
	switch len(parts) {
	case 0:
		return Nothing
	case 1:
		return parts[0]
	}
	rs := &f.relations
	var name []byte
	var sum relation
	for _, p := range parts {
		name, sum.level = binary.LittleEndian.AppendUint32(name, uint32(p)), max(sum.level, rs.all[p].level)
	}
	if id, ok := rs.sums[string(name)]; ok {
		return id
	}
	f.poll()
	var arcs []arc
	var passes []Relation
	for _, p := range parts {
		if r := rs.all[p]; r.level == sum.level {
			arcs, p = append(arcs, r.arcs...), r.pass
		}
		passes = append(passes, p)
	}
	slices.SortFunc(arcs, compareArcs)
	for len(arcs) > 0 {
		move := arcs[0].Move
		var nexts []Relation
		for ; len(arcs) > 0 && arcs[0].Move == move; arcs = arcs[1:] {
			nexts = append(nexts, arcs[0].next)
		}
		sum.arcs = append(sum.arcs, arc{move, f.Sum(nexts)})
	}
	sum.pass = f.Sum(passes)
	rs.sums[string(name)] = rs.intern(sum)
	return rs.sums[string(name)]
}
