// Package build makes a recount command, or the live page's checker, around a user's package, with the Go tool.
// The package and all that it imports are compiled from the files that `go build`
// would use. Nothing is written in the user's module or workspace.
package build

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// Module is recount's module path.
const Module = "github.com/recount/recount"

// A builder builds one package. Its tool runs in the package's folder.
type builder struct {
	tool
	settings settings
	overlay  overlay
	scratch  string
	target   target
}

// A target is a kind of program that can be built around a model.
type target struct {
	// entry is the package of recount that the program runs, below Module, and main the function there that takes the model.
	entry, main string
	env         []string
}

var native = target{entry: "cmd", main: "MainOfPackage"}

func (t target) importPath() string { return Module + "/" + t.entry }

// Command builds the command for the package at path. Call remove once the program has ended.
func Command(ctx context.Context, path string) (program string, remove func(), err error) {
	b, err := newBuilder(ctx, path, native)
	if err != nil {
		return "", nil, err
	}
	program = b.cached("programs") + ".exe"
	args := []string{"-o", program}
	if b.settings.flag("ldflags") == "" {
		args = append(args, "-ldflags=-s -w") // it links sooner
	}
	if err := b.build(ctx, args...); err != nil {
		b.remove()
		return "", nil, err
	}
	return program, b.remove, nil
}

// newBuilder returns a builder for the package at path. Call its remove method afterwards.
func newBuilder(ctx context.Context, path string, t target) (b *builder, err error) {
	b = &builder{tool: tool{path: path, env: slices.Clip(t.env)}, target: t}
	if err := b.locate(ctx); err != nil {
		return nil, err
	}
	b.scratch, err = os.MkdirTemp("", "recount")
	return b, err
}

func (b *builder) remove() { _ = os.RemoveAll(b.scratch) }

// locate finds the package's folder, and the settings that apply there.
func (b *builder) locate(ctx context.Context) error {
	given, err := packageDir(b.path)
	if err != nil {
		return err
	}
	resolved, err := filepath.EvalSymlinks(given)
	if err != nil {
		return err
	}
	// The path as given goes first, since go.work and overlays name folders that way.
	for _, dir := range []string{given, resolved} {
		b.dir = dir
		b.settings, err = readSettings(ctx, b.tool)
		if err != nil || b.settings.GOMOD != "" {
			return err
		}
	}
	return fmt.Errorf("%s is not in a Go module; `recount new DIR` makes one", b.path)
}

func packageDir(path string) (string, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, os.ErrNotExist):
		return "", fmt.Errorf("there is no package at %s: the folder does not exist", path)
	case err != nil:
		return "", err
	case !info.IsDir() && filepath.Ext(path) != ".go":
		return "", fmt.Errorf("%s is a file, not the folder of a Go package", path)
	case !info.IsDir():
		path = filepath.Dir(path)
	}
	return filepath.Abs(path)
}

// build compiles the program, with these flags.
func (b *builder) build(ctx context.Context, flags ...string) error {
	if err := b.prepare(ctx); err != nil {
		return err
	}
	pkg, err := query[goPackage](ctx, b.tool, "list", "-find", "-json=Name,ImportPath,GoFiles,CgoFiles", ".")
	if err != nil {
		return err
	}
	source, err := b.mainFor(pkg)
	if err != nil {
		return err
	}
	// The file appears to lie inside the user's package, so it may import an internal one.
	// Built by its name, it is no part of the module, so go.mod need not list what it imports.
	main := filepath.Join(b.dir, "recountmain", "main.go")
	if err := errors.Join(b.pretend(main, source), b.saveOverlay()); err != nil {
		return err
	}
	_, err = b.run(ctx, "build", append(flags, "-buildvcs=false", main)...)
	if failure, ok := errors.AsType[*Error](err); ok && b.lacksOnlyTheCommand(ctx) {
		failure.Output += b.howToAddCommand()
	}
	return err
}

// lacksOnlyTheCommand reports whether the user's package builds, and recount's command does not.
func (b *builder) lacksOnlyTheCommand(ctx context.Context) bool {
	_, theirs := b.run(ctx, "build", ".")
	_, ours := b.run(ctx, "build", b.target.importPath())
	return theirs == nil && ours != nil
}

// howToAddCommand gives the one command that makes recount's command a dependency of the user's module.
func (b *builder) howToAddCommand() string {
	command, caution := "go mod edit -tool "+Module+"/cmd/recount && go mod tidy", ""
	if b.settings.vendored() {
		caution = " (it undoes any edits under vendor)"
		if b.settings.GOWORK != "" {
			command += " && go work vendor"
		} else {
			command += " && go mod vendor"
		}
	}
	return fmt.Sprintf("The module lacks what recount's command needs. To add it, run this in %s with a network%s:\n\t%s\n", filepath.Dir(b.settings.GOMOD), caution, command)
}

// prepare sets up the tool so that it finds recount's command as well as the user's code.
func (b *builder) prepare(ctx context.Context) (err error) {
	b.overlay, err = b.settings.overlay(b.dir)
	if err != nil {
		return err
	}
	b.flags = []string{"-overlay=" + b.inScratch("overlay.json")}
	if err := b.saveOverlay(); err != nil {
		return err
	}
	if path, _ := b.settings.fileFlag("modfile", b.dir); path != "" {
		b.flags = append(b.flags, "-modfile="+path)
	}
	switch {
	case b.settings.vendored():
		return b.completeVendor(ctx)
	case b.settings.GOWORK != "":
		return b.borrowWorkspace(ctx)
	default:
		return b.borrowModule(ctx)
	}
}

func (b *builder) inScratch(name string) string { return filepath.Join(b.scratch, name) }

func (b *builder) write(name string, data []byte) error {
	return os.WriteFile(b.inScratch(name), data, 0o600)
}

// pretend puts a file in the overlay. The tool sees it after saveOverlay.
func (b *builder) pretend(path string, data []byte) error {
	name := fmt.Sprintf("%x", sha256.Sum256([]byte(path)))
	b.overlay.Replace[path] = b.inScratch(name)
	return b.write(name, data)
}

func (b *builder) saveOverlay() error {
	data, err := json.Marshal(b.overlay)
	if err != nil {
		return err
	}
	return b.write("overlay.json", data)
}

// cached returns a path that is the same each time this package is built with these settings,
// so that the Go tool need not compile or link again. What is unused for a week is removed.
func (b *builder) cached(kind string) string {
	name := fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q %q", b.dir, b.settings)))
	base, err := os.UserCacheDir()
	dir := filepath.Join(base, "recount", kind)
	if err != nil || os.MkdirAll(dir, 0o700) != nil {
		return b.inScratch(kind)
	}
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > 7*24*time.Hour {
			_ = os.RemoveAll(filepath.Join(dir, entry.Name()))
		}
	}
	return filepath.Join(dir, name)
}
