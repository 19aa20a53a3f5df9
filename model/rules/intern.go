package rules

// An Interner numbers values from 0 in the order first met. The zero value is empty.
type Interner[K comparable] struct {
	ids  map[K]uint32
	keys []K
}

// ID returns the number of k, giving it the next if it is new.
func (in *Interner[K]) ID(k K) uint32 {
	id, ok := in.ids[k]
	if !ok {
		if in.ids == nil {
			in.ids = map[K]uint32{}
		}
		id = uint32(len(in.keys))
		in.ids[k] = id
		in.keys = append(in.keys, k)
	}
	return id
}

// At returns the value numbered id.
func (in *Interner[K]) At(id uint32) K { return in.keys[id] }

// Ref is At without the copy. The value must not be changed.
func (in *Interner[K]) Ref(id uint32) *K { return &in.keys[id] }

// All returns the values, by number. They must not be changed.
func (in *Interner[K]) All() []K { return in.keys }

// Len returns how many values there are.
func (in *Interner[K]) Len() int { return len(in.keys) }

// A Memo makes each value once. The zero value is empty.
type Memo[K comparable, V any] struct{ made map[K]V }

// Get returns the value for k, calling create if there is none yet.
func (m *Memo[K, V]) Get(k K, create func() V) V {
	v, ok := m.made[k]
	if !ok {
		v = create()
		if m.made == nil {
			m.made = map[K]V{}
		}
		m.made[k] = v
	}
	return v
}

// WithIndex returns s, grown with zeros if need be so that i is an index of it.
func WithIndex[T any, I ~int | ~uint32](s []T, i I) []T {
	if int(i) < len(s) {
		return s
	}
	return append(s, make([]T, int(i)+1-len(s))...)
}
