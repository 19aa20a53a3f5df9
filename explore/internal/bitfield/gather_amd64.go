//go:build !purego

package bitfield

import "golang.org/x/sys/cpu"

//go:noescape
func gatherBMI2(dst *uint32, n int, src *uint64, stride int, mask, shift uint64)

func gatherFast(dst []uint32, src []uint64, stride int, mask uint64, shift uint8) bool {
	if cpu.X86.HasBMI2 {
		gatherBMI2(&dst[0], len(dst), &src[0], stride, mask, uint64(shift))
	}
	return cpu.X86.HasBMI2
}
