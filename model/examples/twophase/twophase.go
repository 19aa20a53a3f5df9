// Package twophase is two-phase commit as a plain transition system, after the
// specification in tlaplus/Examples.
package twophase

import (
	"fmt"

	"github.com/recount/recount/invariants"
	"github.com/recount/recount/model"
)

type status string

const (
	working   status = "working"
	prepared  status = "prepared"
	committed status = "committed"
	aborted   status = "aborted"
)

// System returns two-phase commit with three resource managers.
func System() *model.System { return New(3) }

// New returns two-phase commit with n resource managers.
func New(n int) *model.System {
	s := &model.System{Name: "two-phase", Doc: "A coordinator commits once every resource manager has prepared."}
	coordinator := model.NewVar(s, "coordinator", working)
	recorded := model.NewVar(s, "recorded", map[int]struct{}{})

	// No message is ever taken back, so each is one variable: whether it has been sent.
	commitSent := model.NewVar(s, "Commit", false)
	abortSent := model.NewVar(s, "Abort", false)

	s.Action("coordinator commits", func(m *model.Move) bool {
		if coordinator.Get(m) != working || len(recorded.Get(m)) < n {
			return false
		}
		coordinator.Set(m, committed)
		commitSent.Set(m, true)
		return true
	})
	s.Action("coordinator aborts", func(m *model.Move) bool {
		if coordinator.Get(m) != working {
			return false
		}
		coordinator.Set(m, aborted)
		abortSent.Set(m, true)
		return true
	})

	var managers []model.Var[status]
	for r := range n {
		name := fmt.Sprintf("manager %d", r)
		manager := model.NewVar(s, name, working)
		preparedSent := model.NewVar(s, fmt.Sprintf("Prepared(%d)", r), false)
		managers = append(managers, manager)

		s.Action(name+" prepares", func(m *model.Move) bool {
			if manager.Get(m) != working {
				return false
			}
			manager.Set(m, prepared)
			preparedSent.Set(m, true)
			return true
		})
		s.Action(name+" gives up", func(m *model.Move) bool {
			if manager.Get(m) != working {
				return false
			}
			manager.Set(m, aborted)
			return true
		})
		s.Action("coordinator records "+name, func(m *model.Move) bool {
			if coordinator.Get(m) != working || !preparedSent.Get(m) {
				return false
			}
			set := recorded.Get(m)
			set[r] = struct{}{}
			recorded.Set(m, set)
			return true
		})
		s.Action(name+" commits", func(m *model.Move) bool {
			manager.Set(m, committed)
			return commitSent.Get(m)
		})
		s.Action(name+" aborts", func(m *model.Move) bool {
			manager.Set(m, aborted)
			return abortSent.Get(m)
		})
	}

	count := func(v model.View, wanted status) (k int) {
		for _, manager := range managers {
			if manager.Get(v) == wanted {
				k++
			}
		}
		return k
	}
	s.Properties = []model.Property{
		invariants.Always("consistent", func(v model.View) bool { return count(v, committed) == 0 || count(v, aborted) == 0 }).
			Means("never has one manager committed and another aborted"),
		invariants.Sometimes("all-commit", func(v model.View) bool { return count(v, committed) == n }).
			Means("in some run every manager commits"),
	}
	return s
}
