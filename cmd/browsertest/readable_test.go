package browsertest_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/recount/recount/cmd/browsertest"
	"github.com/recount/recount/explore"
	"github.com/recount/recount/explore/lesson"
	"github.com/recount/recount/explore/simulate"
	"github.com/recount/recount/model"
	"github.com/recount/recount/model/catalogue"
	"github.com/recount/recount/model/rules"
	"github.com/recount/recount/traces"
	"github.com/recount/recount/traces/tracetest"
)

// walked returns a seeded random run of a built-in protocol. It starts each node as soon as it can, which fills the network.
func walked(t *testing.T, protocol string, scenario model.Scenario, steps int) *traces.Trace {
	t.Helper()
	all := catalogue.All()
	p, err := simulate.Begin(t.Context(), all[slices.IndexFunc(all, func(m model.Model) bool { return m.Describe().Name == protocol })], explore.Options{Scenario: scenario})
	require.NoError(t, err)
	random := rand.New(rand.NewPCG(1, 2))
	for len(p.Trace.Steps) < steps {
		var moves []int
		for i, m := range p.Moves {
			if m.Blocked == "" && (!m.Step.Fault || len(p.Trace.Steps) > steps/2) {
				moves = append(moves, i)
			}
		}
		switch start := slices.IndexFunc(moves, func(i int) bool { return p.Moves[i].Step.Kind == rules.Start }); {
		case start >= 0:
			p, err = p.Take(t.Context(), moves[start])
		case len(moves) > 0:
			p, err = p.Take(t.Context(), moves[random.IntN(len(moves))])
		case p.Clock != nil && len(p.Clock.Moments) > 0:
			p, err = p.Wait(t.Context(), p.Clock.Moments[0].At)
		default:
			steps = 0
		}
		require.NoError(t, err)
	}
	trace := *p.Trace
	trace.Conclusion, trace.DecidedAt = "The walk ends here, with whatever is in flight.", nil
	return &trace
}

// inFlight returns, for each state of a run, its messages in flight as a Sight words them.
func inFlight(t *testing.T, trace *traces.Trace) [][]string {
	t.Helper()
	states, play := make([][]string, len(trace.Steps)+1), trace.Play()
	for i := range trace.Steps {
		require.NoError(t, play.Step(&trace.Steps[i]))
		for _, f := range play.InFlight() {
			states[i+1] = append(states[i+1], fmt.Sprintf("%v → %v %s", f.From, f.To, traces.Printable(f.Text)))
		}
	}
	return states
}

// assertShows asserts that a player shows a run readably, with just the messages that are in flight at each step, and then its conclusion.
func assertShows(t *testing.T, tab *browsertest.Tab, screen browsertest.Screen, player string, trace *traces.Trace) {
	t.Helper()
	sights, want := tab.AssertReadableThroughout(screen, player), inFlight(t, trace)
	require.Len(t, sights, len(want))
	for step, sight := range sights {
		require.ElementsMatch(t, want[step], sight.Flights, "%s at %v, step %d", trace.Title(), screen, step)
	}
	assert.Equal(t, traces.Printable(trace.Conclusion), sights[len(trace.Steps)].Conclusion)
}

// flooded is a run of one step, in which a node sends many messages that all differ.
func flooded(messages int) *traces.Trace {
	step := traces.Step{Kind: rules.Start, Node: traces.Optional(0)}
	for i := range messages {
		m := &traces.Message{ID: i + 1, Kind: "Offer", Text: fmt.Sprintf("Offer(Price=%d)", i)}
		step.Effects = append(step.Effects, traces.Effect{Kind: rules.Send, To: traces.Optional(model.ID(i % 7)), Message: m})
	}
	return &traces.Trace{Protocol: "flooded", Scenario: model.Scenario{N: 7}, Steps: []traces.Step{step}, Conclusion: "Nobody reads them."}
}

// hardRuns are those that it is hardest to find room for.
func hardRuns(t *testing.T) map[string]*traces.Trace {
	t.Helper()
	runs := map[string]*traces.Trace{
		"looping":    found(t, "ring", "termination", "-n", "3", "--initiators", "2", "--crashes", "1", "--without", "visited-list"),
		"system":     found(t, "twophase", "all-commit"),
		"flooded":    flooded(50),
		"long-texts": tracetest.Overtaken("Append(Term=3, Entries=[" + strings.Repeat("{Term=1, Command=set x} ", 6) + "], Unbroken=" + strings.Repeat("f", 70) + ")"),
	}
	for _, n := range []int{3, 7} {
		for protocol, s := range map[string]model.Scenario{
			"bully": {Crashes: 1, Recoveries: 1}, "ring": {Crashes: 1}, "raft": {Partitions: 1}, "lease": {Pauses: 1, Pause: "20s"}, "hirschberg-sinclair": {OneWayCuts: 1},
		} {
			s.N = n
			runs[fmt.Sprint(protocol, "-", n)] = walked(t, protocol, s, 6*n)
		}
	}
	runs["bully-7"].Conclusion = strings.Repeat("This conclusion goes on and on, as one does that names many steps. ", 6)
	return runs
}

func TestATracesPageIsReadableAtEveryStep(t *testing.T) {
	tab, runs := browsertest.New(t), hardRuns(t)
	require.Greater(t, len(slices.MaxFunc(inFlight(t, runs["bully-7"]), func(a, b []string) int { return len(a) - len(b) })), 20)
	for name, trace := range runs {
		tab.Open("trace.html", trace.HTML())
		for _, screen := range browsertest.Screens() {
			tab.Use(screen)
			assertShows(t, tab, screen, ".player", trace)
			tab.Screenshots(name + "-" + screen.String())
		}
	}
}

func TestALessonsPlayersAreReadableAtEveryStep(t *testing.T) {
	tab := browsertest.New(t)
	for _, n := range []int{3, 7} {
		trace := walked(t, "bully", model.Scenario{N: n, Crashes: 1, Recoveries: 1}, 5*n)
		// The notes above the stage take room from it, so the failure has all that it can.
		failure := lesson.TrialCell{
			Result:   explore.Result{Name: "agreement", Verdict: explore.Violated, Trace: trace, Minimal: &explore.Minimal{Command: "recount check " + trace.Title()}},
			GivesWay: &lesson.Lapse{Lemma: "only-the-highest-leads", Step: 3, Why: strings.Repeat("P1 leads although P2 is up, ", 4)},
		}
		l := lesson.Lesson{Protocol: "bully", Scenario: trace.Scenario, NormalRun: trace, Trials: []lesson.Trial{{Fault: "1 crash and 1 recovery", Cells: []lesson.TrialCell{failure}}}}
		tab.Open("lesson.html", l.HTML())
		for _, screen := range browsertest.Screens() {
			tab.Use(screen)
			tab.Click("nav a", "A normal run")
			assertShows(t, tab, screen, "#normal .player", trace)
			tab.Screenshots(fmt.Sprintf("lesson-%d-%v", n, screen))
			tab.Click(".grid .play", "")
			assertShows(t, tab, screen, "#screen", trace)
			tab.Screenshots(fmt.Sprintf("stage-%d-%v", n, screen))
			tab.Click("#close", "")
		}
	}
}

func TestEachViewIsReadableAndHasEveryNode(t *testing.T) {
	tab := browsertest.New(t)
	tab.Open("trace.html", walked(t, "raft", model.Scenario{N: 7, Partitions: 1}, 20).HTML())
	for _, screen := range append(browsertest.Screens(), browsertest.Screen{Width: 760, Height: 720, LeastText: 14}) {
		tab.Use(screen)
		for view, heads := range map[string]string{"State": ".tables thead th", "Diagram": ".heads text"} {
			tab.Click(".tabs button", view)
			for _, fault := range tab.Look(screen, ".player").Faults {
				assert.NotContains(t, fault, " px") // other faults are due if it takes the cluster's place
			}
			assert.Equal(t, strings.Fields("P0 P1 P2 P3 P4 P5 P6"), browsertest.Eval[[]string](tab, `[...document.querySelectorAll("`+heads+`")].filter(head => {
				const own = head.getBoundingClientRect(), side = head.closest(".side").getBoundingClientRect();
				return side.left <= own.left && own.right <= side.right;
			}).map(head => head.textContent)`), "%s at %v", view, screen)
			tab.Screenshots(fmt.Sprintf("%s-%v", view, screen))
		}
	}
}

func TestWhatCannotBeReadIsFound(t *testing.T) {
	tab, screen := browsertest.New(t), browsertest.Screens()[0]
	tab.Use(screen)
	page := restartRun(t).HTML()
	for spoil, want := range map[string]string{
		`$(".diagram svg").style.width = "50%"`:                              " px",
		`$(".caption").style = "height: 60px"`:                               `both lead." is cut off`,
		`$(".player").style.marginTop = "700px"`:                             "is out of the window",
		`$(".flights li").style.translate = "-20px 0"`:                       "is cut off",
		`$(".flights li").remove()`:                                          "messages in flight are shown",
		`$(".node:last-child").style.translate = $(".node").style.translate`: " meets ",
	} {
		tab.Open("trace.html", page)
		tab.Use(screen)
		tab.AssertReadable(screen, ".player")
		browsertest.Eval[bool](tab, "($ => ("+spoil+", true))(s => document.querySelector(s))")
		assert.Contains(t, strings.Join(tab.Look(screen, ".player").Faults, "\n"), want, spoil)
	}
}

func TestMessagesPastTheLimitAreCounted(t *testing.T) {
	tab := browsertest.New(t)
	tab.Open("trace.html", flooded(230).HTML())
	assert.Equal(t, "and 30 more", tab.Text(".flights li:last-child"))
}
