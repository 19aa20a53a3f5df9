package cmd

import (
	"errors"
	"fmt"
	"os"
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
Each property holds, is violated (with the story of how), or is incomplete.`,
		Example: `  recount check bully --recoveries 1
  recount check ring -n 3 --without visited-list
  recount check bully -n 4 --crashes 0 --property agreement --json
  recount check bully --losses 1 --out traces/`,
		Args:              oneArgument,
		ValidArgsFunction: a.completeProtocol,
	}
	scenario, run := a.addScenarioFlags(c), a.addCheckFlags(c)
	out := c.Flags().String("out", "", "save each counterexample as `DIR`/PROPERTY.json")
	asJSON := c.Flags().Bool("json", false, "print the report as JSON")
	cobra.CheckErr(c.MarkFlagDirname("out"))
	c.RunE = func(c *cobra.Command, args []string) error {
		m, err := a.named(args[0])
		if err != nil {
			return err
		}
		if info, err := os.Stat(*out); err == nil && !info.IsDir() {
			return fmt.Errorf("--out: %s is not a directory", *out)
		}
		ctx, cancel := run.limited(c.Context())
		defer cancel()
		options := run.options
		options.Scenario = scenario.of(m.Describe())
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

func (a *App) saveTraces(report *explore.Report, dir string) error {
	for _, r := range report.Properties {
		if dir == "" || r.Verdict != explore.Violated || r.Trace == nil {
			continue
		}
		path := filepath.Join(dir, r.Name+".json")
		if err := r.Trace.Save(path); err != nil {
			return fmt.Errorf("--out: %w", err)
		}
		a.warn("saved " + traces.Printable(path) + "\n")
	}
	return nil
}
