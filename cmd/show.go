package cmd

import (
	"cmp"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/recount/recount/traces"
	"github.com/recount/recount/traces/document"
)

// standardStream stands for standard input or output in place of a path.
const standardStream = "-"

func (a *App) showCommand() *cobra.Command {
	c := &cobra.Command{
		Use:   "show TRACE",
		Short: "Show a saved trace as a story, a diagram or a page",
		Long: `Show renders a saved trace, or standard input if TRACE is "-". It needs only the
file, and runs none of the protocol's code.

  text     the story, as check tells it
  html     one offline page that steps through the run
  svg      a space-time diagram
  mermaid  a sequence diagram, to paste into a review
  itf      every state, in Apalache's Informal Trace Format
  shiviz   a log with vector clocks, for ShiViz`,
		Example: `  recount check bully --recoveries 1 --out traces
  recount show traces/agreement.json
  recount show traces/agreement.json --format mermaid
  recount show traces/agreement.json --out agreement.html`,
		Args: oneArgument,
		ValidArgsFunction: func(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
			if len(args) > 0 {
				return nil, cobra.ShellCompDirectiveNoFileComp
			}
			return []string{"json"}, cobra.ShellCompDirectiveFilterFileExt
		},
	}
	var format traces.Format
	out := standardStream
	c.Flags().Var(parsed("FORMAT", "", &format, oneOf("format", traces.Formats())), "format",
		"one of "+strings.Join(words(traces.Formats()), ", ")+" (default: by the extension of --out, or text)")
	c.Flags().Var(parsed("FILE", "", &out, parsePath), "out", "replace this file instead of printing")
	complete(c, "format", func([]string) []string { return words(traces.Formats()) })
	c.RunE = func(_ *cobra.Command, args []string) error {
		trace, err := a.loadOrReadTrace(args[0])
		if err != nil {
			return err
		}
		if out != standardStream {
			return a.renderToFile(trace, format, args[0], out)
		}
		text, err := trace.Render(cmp.Or(format, traces.FormatText), style(a.Stdout))
		if err != nil {
			return err
		}
		return a.print(text)
	}
	return c
}

func (a *App) loadOrReadTrace(path string) (*traces.Trace, error) {
	if path != standardStream {
		return traces.Load(path)
	}
	trace, err := traces.Read(a.Stdin)
	if err != nil {
		return nil, fmt.Errorf("standard input: %w", err)
	}
	return trace, nil
}

// renderToFile writes a trace that was read from source. An empty format is taken from the file's name.
func (a *App) renderToFile(trace *traces.Trace, format traces.Format, source, out string) error {
	if target, err := os.Stat(out); err == nil {
		if !target.Mode().IsRegular() {
			return fmt.Errorf("--out: %s is not a regular file", out)
		}
		if origin, err := os.Stat(source); err == nil && os.SameFile(origin, target) {
			return fmt.Errorf("--out: %s is the trace itself, which would be lost", out)
		}
	}
	implied, _ := traces.FormatOf(out)
	if format = cmp.Or(format, implied); format == "" {
		var extensions []string
		for _, f := range traces.Formats() {
			extensions = append(extensions, f.Extensions()[0])
		}
		return fmt.Errorf("--out: the name %s tells no format; give --format, or end it in one of %s", out, strings.Join(extensions, ", "))
	}
	text, err := trace.Render(format, traces.Style{})
	if err != nil {
		return err
	}
	return a.saved(out, document.WriteFile(out, []byte(text)))
}
