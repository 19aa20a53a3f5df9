package explore

import (
	"iter"
	"slices"

	"github.com/recount/recount/explore/internal/subject"
	"github.com/recount/recount/model"
	"github.com/recount/recount/model/fault"
	"github.com/recount/recount/traces"
)

// This file lists the scenarios that are smaller than a given one, in faults or in nodes.

func budgetOf(s model.Scenario) (sum int) {
	for f := range fault.Kinds {
		sum += *s.Budget(f)
	}
	return sum
}

// spending returns a trace's scenario with just the budgets that it spends.
func spending(t *traces.Trace) model.Scenario {
	s := t.Scenario
	for f := range fault.Kinds {
		*s.Budget(f) = 0
		for _, step := range t.Steps {
			*s.Budget(f) += step.Spends(f)
		}
	}
	return s
}

// eachBudget yields s with every way of sharing some faults among the kinds from f on, within the budgets of most.
func eachBudget(s, most model.Scenario, f fault.Kind, faults int, yield func(model.Scenario) bool) bool {
	if f == fault.Kinds {
		return faults > 0 || yield(s)
	}
	for n := min(faults, *most.Budget(f)); n >= 0; n-- {
		*s.Budget(f) = n
		if !eachBudget(s, most, f+1, faults-n, yield) {
			return false
		}
	}
	return true
}

// clusters yields each distinct scenario that n of the nodes make, numbered
// from 0. They keep their ranks, their ring order and their parts. Services and settings stay as they are.
func clusters(s model.Scenario, n int) iter.Seq[model.Scenario] {
	return func(yield func(model.Scenario) bool) {
		ids := slices.Sorted(slices.Values(s.Order()))
		seen := map[string]bool{}
		// If no node has a part of its own, any n of them make the same cluster.
		alike := s.Ring == nil && s.Initiators == nil && len(s.Down)+len(s.Cut)+len(s.OneWayCut) == 0
		var choose func(kept, rest []model.ID) bool
		choose = func(kept, rest []model.ID) bool {
			if len(kept) < n {
				if len(kept)+len(rest) < n {
					return true
				}
				// The next node is either kept or left out.
				return choose(append(kept, rest[0]), rest[1:]) && choose(kept, rest[1:])
			}
			// A cluster that nobody starts fails for a reason of its own.
			part := subject.Restrict(s, kept)
			if seen[part.String()] || starts(s) && !starts(part) {
				return true
			}
			seen[part.String()] = true
			return yield(part) && !alike
		}
		choose(nil, ids)
	}
}

func starts(s model.Scenario) bool {
	return slices.ContainsFunc(s.Order(), func(id model.ID) bool {
		return !slices.Contains(s.Down, id) && (s.Initiators == nil || slices.Contains(s.Initiators, id))
	})
}
