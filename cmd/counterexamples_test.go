package cmd_test

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/recount/recount/cmd"
	"github.com/recount/recount/traces"
)

func TestEveryCounterexampleIsSavedReplaysAndRenders(t *testing.T) {
	// Unlike run, this keeps a path with spaces in one piece.
	call := func(t *testing.T, want int, args ...string) string {
		t.Helper()
		var out, errs strings.Builder
		app := cmd.App{Stdin: strings.NewReader(""), Stdout: &out, Stderr: &errs}
		require.Equal(t, want, app.Run(t.Context(), args), "%v: %s", args, errs.String())
		return out.String()
	}
	for _, row := range readTable(t, "testdata/expected.tsv") {
		var violated []string
		for property, verdict := range row.want {
			if property != "states" && verdict != "holds" {
				violated = append(violated, property)
			}
		}
		if len(violated) == 0 {
			continue
		}
		t.Run(row.arguments, func(t *testing.T) {
			t.Parallel()
			states, err := strconv.Atoi(row.want["states"])
			require.NoError(t, err)
			if testing.Short() && states > 100_000 {
				t.Skip("large")
			}
			dir := t.TempDir()
			call(t, cmd.ExitViolated, append([]string{"check", "--engine", "explicit", "--out", dir}, strings.Fields(row.arguments)...)...)
			files, err := os.ReadDir(dir)
			require.NoError(t, err)
			assert.Len(t, files, len(violated))
			for _, property := range violated {
				path := filepath.Join(dir, property+".json")
				assert.Contains(t, call(t, cmd.ExitViolated, "replay", path), "still violates "+property)
				for _, format := range traces.Formats() {
					assert.Contains(t, call(t, cmd.ExitHolds, "show", path, "--format", string(format)), property, format)
				}
			}
		})
	}
}
