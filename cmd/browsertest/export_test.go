package browsertest_test

import (
	"bytes"
	"compress/gzip"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/recount/recount/cmd/browsertest"
)

// exported returns the folder that serve exports to. The command has ended by then.
func exported(t *testing.T, args ...string) string {
	t.Helper()
	if testing.Short() {
		t.Skip("compiles for a browser")
	}
	dir := filepath.Join(t.TempDir(), "site")
	run(t, append([]string{"serve", "--export", dir}, args...)...)
	return dir
}

// hosted serves a folder below the root of a plain static host, and returns its address. Headers, as name and value, go with the checker.
func hosted(t *testing.T, dir string, headers ...string) string {
	t.Helper()
	const path = "/courses/week 3/"
	files := http.StripPrefix(path, http.FileServer(http.Dir(dir)))
	host := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		assert.True(t, r.Method == http.MethodGet && strings.HasPrefix(r.URL.Path, path), "%s %s is no file of the export", r.Method, r.URL)
		for i := 0; i < len(headers) && r.URL.Path != path; i += 2 {
			w.Header().Set(headers[i], headers[i+1])
		}
		files.ServeHTTP(w, r)
	}))
	t.Cleanup(host.Close)
	return host.URL + path
}

func read(t *testing.T, dir, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(dir, name))
	require.NoError(t, err)
	return data
}

func choose(tab *browsertest.Tab, headlines ...string) {
	for _, headline := range headlines {
		tab.Click("#moves button", headline)
		tab.WaitFor(".headline", headline)
	}
}

func revisit(tab *browsertest.Tab, address string) {
	tab.Visit("about:blank")
	tab.Visit(address)
}

// student reaches two leaders, asks whether the run can still fail, saves it and shares it.
func student(t *testing.T, tab *browsertest.Tab, address string) {
	tab.Visit(address)
	tab.WaitFor("#goal :checked", "Make two nodes lead")
	choose(tab, "P0 starts", "P1 starts", "P2 crashes")
	tab.Click("#ask", "")
	tab.WaitFor("#outlook > p", "Yes.")
	assert.Contains(t, tab.Text("#outlook li"), "After 2 more steps")
	choose(tab, "P1's answer timer fires", "P2 recovers")
	tab.WaitFor("#score", "Done, in 5 steps! The shortest run takes 4.")
	assert.Equal(t, "P1 and P2 both lead.", tab.Text(".conclusion"))
	assert.Contains(t, string(run(t, "replay", tab.Download("#save", "trace.json"))), "still violates")

	tab.Click("#share", "")
	tab.WaitFor("#copied", "link opens the run")
	revisit(tab, browsertest.Eval[string](tab, `document.getElementById("link").value`))
	tab.WaitFor("#score", "Done, in 5 steps!")
	tab.Click("#undo", "")
	tab.WaitFor(".count", "step 4 of 4")
	assert.Empty(t, tab.Text("#error"))
}

func TestTheExportedPage(t *testing.T) {
	dir := exported(t, "bully", "--recoveries", "1")
	page, packed := read(t, dir, "index.html"), read(t, dir, "recount.wasm.gz")

	t.Run("is small and holds no local path", func(t *testing.T) {
		files, err := os.ReadDir(dir)
		require.NoError(t, err)
		assert.Len(t, files, 2)
		assert.LessOrEqual(t, len(page)+len(packed), 15<<20)
		unpacker, err := gzip.NewReader(bytes.NewReader(packed))
		require.NoError(t, err)
		module, err := io.ReadAll(unpacker)
		require.NoError(t, err)
		source, err := filepath.Abs("../..")
		require.NoError(t, err)
		assert.False(t, bytes.Contains(append(module, page...), []byte(filepath.ToSlash(source)+"/explore")))
	})

	t.Run("in Firefox", func(t *testing.T) {
		student(t, browsertest.NewFirefox(t), hosted(t, dir, "Content-Type", "application/wasm", "Content-Encoding", "gzip"))
	})

	t.Run("in Chromium", func(t *testing.T) {
		tab, address := browsertest.New(t), hosted(t, dir, "Content-Type", "text/plain")
		student(t, tab, address)

		tab.Click("#undo", "")
		tab.WaitFor(".count", "step 3 of 3")
		choose(tab, "P2 recovers")
		link := browsertest.Eval[string](tab, `backend.call("run", {}).then(({revision}) => backend.call("link", {revision}))`)
		tab.Wait(`location.hash === "#run=` + link + `"`) // so a reload loses nothing
		tab.Visit(address + "#run=" + link[:len(link)-2])
		tab.WaitFor("#error", "The link is damaged")
		assert.Equal(t, "step 4 of 4", tab.Text(".count"))
		tab.Visit(address + "#challenge=highest-wins")
		tab.WaitFor("#goal :checked", "Keep the highest from winning")

		tab.Open("index.html", string(page))
		tab.WaitFor("#error", "Put this folder on any web host")
		tab.Visit(hosted(t, filepath.Dir(saved(t, "index.html", string(page)))))
		tab.WaitFor("#error", "recount.wasm.gz, cannot be loaded from beside this page: the host answered 404")
	})
}

func TestAnExportedCheckStops(t *testing.T) {
	tab := browsertest.New(t)
	dir := exported(t, "bully", "-n", "9", "--engine", "explicit", "--timeout", "200ms")
	address, page := hosted(t, dir), read(t, dir, "index.html")
	ask := func(want string) {
		t.Helper()
		tab.Click("#ask", "")
		tab.WaitFor("#outlook > p", "Not known: it may still fail.")
		assert.Contains(t, tab.Text("#outlook li"), want)
	}
	tab.Visit(address)
	tab.WaitFor("#score", "there may be one")
	ask("time ran out")

	// Exporting again with other limits would take far longer than editing them. This timeout is days.
	limit := func(maxMemory string) {
		edited := regexp.MustCompile(`timeout\\?":200`).ReplaceAll(page, []byte("${0}000000"))
		edited = regexp.MustCompile(`(maxMemory\\":)\d+`).ReplaceAll(edited, []byte("${1}"+maxMemory))
		require.NoError(t, os.WriteFile(filepath.Join(dir, maxMemory+".html"), edited, 0o600))
		tab.Visit(address + maxMemory + ".html")
		choose(tab, "P0 starts")
	}
	limit("30000000")
	ask("the memory limit was reached")

	limit("2000000000")
	tab.Click("#ask", "")
	tab.WaitFor("#ask", "Checking")
	tab.Click("#share", "")
	tab.WaitFor("#copied", "link opens the run")
	tab.Click("#ask", "Checking") // the session has answered meanwhile
	tab.Click("#ask", "Can it still fail")
	tab.WaitFor("#ask", "Checking")
	choose(tab, "P1 starts")
	tab.WaitFor("#ask", "Can it still fail")
	assert.Empty(t, tab.Text("#outlook")+tab.Text("#error"))
}

func TestAnExportedPackage(t *testing.T) {
	// It lies in recount's module, so that what was compiled for the built-in protocols serves again.
	const path = "../../model/examples/ewd840"
	tab := browsertest.New(t)
	tab.Visit(hosted(t, exported(t, path)))
	tab.Click("#states button", "")
	tab.Click("#moves button", "")
	tab.WaitFor(".count", "step 1 of 1")
	tab.Click("#ask", "")
	tab.WaitFor("#outlook > p", "No.")
	file := tab.Download("#save", "trace.json")
	assert.Contains(t, string(read(t, filepath.Dir(file), "trace.json")), `"foreign": true`)
	assert.NotEmpty(t, run(t, "replay", file, "--protocol", path))
}
