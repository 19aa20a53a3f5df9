package kernel

import "math/bits"

// A cache maps non-zero keys to a fixed number of words. It is a Go map without
// the generality, which the inner loop cannot afford.
type cache struct {
	// entries holds a key and then its words, for each position.
	entries []uint64
	stride  uint64
	shift   uint8
	used    int
}

func newCache(words, size int) cache {
	return cache{entries: make([]uint64, size*(words+1)), stride: uint64(words + 1), shift: uint8(64 - bits.TrailingZeros(uint(size)))}
}

func spread(key uint64, shift uint8) uint64 { return key * 0x9e3779b97f4a7c15 >> (shift & 63) }

// home returns where the search for key begins.
func (c *cache) home(key uint64) uint64 { return spread(key, c.shift) * c.stride }

// large reports whether the cache has outgrown the processor's own.
func (c *cache) large() bool { return len(c.entries) > 1<<16 }

// position returns where key is, or else where it belongs.
func (c *cache) position(key uint64) uint64 {
	at := c.home(key)
	for c.entries[at] != key && c.entries[at] != 0 {
		if at += c.stride; at == uint64(len(c.entries)) {
			at = 0
		}
	}
	return at
}

// find returns the words for key, or nil. More may follow them in the slice.
func (c *cache) find(key uint64) []uint64 {
	if at := c.position(key); c.entries[at] != 0 {
		return c.entries[at+1:]
	}
	return nil
}

// put returns the new entry's position.
func (c *cache) put(key uint64, words []uint64) uint64 {
	// While it is small it is kept sparse, so that the first look nearly always succeeds.
	if size := len(c.entries) / int(c.stride); c.used*2 >= size || c.used*8 >= size && !c.large() {
		old := *c
		*c = newCache(len(words), 2*size)
		for at := 0; at < len(old.entries); at += int(old.stride) {
			if old.entries[at] != 0 {
				c.put(old.entries[at], old.entries[at+1:at+int(old.stride)])
			}
		}
	}
	at := c.position(key)
	c.entries[at] = key
	copy(c.entries[at+1:], words)
	c.used++
	return at
}
