//go:build !race

package store

import "encoding/binary"

// readWord returns the first n bytes of data, 1 to 8, as a number. It reads a
// whole word and discards the excess, which the chunk's writer may be filling.
func readWord(data []byte, n int) uint64 {
	return binary.LittleEndian.Uint64(data) & (^uint64(0) >> ((64 - 8*uint(n)) & 63))
}
