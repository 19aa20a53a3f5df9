package cmd

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/recount/recount/explore"
	"github.com/recount/recount/explore/cost"
	"github.com/recount/recount/model"
	"github.com/recount/recount/traces/document"
)

type costFlags struct {
	run                         *runFlags
	allOrders, sample, withRuns bool
	out                         *folderFlag
	plot                        *fileFlag
	asJSON                      *bool
}

func (a *App) costCommand() *cobra.Command {
	c := &cobra.Command{
		Use:   "cost PROTOCOL...",
		Short: "Count the least and most messages and turnaround over all runs",
		Long: `Cost finds the exact least and most messages, and turnaround, over all runs that
end at rest. Turnaround is the longest chain in which each message is sent by the
receiver of the one before. Give -n a range for a table and a plot, and several
protocols to compare them.

` + protocolHelp,
		Example: `  recount cost bully --crashes 0 --runs
  recount cost chang-roberts -n 2..6 --crashes 0 --all-orders --plot cost.svg
  recount cost ring chang-roberts hirschberg-sinclair -n 2..5 --crashes 0 --plot rings.svg`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) == 0 {
				return errors.New("cost needs a PROTOCOL; see `recount cost --help`")
			}
			return nil
		},
		ValidArgsFunction: func(c *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
			return a.completeProtocol(c, nil, typed)
		},
	}
	scenario := a.addScenarioFlags(c, true)
	c.Flags().Lookup("set").Usage = settingsUsage
	f := &costFlags{run: a.addLimitFlags(c)}
	c.Flags().BoolVar(&f.allOrders, "all-orders", false, "range over every order of the nodes round the ring")
	c.Flags().BoolVar(&f.sample, "sample", false, "for sizes too large to enumerate: look for a costly run, giving a lower bound on the most messages")
	c.Flags().BoolVar(&f.withRuns, "runs", false, "tell the run that reaches each figure")
	f.out = addOutFlag(c, "save those runs, as DIR/most-messages.json and so on")
	f.plot = addFileFlag(c, "plot", document.Plot, "write an SVG plot of cost against size")
	f.asJSON = addJSONFlag(c)
	c.MarkFlagsMutuallyExclusive("sample", "all-orders")
	c.MarkFlagsMutuallyExclusive("sample", "plot")
	c.RunE = func(c *cobra.Command, args []string) error {
		if err := cmp.Or(f.out.check(), f.checkPlot(), a.checkCompared(args, f)); err != nil {
			return err
		}
		comparison, err := a.compareCosts(c.Context(), args, scenario, f)
		if err != nil {
			return err
		}
		a.conclude(comparison.Verdict())
		if err := a.showCosts(comparison, f); err != nil {
			return err
		}
		if f.plot.Path == "" || a.interrupted(c, "the plot is not saved") {
			return nil
		}
		return a.save(f.plot, []byte(comparison.SVG()))
	}
	return c
}

// checkPlot refuses a name that promises another format. One with no extension may be a pipe.
func (f *costFlags) checkPlot() error {
	if ext := filepath.Ext(f.plot.Path); ext != "" && !strings.EqualFold(ext, ".svg") {
		return fmt.Errorf("--plot writes SVG, not %s; call the file %s.svg", ext, strings.TrimSuffix(f.plot.Path, ext))
	}
	return f.plot.check()
}

// checkCompared refuses protocols that cannot be compared in the way asked.
func (a *App) checkCompared(args []string, f *costFlags) error {
	packages := slices.DeleteFunc(slices.Clone(args), func(argument string) bool {
		_, err := a.named(argument)
		return err == nil || !isPackage(argument)
	})
	switch {
	case len(args) > cost.MaxCompared:
		return fmt.Errorf("cost compares at most %d protocols, not %d", cost.MaxCompared, len(args))
	case len(args) > 1 && (f.sample || f.withRuns || f.out.dir != ""):
		return errors.New("--sample, --runs and --out need a single protocol")
	case len(packages) > 1:
		return fmt.Errorf("cost can build only one package, but %s and %s are both packages; pass them to cmd.Main in a command of your own", packages[0], packages[1])
	}
	return nil
}

// compareCosts measures each protocol at each size, having first refused any that is wrong.
func (a *App) compareCosts(ctx context.Context, args []string, flags *scenarioFlags, f *costFlags) (_ *cost.Comparison, err error) {
	models, scenarios := make([]model.Model, len(args)), make([][]model.Scenario, len(args))
	for i := 0; i < len(args) && err == nil; i++ {
		models[i], err = a.resolve(args[i])
		if err == nil {
			scenarios[i], err = f.sizes(flags, models[i].Describe())
		}
	}
	if err != nil {
		return nil, err
	}
	comparison := new(cost.Comparison)
	for i, m := range models {
		table := &cost.Table{Protocol: m.Describe().Name}
		for _, s := range scenarios[i] {
			measured, err := a.costOf(ctx, m, a.optionsFor(args[i], s, f.run), f)
			if err != nil {
				return nil, err
			}
			table.Costs = append(table.Costs, measured)
		}
		comparison.Tables = append(comparison.Tables, table)
	}
	return comparison, nil
}

// sizes returns the scenarios, having refused any that is wrong.
func (f *costFlags) sizes(flags *scenarioFlags, m model.Info) ([]model.Scenario, error) {
	scenarios, err := flags.all(m)
	if sizes := flags.axes[0].values; len(scenarios) > max(1, len(sizes)) {
		return nil, errors.New("cost takes a range only for -n")
	}
	if len(scenarios) > 1 && (f.withRuns || f.out.dir != "") {
		return nil, errors.New("--runs and --out need a single size")
	}
	for i := 0; i < len(scenarios) && err == nil; i++ {
		_, err = scenarios[i].Resolve(m)
	}
	return scenarios, err
}

func (a *App) costOf(ctx context.Context, m model.Model, options explore.Options, f *costFlags) (*cost.Cost, error) {
	method := cost.Exact
	switch {
	case f.sample:
		method = cost.Sampled
	case f.allOrders:
		method = cost.AllOrders
	}
	finish := a.showProgress(&options)
	defer finish()
	return cost.Measure(ctx, m, cost.Options{Options: options, Method: method})
}

func (a *App) showCosts(comparison *cost.Comparison, f *costFlags) error {
	if len(comparison.Tables) > 1 {
		return a.show(comparison, *f.asJSON)
	}
	table := comparison.Tables[0]
	if len(table.Costs) > 1 {
		return a.show(table, *f.asJSON)
	}
	only := table.Costs[0]
	err := a.show(only, *f.asJSON)
	for _, run := range only.Runs() {
		if err == nil && f.withRuns && !*f.asJSON {
			err = a.print("\n" + run.Name + ": " + run.Trace.Text(style(a.Stdout)))
		}
		if err == nil {
			err = a.saveTrace(f.out, run.Name, run.Trace)
		}
	}
	return err
}
