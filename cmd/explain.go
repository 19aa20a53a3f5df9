package cmd

import (
	"os"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/recount/recount/explore/lesson"
	"github.com/recount/recount/traces/document"
)

func (a *App) explainCommand() *cobra.Command {
	c := &cobra.Command{
		Use:   "explain PROTOCOL",
		Short: "Compute a lesson: what a protocol assumes, and why it is safe",
		Long: `Explain shows a normal run, tries each property against each kind of fault,
switches each rule, checks the protocol's lemmas, and finds out who can win.
With a clock it finds the inequalities that safety rests on, and with random
draws the odds that a run goes on.

--timeout applies to each of those checks, and is 10s by default. The whole
lesson may take five times as long, or 30s if that is more. A note at its end
lists what was left undecided.

Failures are part of any lesson, so it exits 0 once the lesson is written.

` + protocolHelp,
		Example:           "  recount explain bully\n  recount explain ring --html ring.html",
		Args:              oneArgument,
		ValidArgsFunction: a.completeProtocol,
	}
	scenario, run := a.addScenarioFlags(c, false), a.addLimitFlags(c)
	c.Flags().Lookup("timeout").Usage = "time for each check, such as 30s (default 10s)"
	page := addFileFlag(c, "html", document.LessonPage, "also write the lesson as one offline page, with playable traces")
	asJSON := addJSONFlag(c)
	c.RunE = func(c *cobra.Command, args []string) error {
		if err := page.check(); err != nil {
			return err
		}
		m, err := a.resolve(args[0])
		if err != nil {
			return err
		}
		options := a.optionsFor(args[0], scenario.of(m.Describe()), run)
		if options.MaxMemory == 0 && !m.Describe().Real && os.Getenv("GOGC") == "" {
			// A lesson's many small checks make much garbage and keep little, so collecting less often saves a fifth of the time.
			defer debug.SetGCPercent(debug.SetGCPercent(400))
		}
		finish := a.showProgress(&options)
		explained, err := lesson.Explain(c.Context(), m, options)
		finish()
		if err != nil {
			return err
		}
		if err := a.show(explained, *asJSON); err != nil {
			return err
		}
		if a.interrupted(c, "the lesson is unfinished, and no page is saved") || page.Path == "" {
			return nil
		}
		return a.save(page, []byte(explained.HTML()))
	}
	return c
}
