package zones

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/recount/recount/explore/internal/search"
	"github.com/recount/recount/explore/internal/timing"
)

// bound is measure for hulls, and one goal. They give a time that no run exceeds, which is the worst case if some run takes it.
// If that time keeps growing, there may be a loop.
func (m *measurement) bound(ctx context.Context) error {
	g := m.goals[0]
	m.findRelevant(g)
	p := m.another()
	p.accelerate = func(*visit, timing.Zone, bool) bool { return true }
	worst, err := m.latest(ctx, p, g)
	m.result.Open[g.index] = true
	switch {
	case errors.Is(err, ErrLoose):
		err = m.findLoop(ctx, p, g)
	case err != nil || g.endless():
	case g.longest < 0:
		m.result.Open[g.index], m.result.Worst[g.index] = false, search.Worst{}
	default:
		var found *lead
		w := m.witness()
		if m.config.AnyBound {
			w.effort = maxEffort * 19 / 20 // so that little is left
		}
		found, err = w.find(ctx, endingIn(p, worst, g.longest)...)
		if m.config.AnyBound && (err == nil || errors.Is(err, ErrLoose)) {
			m.result.Open[g.index] = false
		}
		if found != nil {
			m.result.Open[g.index], m.result.Worst[g.index] = false, search.Worst{Within: time.Duration(g.longest), Path: new(found.run())}
		}
	}
	if errors.Is(err, ErrLoose) {
		return nil
	}
	return err
}

func (m *measurement) witness() *witness {
	return &witness{exploration: m.exploration, timed: m, hasty: true}
}

// latest runs a pass, and returns the states in which a goal is unmet with the most on the stopwatch.
func (m *measurement) latest(ctx context.Context, p *pass, g *goal) (worst []*state, err error) {
	if err := m.seed(ctx, p); err != nil {
		return nil, err
	}
	err = m.run(ctx, p, m.relevant, func(from source) bool {
		if took := from.state.Stopwatch(from.zone); took >= g.longest && m.bad(g, from.state) {
			if took > g.longest {
				g.longest, worst = took, worst[:0]
			}
			worst = append(worst, from.state)
		}
		return g.endless()
	})
	return worst, err
}

// findLoop looks for steps that can be repeated with a goal unmet. It takes a real run to a bad state whose
// hull was still growing, and goes on from there with exact zones, keeping those that show the most time.
func (m *measurement) findLoop(ctx context.Context, hulls *pass, g *goal) error {
	const width, length = 500, 400
	if err := m.findCyclic(ctx); err != nil {
		return err
	}
	onLoop := func(s *state) bool { return m.cyclic[s.id] && g.relevant[s.id] }
	var growing []*state
	for _, from := range hulls.level {
		if onLoop(from.state) && m.bad(g, from.state) {
			growing = append(growing, from.state)
		}
	}
	l, err := m.witness().find(ctx, endingIn(hulls, growing, 0)...)
	if l == nil {
		return err
	}
	p := m.another()
	p.merges = false
	p.accelerate = func(v *visit, z timing.Zone, restart bool) bool { return !m.pump(v, z, restart) || m.loopsBadly(g, v) }
	for p.begin(l.state); l.next != nil && err == nil; l = l.next {
		for i, from := range p.level {
			if l.via.Possible(from.zone) {
				p.schedule(i, l.via, true)
			}
		}
		err = p.advance(ctx)
	}
	p.width = width
	var found *visit
	err = cmp.Or(err, m.run(ctx, p, onLoop, func(from source) bool {
		if m.loopsBadly(g, from.visit) {
			found = from.visit
		}
		return found != nil || p.depth > length
	}))
	if found == nil {
		return err
	}
	return m.config.Found(g.index, m.lasso(found))
}
