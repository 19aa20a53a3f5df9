package build

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
)

// completeVendor makes up for a vendor folder that holds recount's library and not its command.
//
// The Go tool allows no additions to a vendor folder, not even by an overlay. So it gets a workspace
// in which each module is a folder: every vendored package is still compiled from the vendor folder,
// and only those that are not there come from recount's source and the module cache.
func (b *builder) completeVendor(ctx context.Context) error {
	packages, err := b.dependencies(ctx, ".")
	if err != nil {
		return err
	}
	library := slices.IndexFunc(packages, func(p goPackage) bool { return p.Module.Path == Module })
	if library < 0 {
		return nil // it defines no protocol, which is said later
	}
	if _, err := b.dependencies(ctx, b.target.importPath()); err == nil {
		return nil
	}
	needed, err := b.commandPackages(ctx, *packages[library].Module)
	if failure, ok := errors.AsType[*Error](err); ok {
		failure.Output += b.howToAddCommand()
	}
	if err != nil {
		return err
	}
	args := []string{"-e", "."}
	for _, p := range needed {
		args = append(args, p.ImportPath)
	}
	packages, err = b.dependencies(ctx, args...)
	if err != nil {
		return err
	}
	missing := slices.DeleteFunc(needed, func(p goPackage) bool {
		return slices.ContainsFunc(packages, func(found goPackage) bool { return found.ImportPath == p.ImportPath })
	})
	return b.assemble(packages, missing)
}

// commandPackages lists what the command is made of, as the source of the vendored recount has it.
func (b *builder) commandPackages(ctx context.Context, recount goModule) ([]goPackage, error) {
	source := ownTool(b.path, b.scratch, b.target)
	if recount.Replace != nil {
		recount = *recount.Replace
	}
	switch {
	case recount.Main:
		source.dir = recount.Dir
	case recount.Version == "":
		source.dir = absolute(b.settings.root(), recount.Path)
	default:
		var err error
		source.dir, err = download(ctx, b.path, b.scratch, recount.Path+"@"+recount.Version)
		if err != nil {
			return nil, err
		}
	}
	if _, err := os.Stat(source.dir); err != nil {
		return nil, &Error{b.path, fmt.Sprintf("recount's source is not at %s, where go.mod points.\n", source.dir)}
	}
	return source.dependencies(ctx, "./"+b.target.entry)
}

// assemble gives the tool a workspace that holds just these packages.
func (b *builder) assemble(found, missing []goPackage) error {
	modules := map[string]*goModule{}
	for _, p := range found {
		p.Module.Dir = strings.TrimSuffix(p.Dir, filepath.FromSlash(strings.TrimPrefix(p.ImportPath, p.Module.Path)))
		modules[p.Module.Path] = p.Module
	}
	// A module with packages from two places needs a folder of its own.
	merged, root := map[string]bool{}, b.cached("modules")
	for _, p := range missing {
		m := cmp.Or(modules[p.Module.Path], p.Module)
		m.Dir = filepath.Join(root, filepath.FromSlash(m.Path))
		modules[m.Path], merged[m.Path] = m, true
	}
	for _, p := range slices.Concat(found, missing) {
		if !merged[p.Module.Path] {
			continue
		}
		if err := b.mirror(p, filepath.Join(root, filepath.FromSlash(p.ImportPath))); err != nil {
			return err
		}
	}
	work, err := b.emptyWork()
	if err != nil {
		return err
	}
	for _, path := range slices.Sorted(maps.Keys(modules)) {
		// With every module in use and none required, no version is chosen and nothing is fetched.
		m := modules[path]
		mod := fmt.Appendf(nil, "module %s\n\ngo %s\n", modfile.AutoQuote(path), cmp.Or(m.GoVersion, oldestGo))
		if err := b.pretend(filepath.Join(m.Dir, "go.mod"), mod); err != nil {
			return err
		}
		work.AddNewUse(m.Dir, "")
	}
	b.flags = append(b.flags, "-mod=readonly", "-modfile=")
	return errors.Join(b.useWork(work), b.saveOverlay())
}

// oldestGo is the language version of a module that states none.
const oldestGo = "1.16"

// mirror makes a package's files appear in dir. The folder itself must be real, for the assembler to run in.
func (b *builder) mirror(p goPackage, dir string) error {
	for _, name := range slices.Concat(p.GoFiles, p.CgoFiles, p.SFiles, p.HFiles, p.EmbedFiles) {
		b.overlay.Replace[filepath.Join(dir, name)] = b.overlay.actual(filepath.Join(p.Dir, name))
	}
	return os.MkdirAll(dir, 0o700)
}

// emptyWork returns a workspace with the user's choice of Go, and no modules.
func (b *builder) emptyWork() (*modfile.WorkFile, error) {
	if b.settings.GOWORK != "" {
		work, err := b.parseWork()
		if err != nil {
			return nil, err
		}
		return newWork(work.Go, work.Toolchain, work.Godebug), nil
	}
	mod, err := b.parseMod(b.modFile())
	if err != nil {
		return nil, err
	}
	return newWork(mod.Go, mod.Toolchain, mod.Godebug), nil
}
