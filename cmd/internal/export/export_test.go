package export

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/recount/recount/cmd/internal/build"
	"github.com/recount/recount/cmd/internal/live"
	"github.com/recount/recount/traces/document"
)

func contents(t *testing.T, dir string) map[string]string {
	t.Helper()
	entries, err := os.ReadDir(dir)
	require.NoError(t, err)
	files := map[string]string{}
	for _, entry := range entries {
		data, err := os.ReadFile(filepath.Join(dir, entry.Name()))
		require.NoError(t, err)
		files[entry.Name()] = string(data)
	}
	return files
}

func write(dir, protocol string) error {
	_, _, err := Folder(dir).Write(live.Setup{Protocol: protocol}, &build.Wasm{Module: []byte(protocol)})
	return err
}

func TestASecondExportReplacesOnlyTheFirst(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "new", "site")
	require.NoError(t, write(dir, "first-protocol"))
	require.NoError(t, os.WriteFile(filepath.Join(dir, "notes.txt"), []byte("mine"), 0o600))
	first := contents(t, dir)
	require.NoError(t, write(dir+"/", "</script>second-protocol"))
	second := contents(t, dir)
	assert.Len(t, second, 3)
	assert.Equal(t, "mine", second["notes.txt"])
	assert.NotEqual(t, first[checkerName], second[checkerName])
	assert.Contains(t, second["index.html"], "second-protocol")
	assert.NotContains(t, second["index.html"], "</script>second-protocol")
}

func TestAFileInTheWayStopsTheWholeExport(t *testing.T) {
	for _, name := range []string{"index.html", checkerName} {
		dir := t.TempDir()
		require.NoError(t, write(dir, "first"))
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte("mine"), 0o600))
		before := contents(t, dir)
		require.ErrorIs(t, write(dir, "second"), document.ErrTaken)
		assert.Equal(t, before, contents(t, dir))
	}
}
