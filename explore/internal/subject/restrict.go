package subject

import (
	"slices"

	"github.com/recount/recount/model"
)

// Restrict returns a scenario with only some of its nodes, given in ascending order, which it numbers from 0.
func Restrict(s model.Scenario, kept []model.ID) model.Scenario {
	renumber := func(ids []model.ID) []model.ID {
		renumbered := []model.ID{}
		for _, id := range ids {
			if at := slices.Index(kept, id); at >= 0 {
				renumbered = append(renumbered, model.ID(at))
			} else if id.IsService() {
				renumbered = append(renumbered, id)
			}
		}
		return renumbered
	}
	relink := func(links []model.Link) (left []model.Link) {
		for _, link := range links {
			if ends := renumber(link[:]); len(ends) == 2 {
				left = append(left, model.Link(ends))
			}
		}
		return left
	}
	part := s
	part.N = len(kept)
	part.Ring = renumber(s.Order())
	part.Down = renumber(s.Down)
	part.Cut = relink(s.Cut)
	part.OneWayCut = relink(s.OneWayCut)
	// A ring is the same from wherever it is read.
	first := slices.Index(part.Ring, 0)
	part.Ring = slices.Concat(part.Ring[first:], part.Ring[:first])
	if s.Initiators != nil {
		part.Initiators = renumber(s.Initiators)
	}
	return part
}
