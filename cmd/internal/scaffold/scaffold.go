// Package scaffold writes a new module that holds a small working protocol.
package scaffold

import (
	"bytes"
	"embed"
	"errors"
	"fmt"
	"go/token"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"

	"github.com/recount/recount/cmd/internal/build"
	"github.com/recount/recount/traces/document"
)

// The template is a package in its own right, so it is built and tested with the rest.
//
//go:embed template/*.go
var template embed.FS

// Write makes the module in dir, and returns the paths of its files. It replaces none.
func Write(dir string) ([]string, error) {
	absolute, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	name, pkg := names(filepath.Base(absolute))
	files, err := moduleFiles(name, absolute)
	if err != nil {
		return nil, err
	}
	rename := strings.NewReplacer("package template", "package "+pkg, "Package template", "Package "+pkg, `"template"`, `"`+name+`"`)
	for _, file := range []string{"protocol.go", "protocol_test.go"} {
		source, err := template.ReadFile("template/" + file)
		if err != nil {
			return nil, err
		}
		files[file] = []byte(rename.Replace(string(source)))
	}
	var paths []string
	for _, file := range slices.Sorted(maps.Keys(files)) {
		path := filepath.Join(dir, file)
		if _, err := os.Lstat(path); err == nil {
			return nil, fmt.Errorf("%s already exists; give a new folder", path)
		} else if !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		paths = append(paths, path)
	}
	for _, path := range paths {
		if err := document.WriteFile(path, files[filepath.Base(path)]); err != nil {
			return nil, err
		}
	}
	return paths, nil
}

var notInName = regexp.MustCompile(`[^a-z0-9]+`)

// names makes a protocol's name and a package's of a folder's.
func names(folder string) (protocol, pkg string) {
	protocol = strings.Trim(notInName.ReplaceAllString(strings.ToLower(folder), "-"), "-")
	if module.CheckImportPath(modulePath(protocol)) != nil {
		protocol = "election"
	}
	pkg = strings.ReplaceAll(protocol, "-", "")
	if !token.IsIdentifier(pkg) || pkg == "main" || pkg == "init" || pkg == "documentation" {
		pkg = "election"
	}
	return protocol, pkg
}

func modulePath(protocol string) string { return "example.com/" + protocol }

// onlyForTests reports whether a module that recount requires is used by its own tests alone.
// Asking the Go tool instead could need a network. A test makes sure that `go mod tidy` agrees.
func onlyForTests(path string) bool {
	return slices.Contains([]string{
		"github.com/rogpeppe/go-internal", "github.com/stretchr/testify", "go.yaml.in/yaml/v3", "golang.org/x/tools", "pgregory.net/rapid",
	}, path)
}

// moduleFiles returns a go.mod that points at a checkout of recount, and its go.sum.
// They list what recount's library and command need, so the module is tidy as it stands.
func moduleFiles(name, dir string) (map[string][]byte, error) {
	checkout, theirs, err := findCheckout(dir)
	if err != nil {
		return nil, err
	}
	sums, err := os.ReadFile(filepath.Join(checkout, "go.sum"))
	if err != nil {
		return nil, err
	}
	ours := new(modfile.File)
	if err := errors.Join(ours.AddModuleStmt(modulePath(name)), ours.AddGoStmt(theirs.Go.Version)); err != nil {
		return nil, err
	}
	required := []*modfile.Require{{Mod: module.Version{Path: build.Module, Version: "v0.0.0"}}}
	for _, r := range theirs.Require {
		if !onlyForTests(r.Mod.Path) {
			required = append(required, &modfile.Require{Mod: r.Mod, Indirect: true})
		}
	}
	ours.SetRequireSeparateIndirect(required)
	// The tool line makes `go tool recount` work, and keeps the command's needs through `go mod tidy`.
	if err := errors.Join(ours.AddTool(build.Module+"/cmd/recount"), ours.AddReplace(build.Module, "", checkout, "")); err != nil {
		return nil, err
	}
	ours.Cleanup()
	mod, err := ours.Format()
	return map[string][]byte{"go.mod": bytes.TrimLeft(mod, "\n"), "go.sum": sums}, err
}

// findCheckout looks for recount's source above the working folder, above dir,
// and where this program was built.
func findCheckout(dir string) (string, *modfile.File, error) {
	working, err := os.Getwd()
	if err != nil {
		return "", nil, err
	}
	checkout, found := build.Checkout(working, dir, build.Origin())
	if !found {
		return "", nil, errors.New("recount is not a published module, so go.mod must point at its source; run `recount new` from inside a clone")
	}
	path := filepath.Join(checkout, "go.mod")
	data, err := os.ReadFile(path)
	if err != nil {
		return "", nil, err
	}
	file, err := modfile.Parse(path, data, nil)
	return checkout, file, err
}
