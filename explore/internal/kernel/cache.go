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

// position returns where key is, or else where it belongs.
func (c *cache) position(key uint64) uint64 {
	at := (key * 0x9e3779b97f4a7c15 >> (c.shift & 63)) * c.stride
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

func (c *cache) put(key uint64, words []uint64) {
	if size := len(c.entries) / int(c.stride); c.used*2 >= size {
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
}
