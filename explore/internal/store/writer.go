package store

import (
	"context"
	"sync/atomic"
)

// group is how many states are hashed, and their index entries fetched, before any is looked at.
const group = 128

type hasher struct {
	hashes [group]uint64
	sink   uint32
}

// prepare hashes up to group states and reads each one's home in the index, so
// that the cache misses overlap instead of following one another.
func (p *hasher) prepare(s *Store, states []uint64, words int) []uint64 {
	hashes := p.hashes[:len(states)/words]
	for i := range hashes {
		hashes[i] = hash(states[i*words : (i+1)*words])
	}
	index, shift, sink := s.index, (64-s.indexBits)&63, p.sink
	for _, h := range hashes {
		sink += atomic.LoadUint32(&index[h>>shift])
	}
	p.sink = sink
	return hashes
}

// A Writer is one goroutine's access to the index.
type Writer struct {
	s *Store
	hasher
	// chunk is the one being filled, if not 0.
	chunk  int
	filled int
	width  int
	added  []Span
}

// NewWriter returns a writer for one goroutine.
func (s *Store) NewWriter() *Writer { return &Writer{s: s} }

// probe looks for a state from index position at. It returns its ID, or else 0
// and the position of the empty entry where it belongs.
func (s *Store) probe(state []uint64, at uint64, tag uint32) (ID, uint64) {
	index, idMask := s.index, uint32(len(s.index)-1)
	for ; ; at = (at + 1) & uint64(idMask) {
		entry := atomic.LoadUint32(&index[at])
		if entry == 0 {
			return 0, at
		}
		if id := entry ^ tag; id <= idMask && s.chunks[id/ChunkLen].equal(int(id%ChunkLen), state) {
			return id, at
		}
	}
}

// Find appends to ids the ID of each state, or 0 for one that is not stored.
func (w *Writer) Find(ids []ID, states []uint64, words int) ([]ID, error) {
	s := w.s
	s.resizing.RLock()
	defer s.resizing.RUnlock()
	for len(states) > 0 && s.broken == nil {
		for _, h := range w.prepare(s, states[:min(len(states), group*words)], words) {
			at, tag := s.home(h)
			id, _ := s.probe(states[:words], at, tag)
			ids, states = append(ids, id), states[words:]
		}
	}
	return ids, s.broken
}

// Add stores the states that are new, each of that many words with nothing set
// beyond width bytes. It returns them, even with an error, in spans that are
// valid until the next call.
func (w *Writer) Add(ctx context.Context, states []uint64, words, width int) ([]Span, error) {
	w.added = w.added[:0]
	if width > w.width {
		w.chunk, w.width = 0, width
	}
	for {
		var err error
		if states, err = w.addWhileRoom(states, words); err == nil && len(states) > 0 {
			err = w.s.grow(ctx)
		}
		if err != nil || len(states) == 0 {
			return w.added, err
		}
	}
}

// addWhileRoom returns the states that must wait for the index to grow.
func (w *Writer) addWhileRoom(states []uint64, words int) ([]uint64, error) {
	s := w.s
	s.resizing.RLock()
	defer s.resizing.RUnlock()
	for len(states) > 0 && s.broken == nil {
		if w.chunk == 0 || w.filled == ChunkLen {
			var err error
			if w.chunk, err = s.begin(w.width); w.chunk == 0 {
				return states, err
			}
			w.filled = 0
		}
		n := words * min(len(states)/words, group, ChunkLen-w.filled)
		w.addGroup(states[:n], words)
		states = states[n:]
	}
	return states, s.broken
}

// addGroup adds states that all fit in the current chunk.
func (w *Writer) addGroup(states []uint64, words int) {
	s, c := w.s, &w.s.chunks[w.chunk]
	base, filled := uint32(w.chunk*ChunkLen), w.filled
	for i, h := range w.prepare(s, states, words) {
		state := states[i*words : (i+1)*words]
		at, tag := s.home(h)
		for {
			var id ID
			if id, at = s.probe(state, at, tag); id != 0 {
				break
			}
			c.put(filled, state)
			if atomic.CompareAndSwapUint32(&s.index[at], 0, tag|base|uint32(filled)) {
				filled++
				break
			}
		}
	}
	if filled > w.filled {
		w.added = Join(w.added, Span{base + uint32(w.filled), uint32(filled - w.filled)})
		w.filled, c.filled = filled, uint32(filled)
	}
}

// Join appends a span to a list, merging it with the last if it follows on in the same chunk.
func Join(spans []Span, span Span) []Span {
	if n := len(spans) - 1; n >= 0 && spans[n].First+spans[n].Len == span.First && span.First%ChunkLen != 0 {
		spans[n].Len += span.Len
		return spans
	}
	return append(spans, span)
}
