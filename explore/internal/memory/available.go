package memory

import (
	"fmt"

	"github.com/KimMachineGun/automemlimit/memlimit"
	"github.com/shirou/gopsutil/v4/mem"
)

// DefaultLimit returns three quarters of what the machine has available now,
// or of the container's limit if that is less.
func DefaultLimit() (int64, error) {
	machine, err := mem.VirtualMemory()
	if err != nil {
		return 0, fmt.Errorf("cannot tell how much memory there is, so give a limit: %w", err)
	}
	available := machine.Available
	if container, err := memlimit.FromCgroup(); err == nil { // an error means no container
		available = min(available, container)
	}
	return int64(available / 4 * 3), nil
}
