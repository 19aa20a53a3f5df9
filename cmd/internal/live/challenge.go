package live

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/recount/recount/explore/simulate"
	"github.com/recount/recount/invariants"
	"github.com/recount/recount/model"
	"github.com/recount/recount/model/rules"
	"github.com/recount/recount/traces"
)

// A scoreboard is how a run fares in each challenge, in words.
type scoreboard struct {
	Challenges []challenge `json:"challenges"`
	// Note says why there are none.
	Note      string `json:"note"`
	Searching bool   `json:"searching"`
}

type challenge struct {
	Property string `json:"property"`
	Goal     string `json:"goal"`
	// Words say what counts, until the run has done it, and then how it compares.
	Words string `json:"words"`
	Done  bool   `json:"done"`
	// Best is the run that it is compared with, and BestName what to call that.
	Best     simulate.Route `json:"best"`
	BestName string         `json:"bestName"`

	rank int
}

// goals say plainly what it takes to violate each standard property. The page poses the first that can be done.
var goals = []struct {
	property func() model.Property
	words    string
}{
	{invariants.AtMostOneLeader, "Make two nodes lead"},
	{invariants.OneLeaderPerTerm, "Make two nodes claim one term"},
	{invariants.Agreement, "Make nodes disagree on who leads"},
	{invariants.Termination, "Make it go on for ever"},
	{invariants.EventualSingleLeader, "Leave them with no agreed leader"},
	{invariants.EventualLeader, "Leave them without just one leader"},
	{invariants.HighestWins, "Keep the highest from winning"},
}

// goalOf words a challenge, and ranks it. A model may give a standard name a meaning of its own, so the meaning must match too.
func goalOf(s simulate.Standing) (words string, rank int) {
	for i, g := range goals {
		if p := g.property(); p.Name == s.Name && p.Doc == s.Doc {
			return g.words, i
		}
	}
	if s.Kind == rules.Sometimes {
		return "Reach " + s.Name, len(goals) + 1
	}
	return "Break " + s.Name, len(goals)
}

func scoreboardOf(known Challenges, a attempt) scoreboard {
	board := scoreboard{Challenges: []challenge{}, Searching: known.Searching}
	for _, s := range a.Standings {
		if best, found := known.Best[s.Name]; found {
			board.Challenges = append(board.Challenges, challengeOf(s, best, a.given))
		}
	}
	slices.SortStableFunc(board.Challenges, func(a, b challenge) int { return cmp.Compare(a.rank, b.rank) })
	switch {
	case len(board.Challenges) > 0:
	case known.Searching:
		board.Note = "Looking for one…"
	case known.Trouble != "":
		board.Note = "None. " + known.Trouble
	case known.Safe:
		board.Note = "None: no run of this scenario breaks these properties."
	default:
		board.Note = "None: no failing run was found, though there may be one."
	}
	return board
}

func challengeOf(s simulate.Standing, best Record, given int) challenge {
	goal, rank := goalOf(s)
	c := challenge{Property: s.Name, Goal: traces.Printable(goal), Done: s.Decided, Best: best.Route, BestName: "recount's run", rank: rank}
	if best.Shortest {
		c.BestName = "the shortest"
	}
	switch {
	case !s.Decided:
		c.Words = traces.Printable(brief(s))
	case s.Steps > 0 && s.Steps <= given:
		c.Words = fmt.Sprintf("This run does it in %s, but recount found it. Can you?", traces.Count(s.Steps, "step"))
	default:
		c.Words = fmt.Sprintf("Done, in %s! %s", traces.Count(s.Steps, "step"), comparison(s, best))
	}
	return c
}

// brief says what a run must do to count.
func brief(s simulate.Standing) string {
	meaning := s.Name
	if s.Doc != "" {
		meaning = "“" + s.Doc + "”"
	}
	switch {
	case s.Kind == rules.Sometimes:
		return "Make this true: " + meaning + "."
	case s.Kind == rules.Terminates:
		return "Come back to an earlier state, and put off no step on the way round."
	case s.Kind.OfRuns():
		return "Come to rest, or go round a fair loop, and break " + meaning + "."
	}
	return "Break " + meaning + "."
}

func comparison(s simulate.Standing, best Record) string {
	steps := len(best.Route.Moves)
	// For a property of runs the search prefers a run that ends, so a loop may still be shorter.
	run := "run"
	if s.Kind.OfRuns() {
		run = "run that ends"
	}
	switch {
	case s.Steps < steps:
		return fmt.Sprintf("That beats the %d that recount found.", steps)
	case best.Shortest && s.Steps == steps:
		return fmt.Sprintf("No %s is shorter.", run)
	case best.Shortest:
		return fmt.Sprintf("The shortest %s takes %d.", run, steps)
	case s.Steps == steps:
		return "That equals the best that recount found, though there may be a shorter run."
	}
	return fmt.Sprintf("The best that recount found takes %d, and there may be a shorter run.", steps)
}
