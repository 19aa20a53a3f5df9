package browsertest_test

import (
	"bufio"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/recount/recount/cmd/browsertest"
	"github.com/recount/recount/traces"
)

// serving runs serve until the test ends, checks that it then exits 0, and returns its address.
func serving(t *testing.T, args ...string) string {
	t.Helper()
	address, _ := stoppable(t, args...)
	return address
}

// stoppable is serving, with a way to stop the server sooner.
func stoppable(t *testing.T, args ...string) (address string, stop func()) {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("stops the server with an interrupt")
	}
	var stderr strings.Builder
	server := exec.Command(program, append([]string{"serve"}, args...)...)
	server.Stderr = &stderr
	stdout, err := server.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, server.Start())
	stop = sync.OnceFunc(func() {
		require.NoError(t, server.Process.Signal(os.Interrupt))
		err := server.Wait()
		require.NoError(t, err, stderr.String())
	})
	t.Cleanup(stop)
	address, err = bufio.NewReader(stdout).ReadString('\n')
	require.NoError(t, err)
	require.Regexp(t, `^http://127\.0\.0\.1:\d+/\n$`, address)
	return strings.TrimSpace(address), stop
}

func TestServeInABrowser(t *testing.T) {
	tab := browsertest.New(t)
	address := serving(t, "bully", "--recoveries", "1")
	tab.Visit(address)
	tab.WaitFor("#moves button", "P1 starts")
	tab.Screenshots("serve-start")
	tab.Click("#moves button", "P1 starts")
	tab.WaitFor(".count", "step 1 of 1")
	tab.Click("#moves button", "P2 crashes")
	tab.WaitFor(".count", "step 2 of 2")
	tab.Click("#ask", "")
	tab.WaitFor("#outlook > p", "Yes.")
	tab.Screenshots("serve-outlook")
	tab.Click("#outlook button", "Load this run")
	tab.WaitFor("#properties .bad", "violated")
	assert.Equal(t, "P1 and P2 both lead.", tab.Text(".conclusion"))
	failure := tab.Download("#save", "trace.json")
	tab.Click("#undo", "")
	tab.WaitFor(".count", "step 2 of 2")

	tab.Visit(serving(t, failure))
	tab.WaitFor(".count", "step 4 of 4")
	tab.Press(kb.Home + kb.ArrowRight)
	tab.WaitFor("#next", "Go on from step 1")
	tab.Screenshots("serve-branch")
	tab.Click("#moves button", "P2 receives Election from P1")
	tab.WaitFor(".count", "step 2 of 2")
	tab.Press("u")
	tab.WaitFor(".count", "step 4 of 4")
	tab.Press("u")
	tab.WaitFor(".count", "step 3 of 3")
	assert.Empty(t, tab.Text("#error"))
}

func TestFirstStatesInABrowser(t *testing.T) {
	tab := browsertest.New(t)
	tab.Visit(serving(t, "../../model/examples/ewd840"))
	tab.WaitFor("#pages", "1 to 20 of")
	tab.Click("#ask", "")
	tab.WaitFor("#outlook > p", "from any first state")
	tab.Screenshots("serve-firsts")
	tab.Click("#pages button", "›")
	tab.WaitFor("#pages", "21 to 40 of")
	tab.Do(chromedp.Focus("#filter"))
	tab.Press("unheard") // its "u" is no undo
	tab.WaitFor("#pages", "No first state matches.")
	tab.Press(strings.Repeat(kb.Backspace, len("unheard")))
	tab.WaitFor("#pages", "1 to 20 of")
	tab.Click("#states button", "")
	tab.Wait(`document.querySelector("#moves button") && !document.getElementById("save").disabled`)
	tab.Screenshots("serve-chosen")
	tab.Click("#undo", "")
	tab.WaitFor("#note", "Choose a first state.")
	assert.Empty(t, tab.Text("#error"))
}

func TestLettingTimePassInABrowser(t *testing.T) {
	tab := browsertest.New(t)
	address := serving(t, "vrrp", "-n", "2", "--crashes", "0")
	tab.Visit(address)
	tab.WaitFor("#now", "The time is 0s.")
	tab.Click("#moves button", "P1 starts")
	tab.WaitFor("#unasked", "only at the very beginning")
	tab.Click("#moves button", "Let time pass until 10ms")
	tab.WaitFor("#now", "It cannot pass while this is due: P0's start.")
	tab.Click("#moves button", "P0 starts")
	tab.WaitFor("#note", "Nothing can happen until time has passed.")
	tab.Screenshots("serve-clock")
	tab.Click("#moves button", "Let time pass until 3s")
	tab.Click("#moves button", "P1's down timer fires")
	tab.WaitFor(".headline", "At 3s, P1's down timer fires")

	saved, err := traces.Load(tab.Download("#save", "trace.json"))
	require.NoError(t, err)
	assert.Equal(t, []time.Duration{0, 10 * time.Millisecond, 3 * time.Second, 3 * time.Second}, saved.Times())
}

func TestTheLivePageUnderMouseAndKeys(t *testing.T) {
	tab := browsertest.New(t)
	address, stop := stoppable(t, "bully", "--recoveries", "1", "--property", "termination,agreement")
	tab.Visit(address)

	// The second click of a double click lands on the next choice.
	x, y := tab.Find("#moves button", "P0 starts")
	tab.Do(chromedp.MouseClickXY(x, y))
	tab.WaitFor("#moves button", "receives")
	tab.Do(chromedp.MouseClickXY(x, y, chromedp.ClickCount(2)))
	tab.Click("#ask", "")
	tab.WaitFor("#outlook > p", "Yes.")
	assert.Equal(t, "step 1 of 1", tab.Text(".count"))
	tab.Press(kb.End)
	assert.Equal(t, "Yes.", tab.Text("#outlook > p"), "the step has not changed")

	tab.Do(chromedp.Focus("#outlook button"))
	tab.Press(kb.Enter)
	tab.WaitFor("#properties .bad", "violated")
	assert.Equal(t, []string{"termination", "agreement"}, browsertest.Eval[[]string](tab, `[...properties.children].map(li => li.childNodes[1].data)`))
	assert.True(t, browsertest.Eval[bool](tab, `!!document.activeElement.closest("#moves")`), "the focus goes on to the choices")
	tab.WaitFor("#score", "recount found it")
	tab.Press("U")
	tab.WaitFor(".count", "step 1 of 1")

	// An undo that overtakes this window's own question about the step before is no other window's doing.
	tab.Click("#moves button", "P1 starts")
	tab.WaitFor(".count", "step 2 of 2")
	browsertest.Eval[bool](tab, `(() => {
		const send = fetch, pause = (ms) => new Promise((done) => setTimeout(done, ms));
		window.fetch = async (name, call) => {
			if (name === "look") await pause(100);
			const response = await send(name, call);
			if (name === "undo") await pause(300);
			return response;
		};
		window.errorShown = false;
		new MutationObserver(() => window.errorShown ||= !error.hidden).observe(error, {attributes: true});
		return true;
	})()`)
	tab.Press(kb.Home + "u")
	tab.WaitFor(".count", "step 1 of 1")
	tab.Find("#moves button", "receives")
	assert.False(t, browsertest.Eval[bool](tab, "errorShown"))

	// Another window takes that step back.
	browsertest.Eval[bool](tab, `backend.call("run", {}).then(({revision}) => backend.call("undo", {revision})).then(() => true)`)
	tab.Click("#save", "")
	tab.WaitFor("#error", "changed in another window")
	assert.Equal(t, "step 0 of 0", tab.Text(".count"))

	tab.WaitFor("#moves button", "P2 crashes")
	stop()
	tab.Click("#moves button", "P2 crashes")
	tab.WaitFor("#error", "does not answer")
	for _, screen := range browsertest.Screens() {
		tab.Use(screen)
		assertInView(t, tab, "#error", "#undo", "#save")
	}
}

// assertInView checks that elements are wholly in the window, with nothing over their middles.
func assertInView(t *testing.T, tab *browsertest.Tab, selectors ...string) {
	t.Helper()
	for _, selector := range selectors {
		assert.True(t, browsertest.Eval[bool](tab, `(e => {
			const r = e.getBoundingClientRect();
			return r.top >= 0 && r.left >= 0 && r.bottom <= innerHeight && r.right <= innerWidth && e.contains(document.elementFromPoint(r.x + r.width / 2, r.y + r.height / 2));
		})(document.querySelector("`+selector+`"))`), "%s is out of view", selector)
	}
}

func TestCuttingOffOneOfSevenNodes(t *testing.T) {
	tab := browsertest.New(t)
	tab.Visit(serving(t, "bully", "-n", "7", "--partitions", "1", "--timeout", "100ms"))
	tab.Use(browsertest.Screen{Width: 760, Height: 720})
	tab.Click(".sides label", "P6")
	tab.Screenshots("serve-sides")
	tab.Click("#moves button", "cuts off P6 from the rest")
	tab.WaitFor(".headline", "cuts off P6 from the rest")
	assertInView(t, tab, ".headline", "#undo", "#save", "#share", "#properties")

	tab.Click("#undo", "")
	tab.WaitFor(".count", "step 0 of 0")
	for _, node := range []string{"P0", "P1", "P2", "P3", "P4"} {
		tab.Click(".sides label", node)
	}
	tab.WaitFor("#moves button", "cuts off P5 and P6 from the rest")
}
