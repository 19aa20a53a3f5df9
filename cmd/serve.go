package cmd

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"github.com/recount/recount/cmd/internal/live"
	"github.com/recount/recount/cmd/internal/server"
	"github.com/recount/recount/explore/simulate"
	"github.com/recount/recount/model"
	"github.com/recount/recount/traces"
)

const defaultOutlookTime = 10 * time.Second

func (a *App) serveCommand() *cobra.Command {
	c := &cobra.Command{
		Use:   "serve PROTOCOL|TRACE",
		Short: "Choose a run step by step, in a browser",
		Long: `Serve prints the address of a page, on this machine only, where you choose each
delivery and fault, watch the properties, ask whether the run can still fail,
and save it. With a clock, you also choose when to let time pass. Given a trace,
it goes on from any of its steps. Ctrl-C ends it.

If a property can fail, the page poses that as a challenge. With --export, serve
writes the page as static files, which need nothing but a browser.

` + protocolHelp,
		Example: `  recount serve bully --recoveries 1
  recount serve bully --recoveries 1 --export site
  recount serve traces/agreement.json
  recount serve testdata/agreement.json --protocol ./myproto --port 8080`,
		Args: oneArgument,
		ValidArgsFunction: func(c *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
			offers, _ := a.completeProtocol(c, args, typed)
			return offers, cobra.ShellCompDirectiveDefault
		},
	}
	scenario, run, protocol := a.addScenarioFlags(c, false), a.addCheckFlags(c), addProtocolFlag(c)
	c.Flags().Lookup("timeout").Usage = fmt.Sprintf(`time to spend on "can it still fail?", and on finding challenges (default %v)`, defaultOutlookTime)
	port := 0
	c.Flags().Var(parsed("N", "", &port, parsePort), "port", "port to listen on (default any that is free)")
	folder := ""
	c.Flags().Var(parsed("DIR", "", &folder, parsePath), "export", "write the page as static files, for any web host, and do not serve it")
	cobra.CheckErr(c.MarkFlagDirname("export"))
	c.RunE = func(c *cobra.Command, args []string) error {
		run.options.Timeout = cmp.Or(run.options.Timeout, defaultOutlookTime)
		ctx, options := c.Context(), run.options
		if folder != "" {
			if c.Flags().Changed("port") {
				return errors.New("--export starts no server, so it takes no --port")
			}
			if err := checkExport(folder, options); err != nil {
				return err
			}
		}
		m, trace, err := a.openServed(args[0], *protocol, scenario)
		if err != nil {
			return err
		}
		options.Scenario = scenario.of(m.Describe())
		var start *simulate.Position
		if trace != nil {
			start, err = simulate.Resume(ctx, m, trace, options)
		} else {
			start, err = simulate.Begin(ctx, m, options)
		}
		if err != nil {
			return err
		}
		if folder != "" {
			return a.export(ctx, folder, cmp.Or(*protocol, args[0]), start, options)
		}
		return a.serve(ctx, port, start)
	}
	return c
}

func (a *App) serve(ctx context.Context, port int, start *simulate.Position) error {
	listener, err := server.Listen(ctx, port)
	if err != nil {
		return fmt.Errorf("cannot serve: %w", err)
	}
	defer listener.Close()
	if err := a.print("http://" + listener.Addr().String() + "/\n"); err != nil {
		return err
	}
	a.warn("Open that in a browser. Ctrl-C ends it.\n")
	hunt := sync.OnceValue(func() *live.Hunt { return live.StartHunt(ctx, start) }) // not until a page asks
	return server.Serve(ctx, listener, server.New(live.NewSession(start, func() live.Challenges { return hunt().Known() })))
}

// openServed returns the model that serve's argument stands for, and the trace if it is one.
func (a *App) openServed(argument, protocol string, scenario *scenarioFlags) (model.Model, *traces.Trace, error) {
	if !a.isTraceFile(argument) {
		if protocol != "" {
			return nil, nil, fmt.Errorf("--protocol goes with a trace, and %s is not a trace file", argument)
		}
		m, err := a.resolve(argument)
		return m, nil, err
	}
	if scenario.clusterGiven() {
		return nil, nil, errors.New("a trace has its own scenario; only --with, --without and --set can change it")
	}
	trace, m, err := a.openTrace(argument, protocol)
	return m, trace, err
}

// isTraceFile tells a TRACE from a PROTOCOL. A directory called x.json is taken
// for a trace, and refused, so that what looks like data is never built.
func (a *App) isTraceFile(argument string) bool {
	if _, err := a.named(argument); err == nil {
		return false
	}
	info, err := os.Stat(argument)
	return filepath.Ext(argument) == ".json" || err == nil && !info.IsDir()
}

func parsePort(typed string) (int, error) {
	port, err := atLeast(0)(typed)
	if err == nil && port > 65535 {
		err = errors.New("a port is at most 65535")
	}
	return port, err
}
