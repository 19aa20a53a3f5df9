//go:build !race

package memory

import "golang.org/x/sys/unix"

// offHeap is 1 where the Go runtime does not count mapped pages itself.
const offHeap = 1

func mapPages(size int) ([]byte, error) {
	data, err := unix.Mmap(-1, 0, size, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANON)
	if err == nil {
		// Huge pages spare a hash table most of its TLB misses. They are only advice.
		_ = unix.Madvise(data, unix.MADV_HUGEPAGE)
	}
	return data, err
}

func unmapPages(data []byte) {
	if err := unix.Munmap(data); err != nil {
		panic("memory: freeing what Make did not return: " + err.Error())
	}
}
