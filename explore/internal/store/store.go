package store

import (
	"context"
	"errors"
	"math/bits"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/recount/recount/explore/internal/memory"
	"github.com/recount/recount/explore/internal/packed"
)

// An ID numbers a state. No state has ID 0, and not every ID is used.
type ID = uint32

// A Span is consecutive states of one chunk.
type Span struct {
	First ID
	Len   uint32
}

// ErrFull says that IDs have run out.
var ErrFull = errors.New("the limit of 3.6 billion states was reached")

const (
	chunkBits = 11
	// ChunkLen is the number of IDs in a chunk. No Span crosses a multiple of it.
	ChunkLen = 1 << chunkBits
	// padding lets the last state of a chunk be read and written in whole words.
	padding = 8
)

// A Store is safe for concurrent use, through one Writer a goroutine.
type Store struct {
	budget  *memory.Budget
	workers int

	// resizing is held for reading by every operation, and for writing to replace index and chunks.
	resizing sync.RWMutex
	index    []uint32
	idBits   uint
	chunks   []chunk
	// broken is why the index is unusable. The log can still be read.
	broken error

	allocating sync.Mutex
	begun      int
	slab       []byte
	slabs      memory.Pool
}

type chunk struct {
	data  []byte
	width uint32
	// filled is written by the chunk's writer, and read only to rebuild the index.
	filled uint32
}

// New returns an empty store that rebuilds its index on this many goroutines.
func New(budget *memory.Budget, workers int) *Store {
	const firstBits = 14 // small enough for the Go heap
	return &Store{
		budget: budget, workers: workers, begun: 1, slabs: memory.Pool{Budget: budget},
		index: make([]uint32, 1<<firstBits), idBits: firstBits, chunks: make([]chunk, chunksFor(1<<firstBits)),
	}
}

// chunksFor returns how many chunks fill an index to 85%.
func chunksFor(entries int) int { return entries / ChunkLen * 17 / 20 }

// larger returns the next size of index. Once it is of any size it grows by
// halves and thirds in turn, which wastes less memory than doubling.
func larger(entries int) int {
	switch {
	case entries < 1<<20:
		return 4 * entries
	case entries < 1<<21:
		return 2 * entries
	case entries&(entries-1) == 0:
		return entries / 2 * 3
	}
	return entries / 3 * 4
}

// Close frees the store's memory.
func (s *Store) Close() {
	memory.Free(s.budget, s.index)
	s.slabs.Free()
	s.index, s.chunks = nil, nil
}

// Bound returns a number above every ID. No writer may be at work.
func (s *Store) Bound() int { return s.begun * ChunkLen }

// Load appends the states of a span to dst, each as that many words.
func (s *Store) Load(dst []uint64, span Span, words int) []uint64 {
	s.resizing.RLock()
	defer s.resizing.RUnlock()
	return s.chunks[span.First/ChunkLen].load(dst, int(span.First%ChunkLen), int(span.Len), words)
}

func (c *chunk) load(dst []uint64, first, n, words int) []uint64 {
	at := len(dst)
	dst = slices.Grow(dst, n*words)[:at+n*words]
	for w := range words {
		width, size := int(c.width), min(int(c.width)-8*w, 8)
		for i := range n {
			var word uint64
			if size > 0 {
				word = readWord(c.data[(first+i)*width+8*w:], size)
			}
			dst[at+i*words+w] = word
		}
	}
	return dst
}

func mix(x uint64) uint64 {
	hi, lo := bits.Mul64(x, 0x9e3779b97f4a7c15)
	return (hi ^ lo) * 0xd6e8feb86659fd93
}

// begin starts a chunk. It returns 0 if the index must grow first.
func (s *Store) begin(width int) (int, error) {
	s.allocating.Lock()
	defer s.allocating.Unlock()
	if s.begun == len(s.chunks) {
		return 0, nil
	}
	size := width*ChunkLen + padding
	if len(s.slab) < size {
		// Small searches stay on the Go heap, and never touch a whole huge page.
		slab := size
		if s.begun > 32 {
			slab = (size + memory.HugePage - 1) / memory.HugePage * memory.HugePage
		}
		s.slab = memory.Take[byte](&s.slabs, slab)
		if s.slabs.Err != nil {
			return 0, s.slabs.Err
		}
	}
	s.chunks[s.begun] = chunk{data: s.slab[:size:size], width: uint32(width)}
	s.slab = s.slab[size:]
	s.begun++
	return s.begun - 1, nil
}

// grow enlarges the index, unless another writer just has.
func (s *Store) grow(ctx context.Context) error {
	s.resizing.Lock()
	defer s.resizing.Unlock()
	entries := larger(len(s.index))
	switch {
	case s.broken != nil || s.begun < len(s.chunks):
		return s.broken
	case int64(entries) > 1<<32:
		return ErrFull
	case 4*int64(entries-len(s.index)) > s.budget.Room():
		return memory.ErrLimit
	}
	memory.Free(s.budget, s.index)
	s.idBits = uint(bits.Len(uint(entries - 1)))
	s.index, s.broken = memory.Make[uint32](s.budget, entries)
	if s.broken != nil {
		return s.broken
	}
	s.chunks = append(s.chunks, make([]chunk, chunksFor(entries)-len(s.chunks))...)
	var next atomic.Int64
	var done sync.WaitGroup
	for range min(s.workers, 1+s.begun/32) {
		done.Go(func() {
			var r reindexer
			for c := int(next.Add(1)); c < s.begun && ctx.Err() == nil; c = int(next.Add(1)) {
				r.add(s, c)
			}
		})
	}
	done.Wait()
	s.broken = context.Cause(ctx)
	return s.broken
}

// A reindexer enters the states of one chunk after another into a new index.
type reindexer struct {
	states []uint64
	locator
}

func (r *reindexer) add(s *Store, number int) {
	c := &s.chunks[number]
	words := int(c.width+7) / 8
	for first := 0; first < int(c.filled); first += group {
		r.states = c.load(r.states[:0], first, min(group, int(c.filled)-first), words)
		for i, h := range packed.Select(words, locate[packed.One], locate[packed.Two], locate[packed.Many])(&r.locator, s, r.states, words) {
			entry := s.tag(h) | uint32(number*ChunkLen+first+i)
			for at := r.positions[i]; atomic.LoadUint32(&s.index[at]) != 0 || !atomic.CompareAndSwapUint32(&s.index[at], 0, entry); {
				at = s.after(at)
			}
		}
	}
}
