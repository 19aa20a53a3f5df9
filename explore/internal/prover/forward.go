package prover

import (
	"context"
	"maps"
	"slices"

	"github.com/recount/recount/explore/internal/mdd"
	"github.com/recount/recount/model/rules"
)

// forward computes the reachable abstract states, world by world, and looks for bad ones among them.
//
// Worlds are visited by the number of faults spent, those with the same number
// side by side. One that healing reaches later is visited again, from its new seeds.
func (p *prover) forward(ctx context.Context) error {
	p.Meter.Done.Store(0)
	first, err := p.initial(ctx)
	pending := map[rules.Value][]snapshot{p.firstWorld(): {first}}
	for err == nil && len(pending) > 0 && len(p.goals()) > 0 {
		worlds := slices.Sorted(maps.Keys(pending))
		p.Meter.Known.Store(p.Meter.Done.Load() + int64(len(worlds)))
		least := p.Program.Spent(slices.MinFunc(worlds, func(a, b rules.Value) int { return p.Program.Spent(a) - p.Program.Spent(b) }))
		err = p.wave(ctx, slices.DeleteFunc(worlds, func(w rules.Value) bool { return p.Program.Spent(w) > least }), func(ctx context.Context, world rules.Value) error {
			seeds := locked(p, func() []snapshot {
				defer delete(pending, world)
				return pending[world]
			})
			return p.advance(ctx, world, seeds, func(target rules.Value, s snapshot) {
				p.mu.Lock()
				defer p.mu.Unlock()
				pending[target] = append(pending[target], s)
			})
		})
	}
	return err
}

// advance explores one world, and passes on the states that leave it.
func (p *prover) advance(ctx context.Context, world rules.Value, seeds []snapshot, leave func(rules.Value, snapshot)) (err error) {
	f, states, err := p.reach(ctx, world, seeds)
	if f != nil {
		defer f.Close()
	}
	if err != nil {
		return err
	}
	defer mdd.Catch(&err)
	err = f.eachGoal(ctx, states, func(g goal, badStates mdd.Set) {
		if badStates != mdd.Empty {
			p.mu.Lock()
			defer p.mu.Unlock()
			p.reached(g)
		}
	})
	if err != nil {
		return err
	}
	for target, exit := range f.exits() {
		if left := f.Image(states, exit); left != mdd.Empty {
			if !locked(p, func() bool { return p.worlds.Link(world, target) }) {
				return errWorldCycle
			}
			leave(target, f.save(left))
		}
	}
	return nil
}

// reach returns a frame for a world, which must be closed even after an error,
// and in it the states that the seeds lead to without leaving the world.
//
// The frame must hold every step of every such state. If the seeds' cover cannot
// be closed on its own, it is widened only by what the states are found to
// hold, until they hold nothing new.
func (p *prover) reach(ctx context.Context, world rules.Value, seeds []snapshot) (f *frame, states mdd.Set, err error) {
	defer mdd.Catch(&err)
	if p.exact {
		c, reached, err := p.discover(ctx, world, seeds)
		if err == nil {
			f, err = p.newFrame(ctx, c)
		}
		if err != nil {
			return nil, mdd.Empty, err
		}
		return f, f.load(reached), nil
	}
	c, closed := locked(p, func() *cover { return p.covers[world] }), true
	if c == nil {
		c, closed = p.newCover(world), false
		for _, s := range seeds {
			c.absorb(s)
		}
	}
	for range c.mostRounds() {
		f, err = p.newFrame(ctx, c)
		if err != nil {
			return f, mdd.Empty, err
		}
		states = f.NewClosure(f.sum(f.inner(), stepOf)).Of(f.load(seeds...))
		if closed {
			return f, states, nil
		}
		seeds = []snapshot{f.save(states)}
		if !c.absorb(seeds[0]) {
			return f, states, nil
		}
		f.Close()
	}
	return f, mdd.Empty, errTooManyCases
}
