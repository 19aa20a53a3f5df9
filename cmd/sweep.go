package cmd

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/recount/recount/explore"
	"github.com/recount/recount/model"
)

type sweepFlags struct {
	scenario  *scenarioFlags
	run       *runFlags
	save      string
	baselines []string
	shard     shard
}

func (a *App) sweepCommand() *cobra.Command {
	c := &cobra.Command{
		Use:   "sweep PROTOCOL",
		Short: "Check a range of scenarios, and compare with a baseline",
		Long: `Sweep checks every combination of the ranges given for -n and the budgets, and
prints a table of verdicts. --timeout and --max-memory apply to each scenario.

With --baseline it exits 1 only if something got worse, and 3 if a verdict became
undecided. Given no scenario flags, it sweeps the baseline's own scenarios.

` + protocolHelp,
		Example: `  recount sweep bully -n 2..3 --crashes 0..2 --save baseline.json
  recount sweep bully --baseline baseline.json --without victory-timer
  recount sweep ./myproto --baseline baseline.json --shard 2/4`,
		Args:              oneArgument,
		ValidArgsFunction: a.completeProtocol,
	}
	f := &sweepFlags{scenario: a.addScenarioFlags(c, true), run: a.addCheckFlags(c), shard: shard{1, 1}}
	c.Flags().Var(parsed("FILE", "", &f.save, parsePath), "save", "store the table as a baseline")
	c.Flags().StringArrayVar(&f.baselines, "baseline", nil, "compare with a `FILE` from --save (may be repeated)")
	c.Flags().Var(parsed("I/N", "", &f.shard, parseShard), "shard", "check only part I of N, such as 2/4")
	asJSON := addJSONFlag(c)
	c.RunE = func(c *cobra.Command, args []string) error {
		m, err := a.resolve(args[0])
		if err != nil {
			return err
		}
		scenarios, baselines, err := f.plan(m.Describe())
		if err != nil {
			return err
		}
		options := a.optionsFor(args[0], model.Scenario{}, f.run)
		finish := a.showProgress(&options)
		options.Decided = nil
		sweep, err := explore.CheckAll(c.Context(), m, f.shard.of(scenarios), options, f.run.timeout)
		if finish(); err != nil {
			return err
		}
		if len(baselines) > 0 {
			sweep.Compare(baselines, len(options.Properties) > 0)
		}
		a.conclude(sweep.Verdict())
		if err := a.show(sweep, *asJSON); err != nil || f.save == "" || a.interrupted(c, "the baseline is not saved") {
			return err
		}
		return a.saved(f.save, sweep.Save(f.save))
	}
	return c
}

// plan returns the scenarios of the whole sweep, and the baselines.
func (f *sweepFlags) plan(m model.Info) (scenarios []model.Scenario, baselines []*explore.Table, err error) {
	for _, path := range f.baselines {
		b, err := explore.LoadBaseline(path)
		if err != nil {
			return nil, nil, err
		}
		if b.Protocol != m.Name {
			return nil, nil, fmt.Errorf("%s is a baseline of %q, not %q", path, b.Protocol, m.Name)
		}
		baselines = append(baselines, b)
	}
	if len(baselines) == 0 || f.scenario.given() {
		if scenarios, err = f.scenario.all(m); err == nil && len(baselines) > 0 {
			err = explore.Overlaps(baselines, m, scenarios, f.run.options.Properties)
		}
		return scenarios, baselines, err
	}
	ownProperties := len(f.run.options.Properties) == 0
	for _, b := range baselines {
		for _, row := range b.Rows {
			s, err := row.Scenario.Switched(m, f.scenario.scenario.With, f.scenario.scenario.Without)
			if err != nil {
				return nil, nil, err
			}
			if !slices.ContainsFunc(scenarios, func(other model.Scenario) bool { return other.String() == s.String() }) {
				scenarios = append(scenarios, s)
			}
		}
		if ownProperties {
			f.run.options.Properties = append(f.run.options.Properties, b.Properties...)
		}
	}
	return scenarios, baselines, explore.Overlaps(baselines, m, scenarios, f.run.options.Properties)
}

// A shard is one of several equal parts of a sweep, counted from 1.
type shard struct{ index, count int }

func parseShard(typed string) (shard, error) {
	first, second, _ := strings.Cut(typed, "/")
	index, errIndex := parseInt(strings.TrimSpace(first))
	count, errCount := parseInt(strings.TrimSpace(second))
	if errors.Join(errIndex, errCount) != nil || index < 1 || index > count {
		return shard{}, fmt.Errorf("%q is not a shard, such as 2/4; they are counted from 1", typed)
	}
	return shard{index, count}, nil
}

// of deals the scenarios out in turn, so that the large ones at the end are shared.
func (s shard) of(all []model.Scenario) (mine []model.Scenario) {
	for i, scenario := range all {
		if i%s.count == s.index-1 {
			mine = append(mine, scenario)
		}
	}
	return mine
}
