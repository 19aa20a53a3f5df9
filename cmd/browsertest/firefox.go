package browsertest

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
	"github.com/stretchr/testify/require"
)

// firefox speaks the few commands of WebDriver BiDi that a driver needs.
type firefox struct {
	ctx         context.Context
	connection  *websocket.Conn
	tab, folder string
}

// preferences save files without asking, and keep the browser from looking up any host.
const preferences = `user_pref("browser.download.folderList", 2);
user_pref("browser.download.dir", %q);
user_pref("browser.download.alwaysOpenPanel", false);
user_pref("network.dns.disabled", true);
`

// NewFirefox is New for Firefox. Its tab can visit, evaluate, wait, click and download. The other methods are Chromium's alone.
func NewFirefox(t testing.TB) *Tab {
	t.Helper()
	program, profile := find(t, "firefox-esr", "firefox"), t.TempDir()
	ctx, expire := context.WithTimeout(context.WithoutCancel(t.Context()), 2*time.Minute)
	t.Cleanup(expire)
	f := &firefox{ctx: ctx, folder: t.TempDir()}
	require.NoError(t, os.WriteFile(filepath.Join(profile, "user.js"), fmt.Appendf(nil, preferences, f.folder), 0o600))

	process := exec.CommandContext(ctx, program, "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0")
	process.Env = append(os.Environ(), "HOME="+profile)
	log, err := process.StderrPipe()
	require.NoError(t, err)
	require.NoError(t, process.Start())
	t.Cleanup(func() {
		if f.connection == nil || f.send("browser.close", "{}", new(struct{})) != nil {
			expire()
		}
		_ = process.Wait() // how it ends says nothing of the page
	})
	require.NoError(t, f.connect(log))
	return &Tab{t, ctx, f}
}

func (f *firefox) connect(log io.Reader) (err error) {
	lines, address, listening := bufio.NewScanner(log), "", false
	for !listening && lines.Scan() {
		address, listening = strings.CutPrefix(lines.Text(), "WebDriver BiDi listening on ")
	}
	if !listening {
		return errors.New("the browser ended before it listened: " + address)
	}
	go io.Copy(io.Discard, log) //nolint:errcheck // it ends with the browser
	f.connection, _, err = websocket.Dial(f.ctx, address+"/session", nil)
	if err != nil {
		return err
	}
	f.connection.SetReadLimit(-1)
	var tab struct{ Context string }
	err = errors.Join(f.send("session.new", `{"capabilities": {}}`, new(struct{})), f.send("browsingContext.create", `{"type": "tab"}`, &tab))
	f.tab = quote(tab.Context)
	return err
}

func quote(text string) string {
	data, _ := json.Marshal(text) // a string cannot fail
	return string(data)
}

// send decodes a command's result into a pointer. Nothing is subscribed to, so the next message is the answer.
func (f *firefox) send(method, params string, result any) error {
	if err := f.connection.Write(f.ctx, websocket.MessageText, fmt.Appendf(nil, `{"id": 1, "method": %q, "params": %s}`, method, params)); err != nil {
		return err
	}
	var answer struct {
		Error, Message string
		Result         json.RawMessage
	}
	if err := wsjson.Read(f.ctx, f.connection, &answer); err != nil {
		return err
	}
	if answer.Error != "" {
		return fmt.Errorf("%s: %s: %s", method, answer.Error, answer.Message)
	}
	return json.Unmarshal(answer.Result, result)
}

func (f *firefox) visit(address string) error {
	return f.send("browsingContext.navigate", fmt.Sprintf(`{"context": %s, "url": %s, "wait": "complete"}`, f.tab, quote(address)), new(struct{}))
}

func (f *firefox) eval(expression string) ([]byte, error) {
	var outcome struct {
		Result           struct{ Value string }
		ExceptionDetails struct{ Text string }
	}
	expression = "Promise.resolve(" + expression + ").then(JSON.stringify)"
	err := f.send("script.evaluate", fmt.Sprintf(`{"target": {"context": %s}, "expression": %s, "awaitPromise": true}`, f.tab, quote(expression)), &outcome)
	if thrown := outcome.ExceptionDetails.Text; thrown != "" {
		return nil, errors.New(thrown)
	}
	return []byte(outcome.Result.Value), err
}

func (f *firefox) click(x, y float64) error {
	err := f.send("input.performActions", fmt.Sprintf(`{"context": %s, "actions": [{"type": "pointer", "id": "mouse", "actions": [
		{"type": "pointerMove", "x": %.0f, "y": %.0f}, {"type": "pointerDown", "button": 0}, {"type": "pointerUp", "button": 0}]}]}`, f.tab, x, y), new(struct{}))
	// Or the next click, if it is soon and near, would count as the second of a double click.
	return errors.Join(err, f.send("input.releaseActions", fmt.Sprintf(`{"context": %s}`, f.tab), new(struct{})))
}

func (f *firefox) downloads() (string, error) { return f.folder, nil }
