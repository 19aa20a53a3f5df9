package browsertest_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/recount/recount/cmd/browsertest"
)

func TestNoTextOfAPlotCoversAnother(t *testing.T) {
	tab := browsertest.New(t)
	plot, _ := written(t, "--plot", "plot.svg", "cost", "costly", "-n", "2..6", "--crashes", "0", "--initiators", "0")
	for _, label := range []string{"112", "unbounded", "never rests"} {
		assert.Contains(t, plot, label)
	}
	requireNoTextCovered(t, tab, "plot", plot)

	rings, _ := written(t, "--plot", "rings.svg", "cost", "ring", "chang-roberts", "hirschberg-sinclair", "itai-rodeh", "-n", "2..3", "--crashes", "0")
	requireNoTextCovered(t, tab, "rings", rings)
}

func requireNoTextCovered(t *testing.T, tab *browsertest.Tab, name, plot string) {
	t.Helper()
	tab.Open(name+".svg", plot)
	assert.Empty(t, browsertest.Eval[[]string](tab, `(() => {
		const texts = [...document.querySelectorAll("text")];
		const meet = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
		return texts.filter(a => texts.some(b => a !== b && meet(a.getBoundingClientRect(), b.getBoundingClientRect()))).map(a => a.textContent);
	})()`))
	tab.Screenshots(name)
}
