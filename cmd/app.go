// Package cmd is the recount command. It is importable, so that a protocol of
// your own can have the same command; see [Main].
package cmd

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/recount/recount/cmd/internal/build"
	"github.com/recount/recount/cmd/internal/child"
	"github.com/recount/recount/explore"
	"github.com/recount/recount/model"
	"github.com/recount/recount/traces"
)

// The exit statuses.
const (
	ExitHolds     = 0
	ExitViolated  = 1
	ExitError     = 2
	ExitUndecided = 3
)

// An App is the command with its surroundings.
type App struct {
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	// Models can be named like the built-in ones, and take precedence.
	Models []model.Model

	status int
	// pkg is the model of the package that this program was built around, if it was.
	pkg model.Model
	// parent is the process that waits for this one's verdict, if there is one.
	parent *child.Parent
}

// Main runs the command on the process's arguments, with these models beside the built-in ones, and exits.
//
// Given models, it starts the program again and runs the command in that child, so that a
// handler which calls os.Exit cannot pass for a verdict. What comes before Main therefore runs twice.
func Main(models ...model.Model) {
	app := &App{Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr, Models: models}
	if len(models) == 0 {
		os.Exit(app.Run(interruptible(), os.Args[1:]))
	}
	if parent := child.Connect(); parent != nil {
		app.runAsChild(parent)
	}
	os.Exit(app.finish(app.runSelf(interruptible())))
}

// interruptible returns a context that ends at the first signal to stop.
func interruptible() context.Context {
	ctx, interrupt := context.WithCancel(context.Background())
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	go func() {
		<-signals
		signal.Stop(signals) // a second one ends the process at once
		interrupt()
	}()
	return ctx
}

// Run runs the command and returns its exit status.
func (a *App) Run(ctx context.Context, args []string) int {
	a.status = ExitHolds
	root := a.root()
	root.SetArgs(append([]string{}, args...)) // given nil, cobra would read os.Args
	err := root.ExecuteContext(ctx)
	if elsewhere, ok := errors.AsType[inPackage](err); ok {
		err = a.runInPackage(ctx, string(elsewhere), args)
	}
	return a.finish(err)
}

// finish reports how a command failed, if it did, and returns the exit status.
func (a *App) finish(err error) int {
	if err == nil {
		return a.status
	}
	text := traces.Printable(err.Error()) + "\n"
	if failure, ok := errors.AsType[*build.Error](err); ok {
		text += printableLines(failure.Output)
	}
	if defect, ok := errors.AsType[*explore.Defect](err); ok {
		text = "faulty model: " + defect.Text(style(a.Stderr))
	}
	a.warn("recount: " + text)
	return ExitError
}

func printableLines(text string) string {
	var b strings.Builder
	for line := range strings.Lines(strings.ReplaceAll(text, "\t", "    ")) {
		b.WriteString(traces.Printable(strings.TrimRight(line, "\r\n")) + "\n")
	}
	return b.String()
}

func (a *App) root() *cobra.Command {
	root := &cobra.Command{
		Use:   "recount",
		Short: "A model checker for leader election",
		Long: `Recount explores every message interleaving and crash point of a small cluster,
checks that it elects one leader, and tells the story of the shortest failure.

Exit status: 0 everything holds; 1 something is violated; 2 a wrong call, bad
input or a faulty model; 3 nothing is violated but something is undecided.`,
		Example: `  recount list
  recount check bully --recoveries 1`,
		Version:       version(),
		SilenceUsage:  true,
		SilenceErrors: true,
		Args:          cobra.ArbitraryArgs,
		RunE:          helpOrUnknown,
	}
	// A mistyped command is the first thing wrong, not the flags that follow it.
	root.SetFlagErrorFunc(func(c *cobra.Command, err error) error {
		if c == root && c.Flags().NArg() > 0 {
			return unknownCommand(c, c.Flags().Arg(0))
		}
		return explainFlag(c, err)
	})
	root.SetIn(a.Stdin)
	root.SetOut(a.Stdout)
	root.SetErr(a.Stderr)
	root.AddCommand(
		a.checkCommand(), a.explainCommand(), a.costCommand(), a.sweepCommand(), a.marginCommand(), a.replayCommand(),
		a.showCommand(), a.serveCommand(), a.auditCommand(), a.newCommand(), a.listCommand(),
	)
	strictBuiltins(root)
	return root
}

func version() string {
	if module := build.Linked(); module != nil {
		return cmp.Or(module.Version, "(devel)")
	}
	return "(devel)"
}

// conclude sets the exit status for a verdict.
func (a *App) conclude(v explore.Verdict) {
	switch v {
	case explore.Holds:
		a.status = ExitHolds
	case explore.Violated:
		a.status = ExitViolated
	default:
		a.status = ExitUndecided
	}
}

// terminal returns the width of the terminal that w is, if it is one that can redraw a line.
func terminal(w io.Writer) (width int, ok bool) {
	file, ok := w.(*os.File)
	if !ok || os.Getenv("TERM") == "dumb" {
		return 0, false
	}
	width, _, err := term.GetSize(int(file.Fd()))
	return cmp.Or(width, 80), err == nil
}

func style(w io.Writer) traces.Style {
	_, ok := terminal(w)
	return traces.Style{Colour: ok && os.Getenv("NO_COLOR") == ""}
}

// warn writes to standard error, where a failure has nowhere to be reported.
func (a *App) warn(text string) { _, _ = io.WriteString(a.Stderr, text) }

func (a *App) print(text string) error {
	if _, err := io.WriteString(a.Stdout, text); err != nil {
		return fmt.Errorf("writing the result: %w", err)
	}
	return nil
}

// A texter is a result that can be shown as text as well as JSON.
type texter interface{ Text(traces.Style) string }

func (a *App) show(result texter, asJSON bool) error {
	if !asJSON {
		return a.print(result.Text(style(a.Stdout)))
	}
	data, err := json.MarshalIndent(result, "", " ")
	if err != nil {
		return err
	}
	return a.print(string(data) + "\n")
}
