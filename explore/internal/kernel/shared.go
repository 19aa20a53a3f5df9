package kernel

import (
	"math/bits"
	"sync"
	"sync/atomic"

	"github.com/recount/recount/explore/internal/memory"
	"github.com/recount/recount/explore/internal/tables"
	"github.com/recount/recount/model/rules"
)

// Shared is what the kernels of one search have in common: the tables, and the
// layout of a packed state, which the package comment explains.
type Shared struct {
	// RWMutex guards Tables, its Program and the layout. Only forked glances hold it for reading.
	sync.RWMutex
	Tables *tables.Tables

	budget  *memory.Budget
	kernels []*Kernel
	// places holds each slot's bit positions, lowest first.
	places [][]int
	bits   atomic.Int64
}

// NewShared returns the shared part for a program.
func NewShared(p *rules.Program, budget *memory.Budget) *Shared {
	return &Shared{Tables: tables.New(p), budget: budget, places: make([][]int, len(p.Slots))}
}

// Close frees the memory of every kernel.
func (s *Shared) Close() {
	for _, k := range s.kernels {
		k.deltas.free()
		k.sparse.free()
		for _, f := range k.folds {
			f.combined.free()
		}
	}
}

// Words returns how many words a state takes, so far.
func (s *Shared) Words() int { return wordsFor(int(s.bits.Load())) }

// Width returns how many bytes a state takes, so far.
func (s *Shared) Width() int { return widthFor(int(s.bits.Load())) }

func wordsFor(bits int) int { return max(1, (bits+63)/64) }
func widthFor(bits int) int { return max(1, (bits+7)/8) }

// fit gives a slot enough bits for v.
func (s *Shared) fit(slot rules.Slot, v rules.Value) {
	// With a symmetry, time goes on unpacking successors, and memory is to spare. Whole bytes are quicker to move than scattered bits.
	atOnce := 1
	if s.Tables.Program.Symmetry != nil {
		atOnce = 8
	}
	for len(s.places[slot]) < bits.Len32(v) || len(s.places[slot])%atOnce != 0 {
		s.places[slot] = append(s.places[slot], int(s.bits.Add(1)-1))
	}
}

// flip toggles in packed the places of the bits of v. It reports whether all lie within packed.
func (s *Shared) flip(packed []uint64, slot rules.Slot, v rules.Value) bool {
	s.fit(slot, v)
	for ; v != 0; v &= v - 1 {
		place := s.places[slot][bits.TrailingZeros32(v)]
		if place/64 >= len(packed) {
			return false
		}
		packed[place/64] ^= 1 << (place % 64)
	}
	return true
}

// Pack returns states packed in Words words each. The caller holds the lock.
func (s *Shared) Pack(states ...rules.State) []uint64 {
	for _, state := range states {
		for slot, v := range state {
			s.fit(rules.Slot(slot), v)
		}
	}
	words := s.Words()
	packed := make([]uint64, words*len(states))
	for i, state := range states {
		for slot, v := range state {
			s.flip(packed[i*words:(i+1)*words], rules.Slot(slot), v)
		}
	}
	return packed
}

// Unpack is the inverse of Pack for one state. The caller holds the lock.
func (s *Shared) Unpack(packed []uint64) rules.State {
	state := make(rules.State, len(s.places))
	for slot, places := range s.places {
		for bit, place := range places {
			if place/64 < len(packed) {
				state[slot] |= uint32(packed[place/64]>>(place%64)&1) << bit
			}
		}
	}
	return state
}

// Lock waits busily at first. The lock is seldom held for as long as it takes to put a thread to sleep and wake it.
func (s *Shared) Lock() {
	for range 1 << 17 {
		if s.TryLock() {
			return
		}
	}
	s.RWMutex.Lock()
}
