package examples_test

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/stretchr/testify/require"
)

// The example is a module of its own, which `go test ./...` does not enter.
func TestTheEtcdExample(t *testing.T) {
	if testing.Short() {
		t.Skip("builds etcd's client and waits for leases to lapse")
	}
	if runtime.GOOS == "windows" {
		t.Skip("the example pauses a process with SIGSTOP")
	}
	if _, err := exec.LookPath("etcd"); err != nil {
		const missing = "etcd is not on the PATH (Debian has it in the package etcd-server)"
		require.NotEqual(t, "1", os.Getenv("RECOUNT_REQUIRE_TOOLS"), missing)
		t.Skip(missing)
	}
	// Go reuses a test's result until a file that the test itself looked at changes.
	for _, sources := range []string{"etcd", "../history", "../../go.mod"} {
		require.NoError(t, filepath.WalkDir(sources, func(_ string, _ fs.DirEntry, err error) error { return err }))
	}

	output, err := exec.CommandContext(t.Context(), "go", "test", "-C", "etcd", "-count=1", "-v", ".").CombinedOutput()
	require.NoError(t, err, "%s", output)
	require.Contains(t, string(output), "--- PASS: TestALateActIsFoundUnlessFenced")
	t.Logf("%s", output)
}
