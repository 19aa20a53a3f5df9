package model_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/recount/recount/model"
	"github.com/recount/recount/model/rules"
)

func TestSystem(t *testing.T) {
	s := &model.System{Name: "test"}
	x, y := model.NewVar(s, "x", 0, 1, 1), model.NewVar(s, "y", 5, 6, 7)
	s.WeaklyFair(s.Action("add", func(m *model.Move) bool {
		if x.Get(m) > 0 {
			return false
		}
		x.Set(m, 1+m.Choose(2))
		y.Set(m, 10*x.Get(m))
		return true
	}))
	s.Action("overflow", func(m *model.Move) bool { m.OutOfBounds(); return true })

	w := begin(t, s, model.Scenario{})
	assert.Len(t, w.program.Initial, 6)
	w.offers("action add [0]", "action add [1]", "action overflow")
	assert.True(t, w.program.Weak(w.step("action add [0]").Enables[0]))
	assert.Equal(t, rules.OutOfBounds, w.step("action overflow").Cut)
	assert.False(t, w.atRest())

	w = w.take("action add [1]")
	w.shows(shown{"x": "2", "y": "20"})
	w.offers("action overflow")
	assert.True(t, w.atRest(), "a run may stop where no fair action is enabled")
}

func TestBadSystems(t *testing.T) {
	idle := func(*model.Move) bool { return true }
	other := &model.System{Name: "other"}
	foreign := model.NewVar[bool](other, "x")
	for want, spoil := range map[string]func(*model.System){
		"it needs a Name":                   func(s *model.System) { s.Name = "" },
		`action "idle" needs a function`:    func(s *model.System) { s.Action("idle", idle) },
		`variable "x" is declared twice`:    func(s *model.System) { model.NewVar(s, "x", 0); model.NewVar(s, "x", 1) },
		"done is a chan":                    func(s *model.System) { model.NewVar[chan int](s, "done") },
		"an action that is not its own":     func(s *model.System) { s.StronglyFair(other.Action("idle", idle)) },
		"used a variable of another system": func(s *model.System) { s.Action("peek", func(m *model.Move) bool { return foreign.Get(m) }) },
	} {
		s := &model.System{Name: "test"}
		s.Action("idle", idle)
		spoil(s)
		require.ErrorContains(t, firstError(s, model.Scenario{}), want)
	}
	require.ErrorContains(t, firstError(other, model.Scenario{N: 3}), "takes no scenario")
	require.ErrorContains(t, firstError(other, model.Scenario{}, always(model.View.Quorum)), "asked about a cluster")
}
