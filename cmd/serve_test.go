package cmd_test

import (
	"bufio"
	"context"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/recount/recount/cmd"
	"github.com/recount/recount/traces"
)

// serving runs serve until the test ends, checks that it then exits 0, and returns its address.
func serving(t *testing.T, args ...string) string {
	t.Helper()
	ctx, stop := context.WithCancel(context.WithoutCancel(t.Context()))
	output, stdout := io.Pipe()
	var stderr strings.Builder
	status := make(chan int, 1)
	go func() {
		status <- (&cmd.App{Stdout: stdout, Stderr: &stderr}).Run(ctx, append([]string{"serve"}, args...))
		stdout.Close()
	}()
	t.Cleanup(func() {
		stop()
		code := <-status
		assert.Equal(t, cmd.ExitHolds, code, stderr.String())
	})
	address, err := bufio.NewReader(output).ReadString('\n')
	require.NoError(t, err)
	require.Regexp(t, `^http://127\.0\.0\.1:\d+/\n$`, address)
	return strings.TrimSpace(address)
}

func servedTrace(t *testing.T, address string) *traces.Trace {
	t.Helper()
	response, err := http.Get(address + "trace.json")
	require.NoError(t, err)
	defer response.Body.Close()
	trace, err := traces.Read(response.Body)
	require.NoError(t, err)
	return trace
}

func savedForServe(t *testing.T, trace *traces.Trace) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "run.json")
	require.NoError(t, trace.Save(path))
	return path
}

func TestServeRefuses(t *testing.T) {
	address := serving(t, "bully")
	trace := savedForServe(t, servedTrace(t, address))
	directory := filepath.Join(t.TempDir(), "package.json")
	require.NoError(t, os.Mkdir(directory, 0o755))
	for want, args := range map[string][]string{
		"its own scenario":  {trace, "-n", "4"},
		"goes with a trace": {"bully", "--protocol", "./x"},
		"at most 65535":     {"bully", "--port", "70000"},
		"cannot serve":      {"bully", "--port", strings.Trim(address[strings.LastIndex(address, ":"):], ":/")},
		"missing.json":      {"./missing.json"},
		"a directory":       {directory},
	} {
		var stdout, stderr strings.Builder
		assert.Equal(t, cmd.ExitError, (&cmd.App{Stdout: &stdout, Stderr: &stderr}).Run(t.Context(), append([]string{"serve"}, args...)))
		assert.Contains(t, stderr.String(), want)
		assert.Empty(t, stdout.String())
	}
}

func TestServeBuildsAPackageOnlyWhenItIsNamed(t *testing.T) {
	if testing.Short() {
		t.Skip("builds Go packages")
	}
	const path = "../model/examples/twophase"
	trace := savedForServe(t, servedTrace(t, serving(t, path)))
	var stderr strings.Builder
	assert.Equal(t, cmd.ExitError, (&cmd.App{Stdout: io.Discard, Stderr: &stderr}).Run(t.Context(), []string{"serve", trace}))
	assert.Contains(t, stderr.String(), "name its package with --protocol")
	assert.True(t, servedTrace(t, serving(t, trace, "--protocol", path)).Foreign)
}

func TestExportNeedsTheGoTool(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	site := filepath.Join(t.TempDir(), "site")
	var stderr strings.Builder
	assert.Equal(t, cmd.ExitError, (&cmd.App{Stdout: io.Discard, Stderr: &stderr}).Run(t.Context(), []string{"serve", "bully", "--export", site}))
	assert.Contains(t, stderr.String(), "building the page's checker needs the Go tool")
	assert.NoDirExists(t, site)
}
