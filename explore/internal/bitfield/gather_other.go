//go:build !amd64 || purego

package bitfield

func gatherFast([]uint32, []uint64, int, uint64, uint8) bool { return false }
