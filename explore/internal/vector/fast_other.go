//go:build !amd64 || purego

package vector

func gatherFast([]uint32, []uint64, int, uint64, uint8) bool { return false }

func scanFast([]uint32, []uint64, []uint32, uint) bool { return false }
