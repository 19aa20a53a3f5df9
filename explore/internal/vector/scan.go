package vector

import (
	"math/bits"
	"sync/atomic"
)

// Bucket is the number of entries that Scan looks at for each hash.
const Bucket = 8

// Home returns the first position of a hash's bucket in a table of 1<<size entries,
// and its tag, which takes the bits of an entry above size.
func Home(hash uint64, size uint) (at, tag uint32) {
	return uint32(hash>>((64-size)&63)) &^ (Bucket - 1), uint32(hash >> 32 << (size & 63))
}

// Scan sets positions[i] to that of the first entry in the bucket of hashes[i]
// that is zero or has its tag, or else of the bucket's last. The table's length is a
// power of two, at least a bucket. Other goroutines may be filling its zero entries.
func Scan(positions []uint32, hashes []uint64, table []uint32) {
	if len(hashes) == 0 {
		return
	}
	_, _ = positions[len(hashes)-1], table[Bucket-1] // the assembly checks no bounds
	if size := uint(bits.Len(uint(len(table))) - 1); !scanFast(positions, hashes, table, size) {
		scanPortable(positions, hashes, table, size)
	}
}

func scanPortable(positions []uint32, hashes []uint64, table []uint32, size uint) {
	// Reading every bucket first lets the cache misses overlap.
	for i, hash := range hashes {
		at, _ := Home(hash, size)
		positions[i] = atomic.LoadUint32(&table[at])
	}
	for i, hash := range hashes {
		at, tag := Home(hash, size)
		for last := at + Bucket - 1; at < last; at++ {
			if entry := atomic.LoadUint32(&table[at]); entry == 0 || (entry^tag)>>size == 0 {
				break
			}
		}
		positions[i] = at
	}
}
