package vector

import (
	"sync/atomic"
)

// Bucket is the number of entries that Scan looks at for each hash.
const Bucket = 8

// Home returns the first position of a hash's bucket in a table of that many buckets.
func Home(hash uint64, buckets int) uint32 { return uint32(hash>>32*uint64(buckets)>>32) * Bucket }

// Tag returns the part of a hash that an entry holds above its low bits.
func Tag(hash uint64, low uint) uint32 { return uint32(hash >> (low & 63) << (low & 63)) }

// Scan sets positions[i] to that of the first entry in the bucket of hashes[i]
// that is zero or has its tag, or else of the bucket's last. Other goroutines may
// be filling the table's zero entries.
func Scan(positions []uint32, hashes []uint64, table []uint32, low uint) {
	if len(hashes) == 0 {
		return
	}
	_, _ = positions[len(hashes)-1], &table[Bucket-1] // the assembly checks no bounds
	if !scanFast(positions, hashes, table, low) {
		scanPortable(positions, hashes, table, low)
	}
}

func scanPortable(positions []uint32, hashes []uint64, table []uint32, low uint) {
	// Reading every bucket first lets the cache misses overlap.
	for i, hash := range hashes {
		positions[i] = atomic.LoadUint32(&table[Home(hash, len(table)/Bucket)])
	}
	for i, hash := range hashes {
		at, tag := Home(hash, len(table)/Bucket), Tag(hash, low)
		for last := at + Bucket - 1; at < last; at++ {
			if entry := atomic.LoadUint32(&table[at]); entry == 0 || (entry^tag)>>low == 0 {
				break
			}
		}
		positions[i] = at
	}
}
