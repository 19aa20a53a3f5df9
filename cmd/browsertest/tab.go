// Package browsertest tests recount's pages in headless Chromium and Firefox. It is a module of
// its own, so that those who import recount do not require a browser driver.
package browsertest

import (
	"context"
	"encoding/json"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/require"
)

// A Tab is a browser with one tab. Its methods fail the test if they fail.
type Tab struct {
	t   testing.TB
	ctx context.Context
	driver
}

// A driver does what both browsers are asked to.
type driver interface {
	visit(address string) error
	// eval returns the value of an expression, as JSON.
	eval(expression string) ([]byte, error)
	click(x, y float64) error
	// downloads returns the folder that files are saved in from now on.
	downloads() (string, error)
}

type chromium struct {
	t   testing.TB
	ctx context.Context
}

func (c chromium) visit(address string) error { return chromedp.Do(c.ctx, chromedp.Navigate(address)) }

func (c chromium) eval(expression string) ([]byte, error) {
	return chromedp.Run(c.ctx, chromedp.Evaluate[[]byte](expression, chromedp.EvalAwaitPromise))
}

func (c chromium) click(x, y float64) error { return chromedp.Do(c.ctx, chromedp.MouseClickXY(x, y)) }

func (c chromium) downloads() (string, error) {
	dir := c.t.TempDir()
	_, err := chromedp.Call(c.ctx, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{Behavior: browser.SetDownloadBehaviorBehaviorAllow, DownloadPath: dir})
	return dir, err
}

// New starts Chromium, which ends with the test. The test fails if a page throws or breaks its own policy.
//
// It skips the test under -short, or if no browser is on the PATH. With
// RECOUNT_REQUIRE_TOOLS=1 a missing browser is a failure.
func New(t testing.TB) *Tab {
	t.Helper()
	program := find(t, "chromium", "chromium-browser", "google-chrome", "chrome")
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(program), chromedp.DisableGPU, chromedp.WindowSize(1440, 900),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true))
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox) // Chromium will not run as root with it
	}
	// The test's own context ends before its clean-up, too soon to close the browser in good order.
	ctx, expire := context.WithTimeout(context.WithoutCancel(t.Context()), 2*time.Minute)
	ctx, release := chromedp.NewExecAllocator(ctx, options...)
	ctx, closeTab := chromedp.NewContext(ctx)
	messages, drained := chromedp.Console(ctx), make(chan struct{})
	go func() {
		defer close(drained)
		for m, err := range messages {
			if err != nil {
				return
			}
			if m.IsException() || m.Type == "error" && m.Source != "network" {
				t.Errorf("the page's console says: %s", m.Text)
			}
		}
	}()
	t.Cleanup(func() {
		_ = chromedp.Cancel(ctx) // the calls that follow end it if this does not
		closeTab()
		release()
		expire()
		<-drained
	})
	return &Tab{t, ctx, chromium{t, ctx}}
}

// find returns the path of a browser that goes by one of these names.
func find(t testing.TB, names ...string) string {
	t.Helper()
	if testing.Short() {
		t.Skip("drives a browser")
	}
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	missing := "none of these is on the PATH: " + strings.Join(names, ", ")
	if os.Getenv("RECOUNT_REQUIRE_TOOLS") == "1" {
		t.Fatal(missing)
	}
	t.Skip(missing)
	return ""
}

// Do runs actions for which there is no method.
func (b *Tab) Do(actions ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	require.NoError(b.t, chromedp.Do(b.ctx, actions...))
}

// Visit loads an address.
func (b *Tab) Visit(address string) {
	b.t.Helper()
	require.NoError(b.t, b.visit(address))
}

// Open saves a document as a file, whose name gives its type, and loads it.
func (b *Tab) Open(name, document string) {
	b.t.Helper()
	path := filepath.Join(b.t.TempDir(), name)
	require.NoError(b.t, os.WriteFile(path, []byte(document), 0o600))
	b.Visit((&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}).String())
}

// Eval returns the value of a JavaScript expression.
func Eval[T any](b *Tab, expression string) (value T) {
	b.t.Helper()
	data, err := b.eval(expression)
	require.NoError(b.t, err, expression)
	require.NoError(b.t, json.Unmarshal(data, &value), expression)
	return value
}

// Wait waits until a JavaScript expression is true.
func (b *Tab) Wait(expression string) {
	b.t.Helper()
	for deadline := time.Now().Add(30 * time.Second); !Eval[bool](b, "!!("+expression+")"); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			b.t.Fatalf("never true: %s\nThe page says:\n%s", expression, Eval[string](b, "document.body.innerText"))
		}
	}
}

// Text returns the text of the first element that matches a selector.
func (b *Tab) Text(selector string) string {
	b.t.Helper()
	return Eval[string](b, "document.querySelector("+strconv.Quote(selector)+").textContent")
}

// element returns an expression for the first usable element that matches a selector and holds some text.
func element(selector, text string) string {
	return "[...document.querySelectorAll(" + strconv.Quote(selector) + ")].find(e => !e.closest('[inert]') && e.textContent.includes(" + strconv.Quote(text) + "))"
}

// WaitFor waits for an element that matches a selector and holds some text.
func (b *Tab) WaitFor(selector, text string) {
	b.t.Helper()
	b.Wait(element(selector, text))
}

// Click waits for such an element, and clicks its middle with the mouse.
func (b *Tab) Click(selector, text string) {
	b.t.Helper()
	require.NoError(b.t, b.click(b.Find(selector, text)))
}

// Download clicks an element, waits for the file of this name that it saves, and returns its path.
func (b *Tab) Download(selector, name string) string {
	b.t.Helper()
	dir, err := b.downloads()
	require.NoError(b.t, err)
	b.Click(selector, "")
	path := filepath.Join(dir, name)
	require.Eventually(b.t, func() bool {
		info, err := os.Stat(path)
		return err == nil && info.Size() > 0
	}, 30*time.Second, 10*time.Millisecond, "%s was not saved", name)
	return path
}

// Find waits for such an element, scrolls to it, and returns where its middle is.
func (b *Tab) Find(selector, text string) (x, y float64) {
	b.t.Helper()
	b.Wait(element(selector, text) + ` && !document.querySelector("[aria-busy=true]")`) // or it may yet move
	at := Eval[[2]float64](b, `(e => {
		e.scrollIntoView({block: "nearest"});
		const r = e.getBoundingClientRect();
		return [r.x + r.width / 2, r.y + r.height / 2];
	})(`+element(selector, text)+")")
	return at[0], at[1]
}

// Press types keys. Package github.com/chromedp/chromedp/kb names those that are not letters.
func (b *Tab) Press(keys string) {
	b.t.Helper()
	b.Do(chromedp.KeyEvent(keys))
}

// Scheme sets the colour scheme that the user prefers: "light" or "dark".
func (b *Tab) Scheme(scheme string) {
	b.t.Helper()
	b.Prefer("prefers-color-scheme", scheme)
}

// Prefer sets one of the user's preferences, named as in a media query, and forgets any other.
func (b *Tab) Prefer(name, value string) {
	b.t.Helper()
	_, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
		Features: []*emulation.MediaFeature{{Name: name, Value: value}},
	})
	require.NoError(b.t, err)
}

// Screenshots saves NAME-light.png and NAME-dark.png in the directory that RECOUNT_SCREENSHOTS names, if it names one.
func (b *Tab) Screenshots(name string) {
	b.t.Helper()
	dir := os.Getenv("RECOUNT_SCREENSHOTS")
	if dir == "" {
		return
	}
	for _, scheme := range []string{"dark", "light"} {
		b.Scheme(scheme)
		require.NoError(b.t, os.WriteFile(filepath.Join(dir, name+"-"+scheme+".png"), b.Picture(), 0o600))
	}
}

// Picture returns what the window shows, as a PNG, once all has stopped moving.
func (b *Tab) Picture() []byte {
	b.t.Helper()
	Eval[bool](b, "document.getAnimations().forEach(a => a.finish()), true")
	picture, err := chromedp.Run(b.ctx, chromedp.CaptureScreenshot())
	require.NoError(b.t, err)
	return picture
}
