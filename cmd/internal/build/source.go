package build

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"slices"
)

const mainSource = `package main

import (
	entry %q

	user %q
)

func main() { entry.%s(user.%s) }
`

// mainFor returns the source of a main package that runs the target on the package's model.
func (b *builder) mainFor(pkg goPackage) ([]byte, error) {
	if pkg.Name == "main" {
		return nil, fmt.Errorf("%s is package main, which cannot be imported; rename the package, or call cmd.Main from it", b.path)
	}
	exported, unparsed := map[string]string{}, false
	for _, name := range slices.Concat(pkg.GoFiles, pkg.CgoFiles) {
		file, err := parser.ParseFile(token.NewFileSet(), b.overlay.actual(filepath.Join(b.dir, name)), nil, parser.SkipObjectResolution)
		if err != nil {
			unparsed = true
			continue
		}
		expressions(file, exported)
	}
	for _, name := range []string{"Protocol", "System"} {
		if exported[name] != "" {
			return fmt.Appendf(nil, mainSource, b.target.importPath(), pkg.ImportPath, b.target.main, exported[name]), nil
		}
	}
	if unparsed { // let the compiler say what is wrong
		return fmt.Appendf(nil, mainSource, b.target.importPath(), pkg.ImportPath, b.target.main, "Protocol()"), nil
	}
	return nil, fmt.Errorf("%s defines no protocol: it must export a variable, or a function with no parameters, called Protocol or System", b.path)
}

// expressions records how to get a value from each top-level variable, and each function without parameters.
func expressions(file *ast.File, into map[string]string) {
	for _, decl := range file.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			if decl.Recv == nil && decl.Type.Params.NumFields() == 0 {
				into[decl.Name.Name] = decl.Name.Name + "()"
			}
		case *ast.GenDecl:
			for _, spec := range decl.Specs {
				if value, ok := spec.(*ast.ValueSpec); ok {
					for _, name := range value.Names {
						into[name.Name] = name.Name
					}
				}
			}
		}
	}
}
