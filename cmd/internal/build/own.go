package build

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"

	"golang.org/x/mod/modfile"
)

// This file finds recount's own source.

// Origin returns a folder of the source that this program was built from. After -trimpath it is no real path.
func Origin() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Dir(file)
}

// Checkout returns the root of the first copy of recount's source that one of these absolute paths lies in.
func Checkout(paths ...string) (root string, found bool) {
	for _, path := range paths {
		for at := path; filepath.IsAbs(at) && at != filepath.Dir(at); at = filepath.Dir(at) {
			if data, err := os.ReadFile(filepath.Join(at, "go.mod")); err == nil && modfile.ModulePath(data) == Module {
				return at, true
			}
		}
	}
	return "", false
}

// Linked returns the version of recount's module that is in this program, or nil if that is not recorded.
func Linked() *debug.Module {
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, module := range append(info.Deps, &info.Main) {
			if module.Path == Module {
				return module
			}
		}
	}
	return nil
}

// ownSource returns the root of recount's source: if at all possible, the very one that this program was built from.
// What names the thing to be built from it, for errors.
func ownSource(ctx context.Context, what, scratch string) (string, error) {
	if root, found := Checkout(Origin()); found {
		return root, nil
	}
	// Only a module that was downloaded has a checksum. The version of a clone may never have been published.
	if m := Linked(); m != nil && m.Sum != "" && m.Replace == nil {
		return download(ctx, what, scratch, m.Path+"@"+m.Version)
	}
	working, _ := os.Getwd()
	program, _ := os.Executable()
	if root, found := Checkout(working, program); found {
		return root, nil
	}
	// The working folder's module may require recount. If it has none, or does not, the tool fails.
	required, _ := query[goModule](ctx, tool{path: what, dir: working}, "list", "-m", "-json=Dir", Module)
	if root, found := Checkout(required.Dir); found {
		return root, nil
	}
	return "", errors.New("building " + what + " needs recount's source, which is no longer where this program was built; run the command from inside a clone")
}

// download returns the folder of a module, given as path@version. It needs no network if that is in the module cache.
func download(ctx context.Context, what, scratch, version string) (string, error) {
	t := tool{path: what, dir: scratch, env: []string{"GOWORK=off", "GOFLAGS=-mod=readonly"}}
	// With -json, the cause of a failure would not be on standard error.
	if _, err := t.run(ctx, "mod", "download", version); err != nil {
		return "", err
	}
	downloaded, err := query[goModule](ctx, t, "mod", "download", "-json", version)
	return downloaded.Dir, err
}

// ownTool returns a tool for a folder of recount's source, free of the settings that are meant for the user's module.
func ownTool(what, dir string, t target) tool {
	return tool{path: what, dir: dir, env: slices.Concat(t.env, []string{"GOWORK=off"}), flags: []string{"-mod=readonly", "-modfile=", "-overlay="}}
}
