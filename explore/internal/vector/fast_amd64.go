//go:build !purego

package vector

import "golang.org/x/sys/cpu"

//go:noescape
func gatherBMI2(dst *uint32, n int, src *uint64, stride int, mask, shift uint64)

func gatherFast(dst []uint32, src []uint64, stride int, mask uint64, shift uint8) bool {
	if cpu.X86.HasBMI2 {
		gatherBMI2(&dst[0], len(dst), &src[0], stride, mask, uint64(shift))
	}
	return cpu.X86.HasBMI2
}

//go:noescape
func scanAVX2(positions *uint32, hashes *uint64, n int, table *uint32, buckets int, low uint64)

func scanFast(positions []uint32, hashes []uint64, table []uint32, low uint) bool {
	able := cpu.X86.HasAVX2 && cpu.X86.HasBMI2
	if able {
		scanAVX2(&positions[0], &hashes[0], len(hashes), &table[0], len(table)/Bucket, uint64(low))
	}
	return able
}
