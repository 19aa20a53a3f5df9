//go:build race

package store

import "encoding/binary"

// readWord is as in word.go, but touches only the n bytes that it returns, so
// that the race detector sees the accesses whose results count.
func readWord(data []byte, n int) uint64 {
	var word [8]byte
	copy(word[:], data[:n])
	return binary.LittleEndian.Uint64(word[:])
}
