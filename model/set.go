package model

import (
	"iter"
	"math/bits"
)

// A set holds small indices: of nodes, timers or rules.
type set uint32

func one(i int) set { return 1 << i }
func all(n int) set { return 1<<n - 1 }

func (s set) has(i int) bool { return s>>i&1 == 1 }
func (s set) len() int       { return bits.OnesCount32(uint32(s)) }
func (s set) first() int     { return bits.TrailingZeros32(uint32(s)) }

func (s set) each() iter.Seq[int] {
	return func(yield func(int) bool) {
		for rest := s; rest != 0; rest &= rest - 1 {
			if !yield(rest.first()) {
				return
			}
		}
	}
}

// pick returns the elements of from at the set's indices.
func pick[T any](s set, from []T) []T {
	picked := make([]T, 0, s.len())
	for i := range s.each() {
		picked = append(picked, from[i])
	}
	return picked
}
