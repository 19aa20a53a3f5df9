package cmd

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/recount/recount/explore"
	"github.com/recount/recount/traces/document"
	"github.com/recount/recount/traces/history"
)

func (a *App) auditCommand() *cobra.Command {
	c := &cobra.Command{
		Use:   "audit [HISTORY...]",
		Short: "Check a real cluster's log of election calls",
		Long: `Audit checks that a history is linearizable against a leadership register. It finds
a stale answer to "who leads?", a reused epoch, and a deposed leader that still acts.

A history is one or more files, or standard input if there is none or it is "-".
Each line is an operation: acquire, release, leader or act.

  {"node": "a", "op": "acquire", "call": 100, "return": 120, "epoch": 7}
  {"node": "b", "op": "leader",  "call": 130, "return": 135, "leader": "a"}
  {"node": "a", "op": "act",     "call": 140, "return": 150, "epoch": 7}
  {"node": "a", "op": "release", "call": 160}

Times are integers or RFC 3339. With no "return", an operation may have happened at
any time after its call, or never. With "ok": false it did not happen.`,
		Example: `  recount audit history.jsonl --html history.html
  recount audit node-*.jsonl --skew 5ms
  zcat history.jsonl.gz | recount audit --json`,
	}
	var options history.Options
	var picture string
	var timeout time.Duration
	c.Flags().Var(parsed("FILE", "", &picture, parsePath), "html", "save Porcupine's picture of the violation, or of the history's end")
	c.Flags().Var(skew(&options), "skew", "the most that a clock may be off: a duration such as 5ms, or an integer if the times are")
	c.Flags().Var(parsed("SIZE", "2GiB", &options.MaxMemory, parseBytes), "max-memory", "memory to stop at")
	c.Flags().Var(parsed("TIME", "", &timeout, parseDuration), "timeout", "time to stop after, such as 30s (default none)")
	asJSON := addJSONFlag(c)
	c.RunE = func(c *cobra.Command, args []string) error {
		sources, err := a.historySources(args, picture)
		if err != nil {
			return err
		}
		ctx, cancel := explore.Within(c.Context(), timeout)
		defer cancel()
		report, err := history.Audit(ctx, options, sources...)
		if err != nil {
			return err
		}
		a.conclude(explore.Verdict(report.Verdict))
		return errors.Join(a.show(report, *asJSON), a.saveHistoryPicture(report, picture))
	}
	return c
}

func skew(into *history.Options) value {
	return value{kind: "SKEW", set: func(typed string) (err error) {
		into.Skew, into.SkewTicks = 0, 0
		if n, err := strconv.ParseInt(typed, 10, 64); err == nil && n >= 0 {
			into.SkewTicks = n
			return nil
		}
		if into.Skew, err = parseDuration(typed); err != nil {
			return fmt.Errorf("%q is neither a duration, such as 5ms, nor an integer from 0 up", typed)
		}
		return nil
	}}
}

// historySources refuses a file given twice, whose acquires would count twice, or that the picture would replace.
func (a *App) historySources(paths []string, picture string) ([]history.Source, error) {
	stdin, _ := a.Stdin.(*os.File)
	if len(paths) == 0 {
		if stdin != nil && term.IsTerminal(int(stdin.Fd())) {
			return nil, errors.New("audit needs a HISTORY, or one on standard input; see `recount audit --help`")
		}
		paths = []string{standardStream}
	}
	target, _ := os.Stat(picture)
	if picture == standardStream || target != nil && !target.Mode().IsRegular() {
		return nil, fmt.Errorf("--html: %s is not a regular file", picture)
	}
	var sources []history.Source
	var files []os.FileInfo
	for i, path := range paths {
		source := history.Source{Name: path}
		file, _ := os.Stat(path) // reading it will tell what is wrong
		if path == standardStream {
			source = history.Source{Name: "stdin", Reader: a.Stdin}
			file, _ = stdin.Stat()
		}
		same := func(other os.FileInfo) bool { return os.SameFile(file, other) }
		switch {
		case slices.Contains(paths[:i], path) || slices.ContainsFunc(files, same):
			return nil, fmt.Errorf("%s is given twice", source.Name)
		case same(target):
			return nil, fmt.Errorf("--html: %s is the history itself, which would be lost", picture)
		}
		sources, files = append(sources, source), append(files, file)
	}
	return sources, nil
}

func (a *App) saveHistoryPicture(report *history.Report, path string) error {
	if path == "" {
		return nil
	}
	if report.Verdict == history.Incomplete {
		a.warn("the audit is incomplete, so no picture was saved\n")
		return nil
	}
	page, err := report.HTML()
	if err != nil {
		return err
	}
	return a.saved(path, document.WriteFile(path, page))
}
