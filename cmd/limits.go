package cmd

import (
	"context"
	"time"

	"github.com/spf13/cobra"

	"github.com/recount/recount/explore"
	"github.com/recount/recount/invariants"
	"github.com/recount/recount/model"
)

// runFlags reads how to check, as opposed to what.
type runFlags struct {
	options explore.Options
	timeout time.Duration
}

func addLimitFlags(c *cobra.Command) *runFlags {
	f := new(runFlags)
	c.Flags().Var(parsed("K", "", &f.options.Workers, atLeast(1)), "workers", "threads to use (default one a core)")
	c.Flags().Var(parsed("SIZE", "", &f.options.MaxMemory, parseBytes), "max-memory", "memory to stop at, such as 2GiB (default 3/4 of what is available)")
	c.Flags().Var(parsed("TIME", "", &f.timeout, parseDuration), "timeout", "time to stop after, such as 30s (default none)")
	return f
}

// addCheckFlags adds the choice of properties and engine to the limits.
func (a *App) addCheckFlags(c *cobra.Command) *runFlags {
	f := addLimitFlags(c)
	c.Flags().Var(list("NAMES", &f.options.Properties, parseName), "property", "properties to check (default those the protocol promises)")
	c.Flags().Var(parsed("NAME", string(explore.Auto), &f.options.Engine, oneOf("engine", explore.Engines())), "engine", "auto or explicit")
	complete(c, "engine", func([]string) []string { return words(explore.Engines()) })
	complete(c, "property", a.offerOf(func(m model.Info) []string { return invariants.Names(invariants.Known(m)) }))
	return f
}

// limited returns ctx with the time limit, if there is one.
func (f *runFlags) limited(ctx context.Context) (context.Context, context.CancelFunc) {
	if f.timeout == 0 {
		return context.WithCancel(ctx)
	}
	return context.WithTimeout(ctx, f.timeout)
}
