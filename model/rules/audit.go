package rules

import (
	"context"
	"math/rand/v2"
)

// A Trial reruns one call of user code whose first answer an engine may be relying on.
type Trial struct {
	// Rerun repeats the call, filling maps in the given order, and raises a
	// *Fault if the answer differs.
	Rerun func(order int)
	// Unordered says that the call's input or output holds a map of several entries.
	Unordered bool
}

// Remember adds a trial for Audit.
func (p *Program) Remember(t Trial) { p.trials = append(p.trials, t) }

// Audit reruns every remembered call in shuffled order. Caching freezes a
// call's first answer, so code that depends on map order, a clock or a global
// could otherwise pass. An engine audits before it says that anything holds.
// Effort is the number of states that the verdict covers: the more time went
// into them, the more reruns are affordable.
func (p *Program) Audit(ctx context.Context, effort int) (err error) {
	defer Catch(&err)
	// Two entries of a map made inside a handler swap in only one range out of
	// eight, so it takes some dozens of rounds to be fairly sure of seeing it.
	const mostRounds, unorderedRounds, leastReruns, statesPerRerun = 96, 8, 6_000, 500
	rounds := min(max(1, (leastReruns+effort/statesPerRerun)/max(1, len(p.trials))), mostRounds)
	random := rand.New(rand.NewPCG(1, 1))
	trials := p.trials
	for round := range max(rounds, unorderedRounds) {
		random.Shuffle(len(trials), func(i, j int) { trials[i], trials[j] = trials[j], trials[i] })
		for _, t := range trials {
			if ctx.Err() != nil {
				return context.Cause(ctx)
			}
			if round < rounds || t.Unordered {
				t.Rerun(round + 2)
			}
		}
	}
	return nil
}
