package browsertest_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/recount/recount/cmd/browsertest"
)

func TestTheLivePageCanBeRead(t *testing.T) {
	tab := browsertest.New(t)
	for _, n := range []int{3, 7} {
		address := serving(t, "bully", "-n", fmt.Sprint(n), "--recoveries", "1", "--property", "agreement,at-most-one-leader", "--timeout", "30s")
		tab.Visit(address)
		top, next := fmt.Sprint("P", n-1), fmt.Sprint("P", n-2)
		choose(tab, "P0 starts", next+" starts")
		if n > 4 {
			tab.Click("#moves summary", "Crashes") // so many are folded
		}
		choose(tab, top+" crashes", next+"'s answer timer fires", top+" recovers")
		tab.WaitFor("#score", "Done, in 5 steps!")
		for _, screen := range browsertest.Screens() {
			tab.Use(screen)
			sights := tab.AssertReadableThroughout(screen, "#player")
			require.Len(t, sights, 6)
			assert.Len(t, sights[1].Flights, n-1)
			assert.Equal(t, next+" and "+top+" both lead.", sights[5].Conclusion)
			tab.WaitFor("#next", "What happens next?")
			assertInView(t, tab, "#undo", "#save", "#score")
			tab.Screenshots(fmt.Sprintf("live-%d-%v", n, screen))
		}
	}
}

func TestALoopOnTheLivePageCanBeRead(t *testing.T) {
	tab := browsertest.New(t)
	for _, n := range []string{"3", "7"} {
		dir := t.TempDir()
		run(t, "check", "ring", "-n", n, "--initiators", "0", "--without", "visited-list", "--property", "termination", "--out", dir)
		tab.Visit(serving(t, filepath.Join(dir, "termination.json"), "--timeout", "100ms"))
		tab.WaitFor("#properties .bad", "violated")
		for _, screen := range browsertest.Screens() {
			tab.Use(screen)
			sights := tab.AssertReadableThroughout(screen, "#player")
			assert.Contains(t, sights[len(sights)-1].Conclusion, "for ever")
			tab.Screenshots(fmt.Sprintf("live-loop-%s-%v", n, screen))
		}
	}
}

var picture = flag.String("picture", "", "the file to save the README's picture in")

// To make the README's picture again, run this with -picture ../../docs/live.png.
func TestTheReadmesPicture(t *testing.T) {
	tab, screen := browsertest.New(t), browsertest.Screens()[0]
	tab.Visit(serving(t, "bully", "--recoveries", "1"))
	tab.Use(screen)
	tab.Scheme("light")
	choose(tab, "P0 starts", "P1 starts", "P2 crashes", "P1's answer timer fires", "P2 recovers")
	tab.WaitFor("#score", "Done, in 5 steps!")
	tab.WaitFor("#moves button", "receives")
	tab.AssertReadable(screen, "#player")
	assertInView(t, tab, "#properties", "#ask", "#moves button")
	if *picture != "" {
		require.NoError(t, os.WriteFile(*picture, tab.Picture(), 0o600))
	}
}
