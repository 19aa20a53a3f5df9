package cmd

import (
	"errors"
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/recount/recount/explore"
	"github.com/recount/recount/traces"
)

func (a *App) checkCommand() *cobra.Command {
	c := &cobra.Command{
		Use:   "check PROTOCOL",
		Short: "Check a protocol's properties in one scenario",
		Long: `Check explores every run of a protocol within the scenario's budgets of faults.
Each property holds, is violated (with the story of how), or is incomplete.

` + protocolHelp,
		Example: `  recount check bully --recoveries 1
  recount check ring -n 3 --without visited-list
  recount check bully -n 4 --crashes 0 --property agreement --json
  recount check bully -n 6 --crashes 2 --recoveries 2 --property agreement --minimize
  recount check bully --losses 1 --out traces/
  recount check ./myproto --crashes 2`,
		Args:              oneArgument,
		ValidArgsFunction: a.completeProtocol,
	}
	scenario, run := a.addScenarioFlags(c, false), a.addCheckFlags(c)
	c.Flags().BoolVar(&run.options.Minimize, "minimize", false, "find the fewest nodes, then faults, then steps that fail")
	out, asJSON := addOutFlag(c), addJSONFlag(c)
	c.RunE = func(c *cobra.Command, args []string) error {
		m, err := a.resolve(args[0])
		if err != nil {
			return err
		}
		ctx, cancel := explore.Within(c.Context(), run.timeout)
		defer cancel()
		options := a.optionsFor(args[0], scenario.of(m.Describe()), run)
		finish := a.showProgress(&options)
		report, err := explore.Check(ctx, m, options)
		if finish(); err != nil {
			return err
		}
		a.conclude(report.Verdict())
		return errors.Join(a.show(report, *asJSON), a.saveTraces(report, *out))
	}
	return c
}

func addJSONFlag(c *cobra.Command) *bool {
	return c.Flags().Bool("json", false, "print the result as JSON")
}

func addOutFlag(c *cobra.Command) *string {
	out := new(string)
	c.Flags().Var(parsed("DIR", "", out, parseDir), "out", "save each counterexample as DIR/PROPERTY.json")
	cobra.CheckErr(c.MarkFlagDirname("out"))
	return out
}

func (a *App) saveTraces(report *explore.Report, dir string) error {
	for _, r := range report.Properties {
		if dir == "" || r.Verdict != explore.Violated || r.Trace == nil {
			continue
		}
		path := filepath.Join(dir, r.Name+".json")
		if err := a.saved(path, r.Trace.Save(path)); err != nil {
			return err
		}
	}
	return nil
}

// interrupted reports whether the command was, and if so says what follows from that. A partial result must not replace a whole one.
func (a *App) interrupted(c *cobra.Command, consequence string) bool {
	if c.Context().Err() == nil {
		return false
	}
	if a.warn("interrupted, so " + consequence + "\n"); a.status == ExitHolds {
		a.status = ExitUndecided
	}
	return true
}

// saved reports how saving a file went.
func (a *App) saved(path string, err error) error {
	if err != nil {
		return fmt.Errorf("cannot save %s: %w", path, err)
	}
	a.warn("saved " + traces.Printable(path) + "\n")
	return nil
}
