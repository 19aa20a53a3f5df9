// The race detector sees no ordering in atomic operations outside the Go heap.
//go:build !linux || race

package memory

import "runtime/debug"

// offHeap is 1 where the Go runtime does not count mapped pages itself.
const offHeap = 0

func mapPages(size int) ([]byte, error) {
	if size >= 16*HugePage {
		debug.FreeOSMemory() // what this array replaces should not count against it
	}
	return make([]byte, size), nil
}

func unmapPages([]byte) {}
