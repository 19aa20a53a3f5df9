package prover

import (
	"context"

	"github.com/recount/recount/explore/internal/mdd"
	"github.com/recount/recount/explore/internal/tables"
	"github.com/recount/recount/model/rules"
)

// RunForward is Run with neither closed covers nor the backward pass, which would otherwise settle most small models.
func RunForward(ctx context.Context, c Config) error {
	return run(ctx, c, func(p *prover, ctx context.Context) error {
		p.order = newOrder(p.tables)
		if err := p.forward(ctx); err != nil {
			return err
		}
		return p.conclude(ctx)
	})
}

// RunExactly is Run with exact channels alone.
func RunExactly(ctx context.Context, c Config) error { return run(ctx, c, (*prover).proveExactly) }

// ExactStates lists, some more than once, the states that are reached with exact channels. Shuffle puts the nodes in order.
func ExactStates(ctx context.Context, c Config, shuffle func([]rules.Slot) []rules.Slot) (all []rules.State, err error) {
	defer mdd.Catch(&err)
	p := &prover{Config: c, tables: tables.New(c.Program), exact: true}
	p.order = exactOrder(p.tables)
	var nodes []rules.Slot
	for slot, info := range c.Program.Slots {
		if info.Channel == nil && info.Node != rules.None {
			nodes = append(nodes, rules.Slot(slot))
		}
	}
	for i, slot := range shuffle(nodes) {
		p.order.rank[c.Program.Slots[slot].Node] = 1 + i
	}
	var visit func(world rules.Value, seed snapshot) error
	visit = func(world rules.Value, seed snapshot) error {
		f, states, err := p.reach(ctx, world, []snapshot{seed})
		if err != nil {
			return err
		}
		defer f.Close()
		for rest := states; rest != mdd.Empty; {
			state, choices := make(rules.State, len(c.Program.Slots)), [][]uint32{}
			state[rules.World] = world
			for i, v := range f.Least(rest) {
				state[f.variables[i].slot], choices = v, append(choices, []uint32{v})
			}
			all, rest = append(all, state), f.Minus(rest, f.Product(choices))
		}
		for target, exit := range f.exits() {
			if left := f.Image(states, exit); left != mdd.Empty && err == nil {
				err = visit(target, f.save(left))
			}
		}
		return err
	}
	first, err := p.initial(ctx)
	if err == nil {
		err = visit(p.firstWorld(), first)
	}
	return all, err
}
