package prover

import "context"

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
