package lesson

import (
	"context"
	"fmt"
	"slices"

	"github.com/recount/recount/explore/internal/tables"
	"github.com/recount/recount/model/rules"
)

// The odds are given for so many rounds of draws, in a space of at most so many states.
const (
	oddsRounds = 6
	oddsStates = 50_000
)

// oneIn returns the inverse of the chance of one outcome of a random step, given all that its state enables.
// Each draw is among the values that its siblings have after the same earlier draws.
func oneIn(step *rules.Step, enabled []rules.Transition) float64 {
	ways := 1.0
	for at := len(step.Choices) - step.Drawn; at < len(step.Choices); at++ {
		values := map[int]bool{}
		for i := range enabled {
			if other := &enabled[i].Step; step.SameDraw(other) && len(other.Choices) > at && slices.Equal(other.Choices[:at], step.Choices[:at]) {
				values[other.Choices[at]] = true
			}
		}
		ways *= float64(len(values))
	}
	return ways
}

// A move is what an adversary can pick in a state: a plain step, which has one result, or a random one.
type move struct {
	random  bool
	results []result
}

// A result is a state that a move leads to, with its probability.
type result struct {
	state  int
	chance float64
}

// movesOf returns the moves of every reachable state, the first states first. It is nil if there are too many, or a step is cut.
func movesOf(ctx context.Context, program *rules.Program) (moves [][]move, err error) {
	var states []rules.State
	numbers := map[string]int{}
	number := func(s rules.State) int {
		key := fmt.Sprint(s)
		if _, known := numbers[key]; !known {
			numbers[key], states = len(states), append(states, s)
		}
		return numbers[key]
	}
	for _, s := range program.Initial {
		number(s)
	}
	for len(moves) < len(states) {
		enabled, err := program.Steps(states[len(moves)])
		isCut := slices.ContainsFunc(enabled, func(t rules.Transition) bool { return t.Next == nil })
		if err != nil || isCut || len(states) > oddsStates || ctx.Err() != nil {
			return nil, err
		}
		// Each move is filed under the first step that is part of it.
		own := make([]move, len(enabled))
		for i := range enabled {
			step := &enabled[i].Step
			first := slices.IndexFunc(enabled, func(t rules.Transition) bool { return step.SameDraw(&t.Step) })
			if first < 0 {
				first = i
			}
			own[first].random = step.Drawn > 0
			own[first].results = append(own[first].results, result{number(enabled[i].Next), 1 / oneIn(step, enabled)})
		}
		moves = append(moves, own)
	}
	return moves, nil
}

// oddsOf returns the odds for each round of draws, one for each node, against an adversary who sees every draw and orders every step.
func oddsOf(ctx context.Context, plain *rules.Program, nodes int) (odds []Odds, err error) {
	moves, err := movesOf(ctx, tables.New(plain).Cached())
	if moves == nil {
		return nil, err
	}
	atLeast := slices.Repeat([]float64{1}, len(moves))
	for draws := range oddsRounds*nodes + 1 {
		atLeast = oneMore(moves, atLeast)
		if draws > 0 && draws%nodes == 0 {
			odds = append(odds, Odds{Draws: draws, Probability: slices.Max(atLeast[:len(plain.Initial)])})
		}
	}
	if odds[len(odds)-1].Probability >= odds[0].Probability {
		return nil, nil
	}
	return odds, nil
}

// oneMore is given, for each state, the highest probability of at least so many draws from there, and returns that of one more.
func oneMore(moves [][]move, fewer []float64) []float64 {
	best := make([]float64, len(moves))
	for changed := true; changed; {
		changed = false
		for state, own := range slices.Backward(moves) {
			for _, m := range own {
				after, sum := best, 0.0
				if m.random {
					after = fewer
				}
				for _, r := range m.results {
					sum += r.chance * after[r.state]
				}
				if min(sum, 1) > best[state] {
					best[state], changed = min(sum, 1), true
				}
			}
		}
	}
	return best
}
