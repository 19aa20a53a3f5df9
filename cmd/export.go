package cmd

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/dustin/go-humanize"

	"github.com/recount/recount/cmd/internal/build"
	"github.com/recount/recount/cmd/internal/export"
	"github.com/recount/recount/cmd/internal/live"
	_ "github.com/recount/recount/cmd/webworker" // so that a module which vendors the command can export too
	"github.com/recount/recount/explore"
	"github.com/recount/recount/explore/simulate"
	"github.com/recount/recount/model"
	"github.com/recount/recount/traces"
)

// checkExport refuses what would fail only after the build.
func checkExport(dir string, o explore.Options) error {
	if o.MaxMemory > live.MaxMemory {
		return fmt.Errorf("with --export, --max-memory is at most %s, since the check runs in a browser", humanize.IBytes(live.MaxMemory))
	}
	if err := export.Folder(dir).Check(); err != nil {
		return fmt.Errorf("--export: %w", err)
	}
	return nil
}

// export writes the live page of a session that begins as start. Source is the PROTOCOL that names its model.
func (a *App) export(ctx context.Context, dir, source string, start *simulate.Position, o explore.Options) error {
	name := start.Trace.Protocol
	if a.pkg == nil && slices.ContainsFunc(a.Models, func(m model.Model) bool { return m.Describe().Name == name }) {
		return fmt.Errorf("--export compiles the protocol for a browser, so it needs the source of %s: give the path of its package in place of its name", name)
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	hunt := live.StartHunt(ctx, start)
	a.warn("Compiling the checker for a browser. The first time may take a minute.\n")
	wasm, err := a.compileForBrowser(ctx, source)
	if err != nil {
		return err
	}
	challenges, err := hunt.Wait()
	if ctx.Err() != nil {
		return errors.New("interrupted, so nothing is exported")
	}
	if err != nil {
		return err
	}
	path, size, err := export.Folder(dir).Write(live.SetupOf(start, o, challenges), wasm)
	if err != nil {
		return fmt.Errorf("--export: %w", err)
	}
	a.warn(fmt.Sprintf("saved %s and its checker, %s in all, with %s\nPut the folder on any static web host.\n",
		traces.Printable(path), humanize.IBytes(uint64(size)), traces.Count(len(challenges.Best), "challenge")))
	if len(challenges.Best) == 0 {
		a.warn("note: a challenge needs a run that fails, and none was found; allow more faults, or switch a rule off\n")
	}
	return nil
}

func (a *App) compileForBrowser(ctx context.Context, source string) (*build.Wasm, error) {
	if a.pkg != nil {
		return build.PackageWasm(ctx, source)
	}
	return build.CatalogueWasm(ctx)
}
