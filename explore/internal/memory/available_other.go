//go:build !linux && !darwin && !js

package memory

import (
	"errors"

	system "github.com/pbnjay/memory"
)

// Available returns the bytes that this process could still take.
func Available() (int64, error) {
	free := system.FreeMemory()
	if free == 0 {
		return 0, errors.New("the system does not say")
	}
	return int64(free), nil
}
