package live

import (
	"encoding/json"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/recount/recount/explore"
	"github.com/recount/recount/explore/simulate"
	"github.com/recount/recount/model"
	"github.com/recount/recount/model/catalogue"
	"github.com/recount/recount/model/catalogue/bully"
)

// wander takes some steps and waits at random.
func wander(t *testing.T, p *simulate.Position, random *rand.Rand) *simulate.Position {
	t.Helper()
	for range 25 {
		var err error
		switch move := random.IntN(len(p.Moves) + 1); {
		case move < len(p.Moves) && p.Moves[move].Blocked == "":
			p, err = p.Take(t.Context(), move)
		case p.Clock != nil && len(p.Clock.Moments) > 0:
			p, err = p.Wait(t.Context(), p.Clock.Moments[0].At)
		}
		require.NoError(t, err)
	}
	return p
}

func TestALinkAndAnExportLeadToTheSameRun(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, m := range catalogue.All() {
		o := explore.Options{Scenario: model.Scenario{N: 3, Crashes: 1, Recoveries: 1, Duplicates: 1, Reorder: true}}
		start, err := simulate.Begin(t.Context(), m, o)
		require.NoError(t, err)
		end := wander(t, start, random)
		link, err := linkTo(end)
		require.NoError(t, err)
		opened, err := followLink(t.Context(), start, link)
		require.NoError(t, err, end.Trace.Protocol)
		assert.Equal(t, end.Trace, opened.Trace)

		var setup Setup
		text, err := json.Marshal(SetupOf(end, o, Challenges{}))
		require.NoError(t, err)
		require.NoError(t, json.Unmarshal(text, &setup))
		exported, err := setup.Session(t.Context(), catalogue.All())
		require.NoError(t, err, end.Trace.Protocol)
		assert.Equal(t, end.Trace, exported.now.Trace)
	}
}

func TestABadLinkSaysWhatIsWrong(t *testing.T) {
	scenario := model.Scenario{N: 3, Crashes: 1}
	h := bullySession(t, scenario, 0)
	play(t, h, "P0 starts", "P2 crashes")
	link := answer[string](t, h, "link", now(t, h))
	open := func(h *Session, link string) error {
		return refusal(t, h, "open", request{Revision: now(t, h).Revision, Link: link})
	}
	for i := range len(link) - 1 {
		require.ErrorIs(t, open(h, link[:i]), errDamaged)
		require.ErrorIs(t, open(h, link[:i]+string(link[i]^1)+link[i+1:]), errDamaged)
	}
	require.ErrorContains(t, open(h, strings.Repeat("A", maxLink+1)), "too long")
	require.ErrorContains(t, open(bullySession(t, model.Scenario{N: 4, Crashes: 1}, 0), link), "another protocol or scenario; this page has bully -n 4")

	changed := bully.Protocol()
	changed.Start = func(*model.Node[bully.State, bully.Message]) {}
	require.ErrorContains(t, open(sessionOf(t, changed, scenario, 0), link), "another version of bully")
	assert.Len(t, downloaded(t, h).Steps, 2, "the run is as it was")
}
