package live

import (
	"embed"
	"encoding/hex"
	"encoding/json"

	"github.com/recount/recount/traces/page"
)

var (
	//go:embed live.html
	body string
	//go:embed live.css
	style string
	//go:embed parts.js backend.js choices.js challenge.js keep.js live.js
	scripts embed.FS
	//go:embed worker.js
	workerScript string
)

func livePage() page.Page {
	p := page.Page{Title: "recount", Body: body, Style: style, Live: true}
	for _, name := range []string{"parts.js", "backend.js", "choices.js", "challenge.js", "keep.js", "live.js"} {
		script, _ := scripts.ReadFile(name) // it is embedded
		p.Script += string(script)
	}
	return p
}

// Page returns the page for a server, which answers its calls.
func Page() string { return livePage().HTML() }

// ExportedPage returns the page that answers its own calls. Checker is the address of the WebAssembly module, and runtime Go's script for running it.
func ExportedPage(setup Setup, checker, runtime string) (string, error) {
	setupText, err := json.Marshal(setup)
	if err != nil {
		return "", err
	}
	// JSON from package json holds no "<", so it cannot end its element.
	data, err := json.Marshal(struct {
		Checker string `json:"checker"`
		Worker  string `json:"worker"`
		// Setup stays text, since a script would round its large numbers.
		Setup   string `json:"setup"`
		Timeout int64  `json:"timeout"`
	}{checker, runtime + workerScript, string(setupText), setup.Timeout.Milliseconds()})
	p := livePage()
	p.Body += `<script id="export" type="application/json">` + string(data) + "</script>"
	p.Wasm = true
	return p.HTML(), err
}

// edition changes whenever the page's script does, so that a checker can tell whether the page speaks its language.
func edition() string { return hex.EncodeToString(digest([]byte(Page()))) }
