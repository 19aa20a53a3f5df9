package build

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// An Error is a failure of the Go tool.
type Error struct {
	Path string
	// Output is what it printed.
	Output string
}

func (e *Error) Error() string { return "cannot build " + e.Path + ":" }

// A tool is a way to call the Go tool. Its flags and variables take precedence over the user's.
type tool struct {
	// path is the package as the user gave it, for errors.
	path       string
	dir        string
	flags, env []string
}

func (t tool) run(ctx context.Context, verb string, args ...string) ([]byte, error) {
	command := exec.CommandContext(ctx, "go", slices.Concat([]string{verb}, t.flags, args)...)
	var complaints bytes.Buffer
	command.Dir, command.Stderr = t.dir, &complaints
	command.Env = append(command.Environ(), t.env...)
	out, err := command.Output()
	switch _, failed := errors.AsType[*exec.ExitError](err); {
	case err == nil:
		return out, nil
	case ctx.Err() != nil:
		return nil, fmt.Errorf("interrupted while building %s", t.path)
	case failed:
		// The tool gives files relative to the package's folder; users are elsewhere.
		here := "\n" + filepath.Clean(t.path) + string(filepath.Separator)
		if filepath.Ext(t.path) == ".go" {
			here = "\n" + filepath.Dir(t.path) + string(filepath.Separator)
		}
		return nil, &Error{t.path, strings.ReplaceAll("\n"+complaints.String(), "\n."+string(filepath.Separator), here)[1:]}
	}
	return nil, fmt.Errorf("building %s needs the Go tool: %w", t.path, err)
}

// query runs the tool, and decodes the one JSON value that it prints.
func query[T any](ctx context.Context, t tool, verb string, args ...string) (result T, err error) {
	out, err := t.run(ctx, verb, args...)
	if err == nil {
		err = json.Unmarshal(out, &result)
	}
	return result, err
}

// A goPackage is what `go list` says of a package.
type goPackage struct {
	Name, ImportPath, Dir                         string
	GoFiles, CgoFiles, SFiles, HFiles, EmbedFiles []string
	// Module is nil for the standard library, and for a package that was not found.
	Module *goModule
}

// A goModule is what `go list` says of a module.
type goModule struct {
	Path, Version, Dir, GoVersion string
	Main                          bool
	Replace                       *goModule
}

// dependencies lists packages with all that they import, less the standard library and any that are not found.
func (t tool) dependencies(ctx context.Context, args ...string) ([]goPackage, error) {
	const fields = "-json=ImportPath,Dir,GoFiles,CgoFiles,SFiles,HFiles,EmbedFiles,Module"
	out, err := t.run(ctx, "list", append([]string{"-deps", fields}, args...)...)
	if err != nil {
		return nil, err
	}
	var packages []goPackage
	for decoder := json.NewDecoder(bytes.NewReader(out)); ; {
		var p goPackage
		switch err := decoder.Decode(&p); {
		case errors.Is(err, io.EOF):
			return packages, nil
		case err != nil:
			return nil, err
		case p.Module != nil:
			packages = append(packages, p)
		}
	}
}
