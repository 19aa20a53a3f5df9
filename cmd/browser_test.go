package cmd_test

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// The browser tests are a module of their own, which `go test ./...` does not enter.
func TestThePagesInABrowser(t *testing.T) {
	if testing.Short() {
		t.Skip("drives a browser")
	}
	// Go reuses a test's result until a file that the test itself looked at changes.
	for _, sources := range []string{"browsertest", "webworker", "../traces/tracetest", "../model/examples"} {
		require.NoError(t, filepath.WalkDir(sources, func(_ string, _ fs.DirEntry, err error) error { return err }))
	}
	t.Logf("RECOUNT_REQUIRE_TOOLS=%s PATH=%s", os.Getenv("RECOUNT_REQUIRE_TOOLS"), os.Getenv("PATH")) // and the same goes for variables

	output, err := exec.CommandContext(t.Context(), "go", "test", "-C", "browsertest", "-count=1", "-v", ".").CombinedOutput()
	require.NoError(t, err, "%s", output)
	if strings.Contains(string(output), "--- SKIP") {
		t.Skipf("%s", output)
	}
	require.Contains(t, string(output), "--- PASS: TestThePageInABrowser")
}
