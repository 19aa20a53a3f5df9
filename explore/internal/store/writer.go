package store

import (
	"context"
	"encoding/binary"
	"slices"
	"sync/atomic"

	"github.com/recount/recount/explore/internal/packed"
	"github.com/recount/recount/explore/internal/vector"
)

// group is how many states are located in the index before any is looked at,
// so that the cache misses overlap instead of following one another.
const group = 256

// A locator holds the hashes of a group, and the positions in the index from which to look for them.
type locator struct {
	hashes    [group]uint64
	positions [group]uint32
}

// hash is the same for a state however many zero words follow it.
func hash[W packed.Width](states []uint64, i, words int) uint64 {
	words = packed.Words[W](words)
	var h uint64
	for w := words - 1; w >= 0; w-- {
		h = mix(h ^ states[i*words+w])
	}
	return h
}

// locate fills in l for up to group states, and returns their hashes.
func locate[W packed.Width](l *locator, s *Store, states []uint64, words int) []uint64 {
	hashes := l.hashes[:len(states)/words]
	for i := range hashes {
		hashes[i] = hash[W](states, i, words)
	}
	vector.Scan(l.positions[:], hashes, s.index, s.idBits)
	return hashes
}

func (s *Store) tag(hash uint64) uint32 { return vector.Tag(hash, s.idBits) }
func (s *Store) idMask() uint32         { return uint32(uint64(1)<<(s.idBits&63) - 1) }

// after returns the position at which probing goes on.
func (s *Store) after(at uint32) uint32 {
	if int(at) == len(s.index)-1 {
		return 0
	}
	return at + 1
}

// A Writer is one goroutine's access to the index.
type Writer struct {
	s *Store
	locator
	// chunk is the one being filled, if not 0.
	chunk  int
	filled int
	width  int
	added  []Span
	// recent holds stored states by their hash, each overwriting the last.
	recent     []uint64
	recentBits uint8
	sink       byte
}

// NewWriter returns a writer for one goroutine.
func (s *Store) NewWriter() *Writer { return &Writer{s: s} }

// probe looks for a state from index position at. It returns its ID, or else 0
// and the position of the empty entry where it belongs.
func (s *Store) probe(state []uint64, at, tag uint32) (ID, uint32) {
	index, idMask := s.index, s.idMask()
	for ; ; at = s.after(at) {
		entry := atomic.LoadUint32(&index[at])
		if entry == 0 {
			return 0, at
		}
		if id := entry ^ tag; id <= idMask && s.chunks[id/ChunkLen].equal(int(id%ChunkLen), state) {
			return id, at
		}
	}
}

// equal compares with a stored state, which may be narrower or wider.
func (c *chunk) equal(i int, state []uint64) bool {
	data, left := c.data[i*int(c.width):], int(c.width)
	var differ uint64
	for w := 0; w < len(state) || left > 0; w, left = w+1, left-8 {
		var word uint64
		if w < len(state) {
			word = state[w]
		}
		if left > 0 {
			word ^= readWord(data[8*w:], min(left, 8))
		}
		differ |= word
	}
	return differ == 0
}

// Find appends to ids the ID of each state, or 0 for one that is not stored.
func (w *Writer) Find(ids []ID, states []uint64, words int) ([]ID, error) {
	s := w.s
	s.resizing.RLock()
	defer s.resizing.RUnlock()
	for len(states) > 0 && s.broken == nil {
		hashes := packed.Select(words, locate[packed.One], locate[packed.Two], locate[packed.Many])(&w.locator, s, states[:min(len(states), group*words)], words)
		// Read each likely state first, so that the cache misses overlap.
		for _, at := range w.positions[:len(hashes)] {
			if id := atomic.LoadUint32(&s.index[at]) & s.idMask(); id != 0 {
				c := &s.chunks[id/ChunkLen]
				w.sink += c.data[id%ChunkLen*c.width]
			}
		}
		for i, h := range hashes {
			id, _ := s.probe(states[:words], w.positions[i], s.tag(h))
			ids, states = append(ids, id), states[words:]
		}
	}
	return ids, s.broken
}

// Add stores the states that are new, each of width bytes rounded up to that many
// words. It may overwrite states. It returns the new ones, even with
// an error, in spans that are valid until the next call. After an error it must not be called again.
func (w *Writer) Add(ctx context.Context, states []uint64, words, width int) ([]Span, error) {
	w.added = w.added[:0]
	if width > w.width {
		w.chunk, w.width = 0, width
	}
	if len(w.recent) == words<<w.recentBits {
		states = packed.Select(words, dropRecent[packed.One], dropRecent[packed.Two], dropRecent[packed.Many])(w.recent, w.recentBits, states, words)
	} else if len(states) >= group*words {
		// Every entry must be a stored state, so all start as one that is about to be.
		w.recent = slices.Repeat(states[:words], 1<<w.recentBits)
	}
	for {
		var err error
		states, err = w.addWhileRoom(states, words)
		if err == nil && len(states) > 0 {
			err = w.s.grow(ctx)
		}
		if err != nil || len(states) == 0 {
			return w.added, err
		}
	}
}

// dropRecent drops the states that are in recent, and puts the others there. Most
// duplicates come from the same steps in another order, and so follow soon after
// the original: this spares them the index, and takes no branch to do it.
func dropRecent[W packed.Width](recent []uint64, bits uint8, states []uint64, words int) []uint64 {
	words = packed.Words[W](words)
	kept := 0
	for i := range len(states) / words {
		at := int(hash[W](states, i, words)>>((64-bits)&63)) * words
		var differ uint64
		for j := range words {
			word := states[i*words+j]
			differ |= word ^ recent[at+j]
			recent[at+j], states[kept*words+j] = word, word
		}
		kept += int((differ | -differ) >> 63)
	}
	return states[:kept*words]
}

// addWhileRoom returns the states that must wait for the index to grow.
func (w *Writer) addWhileRoom(states []uint64, words int) ([]uint64, error) {
	s := w.s
	s.resizing.RLock()
	defer s.resizing.RUnlock()
	w.recentBits = uint8(min(s.idBits-7, 16))
	if words > 3 {
		w.recentBits = min(w.recentBits, 12) // or it would not fit in the processor's cache
	}
	add := packed.Select(words, addGroup[packed.One], addGroup[packed.Two], addGroup[packed.Many])
	for len(states) > 0 && s.broken == nil {
		if w.chunk == 0 || w.filled == ChunkLen {
			var err error
			w.chunk, err = s.begin(w.width)
			if w.chunk == 0 {
				return states, err
			}
			w.filled = 0
		}
		n := words * min(len(states)/words, group, ChunkLen-w.filled)
		add(w, states[:n], words)
		states = states[n:]
	}
	return states, s.broken
}

// addGroup adds states that all fit in the current chunk.
func addGroup[W packed.Width](w *Writer, states []uint64, words int) {
	words = packed.Words[W](words)
	s, c := w.s, &w.s.chunks[w.chunk]
	base, filled := uint32(w.chunk*ChunkLen), w.filled
	hashes := locate[W](&w.locator, s, states, words)
	// Most states whose tag is in the index are duplicates. They are found first,
	// and then compared together, so that those cache misses overlap too.
	index, idMask := s.index, s.idMask()
	var matches, unseen [group]uint8
	var matched, unseens int
	var ids [group]ID
	for i, h := range hashes {
		entry := atomic.LoadUint32(&index[w.positions[i]])
		ids[i], matches[uint8(matched)], unseen[uint8(unseens)] = entry&idMask, uint8(i), uint8(i)
		// An empty entry has no ID, so this is 1 just if the entry has the tag and an ID.
		found := int((uint64((entry^s.tag(h))&^idMask) - 1) & -uint64(entry&idMask) >> 63)
		matched, unseens = matched+found, unseens+1-found
	}
	var sink byte
	for _, i := range matches[:matched] {
		other := &s.chunks[ids[i]/ChunkLen]
		sink += other.data[ids[i]%ChunkLen*other.width]
	}
	w.sink = sink // or the compiler would drop the reads
	for _, i := range matches[:matched] {
		if !s.chunks[ids[i]/ChunkLen].equal(int(ids[i]%ChunkLen), states[int(i)*words:][:words]) {
			unseen[unseens] = i
			unseens++
		}
	}
	for _, i := range unseen[:unseens] {
		state, at := states[int(i)*words:][:words], w.positions[i]
		tag := s.tag(hashes[i])
		for {
			var id ID
			id, at = s.probe(state, at, tag)
			if id != 0 {
				break
			}
			for j, word := range state {
				binary.LittleEndian.PutUint64(c.data[filled*w.width+8*j:], word)
			}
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
