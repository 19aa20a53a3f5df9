// Package build makes a recount command around a user's package, with the Go tool.
// It writes nothing in the user's module.
package build

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// Module is recount's module path.
const Module = "github.com/recount/recount"

// An Error is a failure of the Go tool.
type Error struct {
	Path string
	// Output is what it printed.
	Output string
}

func (e *Error) Error() string { return "cannot build " + e.Path + ":" }

// A builder builds one package.
type builder struct {
	// path is as the user gave it, and dir is the package's folder.
	path, dir string
	scratch   string
	// flags go to every call of the Go tool that loads packages.
	flags []string
}

// Command builds the command for the package at path. Call remove once the program has ended.
func Command(ctx context.Context, path string) (program string, remove func(), err error) {
	b := &builder{path: path}
	if b.dir, err = packageDir(path); err != nil {
		return "", nil, err
	}
	if b.scratch, err = os.MkdirTemp("", "recount"); err != nil {
		return "", nil, err
	}
	remove = func() { _ = os.RemoveAll(b.scratch) }
	if program, err = b.build(ctx); err != nil {
		remove()
		return "", nil, err
	}
	return program, remove, nil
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
	if path, err = filepath.Abs(path); err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(path)
}

func (b *builder) run(ctx context.Context, verb string, args ...string) ([]byte, error) {
	tool := exec.CommandContext(ctx, "go", append(append([]string{verb}, b.flags...), args...)...)
	var complaints bytes.Buffer
	tool.Dir, tool.Stderr = b.dir, &complaints
	out, err := tool.Output()
	switch _, failed := errors.AsType[*exec.ExitError](err); {
	case err == nil:
		return out, nil
	case ctx.Err() != nil:
		return nil, fmt.Errorf("interrupted while building %s", b.path)
	case failed:
		// The tool gives files relative to the package's folder; users are elsewhere.
		here := "\n" + filepath.Clean(b.path) + string(filepath.Separator)
		if filepath.Ext(b.path) == ".go" {
			here = "\n" + filepath.Dir(b.path) + string(filepath.Separator)
		}
		return nil, &Error{b.path, strings.ReplaceAll("\n"+complaints.String(), "\n."+string(filepath.Separator), here)[1:]}
	}
	return nil, fmt.Errorf("checking a package needs the Go tool: %w", err)
}

func query[T any](ctx context.Context, b *builder, verb string, args ...string) (result T, err error) {
	out, err := b.run(ctx, verb, args...)
	if err == nil {
		err = json.Unmarshal(out, &result)
	}
	return result, err
}

func (b *builder) build(ctx context.Context) (string, error) {
	if err := b.borrowModule(ctx); err != nil {
		return "", err
	}
	pkg, err := query[goPackage](ctx, b, "list", "-find", "-json=Name,ImportPath,GoFiles,CgoFiles", ".")
	if err != nil {
		return "", err
	}
	source, err := b.mainFor(pkg)
	if err != nil {
		return "", err
	}
	// The main package appears to lie inside the user's, so it may import an internal one.
	const main = "recountmain"
	overlay, err := json.Marshal(map[string]map[string]string{"Replace": {filepath.Join(b.dir, main, "main.go"): filepath.Join(b.scratch, "main.go")}})
	if err := errors.Join(err, b.write("main.go", source), b.write("overlay.json", overlay)); err != nil {
		return "", err
	}
	program := filepath.Join(b.cache(), fmt.Sprintf("%x.exe", sha256.Sum256([]byte(b.dir))))
	_, err = b.run(ctx, "build", "-overlay", filepath.Join(b.scratch, "overlay.json"), "-buildvcs=false", "-ldflags=-s -w", "-o", program, "./"+main)
	return program, err
}

func (b *builder) write(name string, data []byte) error {
	return os.WriteFile(filepath.Join(b.scratch, name), data, 0o600)
}

// borrowModule lets the Go tool work on a copy of go.mod, since a tidy module
// that imports only recount's library does not list what its command needs.
func (b *builder) borrowModule(ctx context.Context) error {
	env, err := query[struct{ GOMOD, GOWORK string }](ctx, b, "env", "-json", "GOMOD", "GOWORK")
	switch {
	case err != nil:
		return err
	case env.GOMOD == "" || env.GOMOD == os.DevNull:
		return fmt.Errorf("%s is not in a Go module; `recount new DIR` makes one", b.path)
	case env.GOWORK != "" && env.GOWORK != "off":
		return nil // a workspace allows no copy
	}
	mod, err := os.ReadFile(env.GOMOD)
	if err != nil {
		return err
	}
	sums, _ := os.ReadFile(filepath.Join(filepath.Dir(env.GOMOD), "go.sum")) // there may be none
	if err := errors.Join(b.write("go.mod", mod), b.write("go.sum", sums)); err != nil {
		return err
	}
	b.flags = []string{"-mod=mod", "-modfile", filepath.Join(b.scratch, "go.mod")}
	recount, err := query[struct{ Dir string }](ctx, b, "list", "-m", "-e", "-json=Dir", Module)
	if err != nil || recount.Dir == "" {
		return err
	}
	// With recount's own checksums at hand, nothing need be looked up.
	more, _ := os.ReadFile(filepath.Join(recount.Dir, "go.sum"))
	return b.write("go.sum", bytes.Join([][]byte{sums, more}, []byte("\n")))
}

// cache returns the folder for programs. The Go tool does not link one again if
// it is up to date, and touches it instead; those unused for a week are removed.
func (b *builder) cache() string {
	base, err := os.UserCacheDir()
	dir := filepath.Join(base, "recount", "programs")
	if err != nil || os.MkdirAll(dir, 0o700) != nil {
		return b.scratch
	}
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > 7*24*time.Hour {
			_ = os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
	return dir
}
