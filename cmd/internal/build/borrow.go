package build

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
)

// A tidy module that imports only recount's library lacks the checksums of what
// the command needs. So the Go tool gets copies of the user's files, with those added.

// modFile returns the path of the user's go.mod, or of what -modfile puts in its place.
func (b *builder) modFile() string {
	path, _ := b.settings.fileFlag("modfile", b.dir)
	return cmp.Or(path, b.settings.GOMOD)
}

func (b *builder) parseMod(path string) (*modfile.File, error) {
	data, err := b.overlay.read(path)
	if err != nil {
		return nil, err
	}
	return modfile.Parse(path, data, nil)
}

func (b *builder) borrowModule(ctx context.Context) error {
	mod, err := b.overlay.read(b.modFile())
	if err != nil {
		return err
	}
	if err := b.write("go.mod", mod); err != nil {
		return err
	}
	b.flags = append(b.flags, "-modfile="+b.inScratch("go.mod"))
	if err := b.borrowSums(strings.TrimSuffix(b.modFile(), ".mod")+".sum", "go.sum"); err != nil {
		return err
	}
	recount, err := b.addRecountSums(ctx, "go.sum")
	if err != nil || recount == "" {
		return err
	}
	if _, err := b.run(ctx, "list", "-deps", "."); err != nil {
		return b.addRecountRequirements(recount)
	}
	return nil
}

func (b *builder) borrowSums(path, name string) error {
	sums, _ := b.overlay.read(path) // there may be none
	return b.write(name, sums)
}

// addRecountSums adds recount's own checksums to a borrowed file, so that nothing need be looked
// up. It returns recount's folder, or "" if the user does not require it, which the build will say.
func (b *builder) addRecountSums(ctx context.Context, name string) (dir string, err error) {
	recount, err := query[goModule](ctx, b.tool, "list", "-m", "-e", "-json=Dir", Module)
	if err != nil || recount.Dir == "" {
		return "", err
	}
	sums, err := b.overlay.read(b.inScratch(name))
	if err != nil {
		return "", err
	}
	more, _ := b.overlay.read(filepath.Join(recount.Dir, "go.sum"))
	return recount.Dir, b.write(name, slices.Concat(sums, []byte("\n"), more))
}

// addRecountRequirements lets a go.mod that requires recount do without `go mod tidy`.
// It changes no version that is listed, and whatever else is missing stays an error.
func (b *builder) addRecountRequirements(recount string) error {
	ours, errOurs := b.parseMod(filepath.Join(recount, "go.mod"))
	theirs, errTheirs := b.parseMod(b.modFile())
	if err := errors.Join(errOurs, errTheirs); err != nil {
		return err
	}
	for _, needed := range ours.Require {
		listed := slices.ContainsFunc(theirs.Require, func(r *modfile.Require) bool { return r.Mod.Path == needed.Mod.Path })
		if !listed {
			theirs.AddNewRequire(needed.Mod.Path, needed.Mod.Version, true)
		}
	}
	return b.write("go.mod", modfile.Format(theirs.Syntax))
}

func (b *builder) parseWork() (*modfile.WorkFile, error) {
	data, err := b.overlay.read(b.settings.GOWORK)
	if err != nil {
		return nil, err
	}
	return modfile.ParseWork(b.settings.GOWORK, data, nil)
}

// borrowWorkspace is needed since the Go tool writes go.work.sum, whatever -mod says.
func (b *builder) borrowWorkspace(ctx context.Context) error {
	theirs, err := b.parseWork()
	if err != nil {
		return err
	}
	base := filepath.Dir(b.settings.GOWORK)
	work := newWork(theirs.Go, theirs.Toolchain, theirs.Godebug)
	for _, use := range theirs.Use {
		work.AddNewUse(absolute(base, use.Path), "")
	}
	for _, r := range theirs.Replace {
		if r.New.Version == "" {
			r.New.Path = absolute(base, r.New.Path)
		}
		if err := work.AddReplace(r.Old.Path, r.Old.Version, r.New.Path, r.New.Version); err != nil {
			return err
		}
	}
	if err := errors.Join(b.useWork(work), b.borrowSums(b.settings.GOWORK+".sum", "go.work.sum")); err != nil {
		return err
	}
	_, err = b.addRecountSums(ctx, "go.work.sum")
	return err
}

// newWork returns a workspace with no modules, and the lines that choose the compiler and the runtime's defaults.
func newWork(version *modfile.Go, toolchain *modfile.Toolchain, godebug []*modfile.Godebug) *modfile.WorkFile {
	work := &modfile.WorkFile{Syntax: new(modfile.FileSyntax)}
	// These were parsed, so they are valid.
	if version != nil {
		_ = work.AddGoStmt(version.Version)
	}
	if toolchain != nil {
		_ = work.AddToolchainStmt(toolchain.Name)
	}
	for _, setting := range godebug {
		_ = work.AddGodebug(setting.Key, setting.Value)
	}
	return work
}

func (b *builder) useWork(work *modfile.WorkFile) error {
	b.env = append(b.env, "GOWORK="+b.inScratch("go.work"))
	return b.write("go.work", modfile.Format(work.Syntax))
}
