package build

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
)

var browser = target{entry: "cmd/webworker", main: "Main", env: []string{"GOOS=js", "GOARCH=wasm", "CGO_ENABLED=0"}}

// A Wasm is the live page's checker, compiled for a browser. It holds no path of this machine.
type Wasm struct {
	Module []byte
	// Runtime is the script that runs it. Each version of Go has its own.
	Runtime string
}

// PackageWasm builds the checker around the package at path.
func PackageWasm(ctx context.Context, path string) (*Wasm, error) {
	b, err := newBuilder(ctx, path, browser)
	if err != nil {
		return nil, err
	}
	defer b.remove()
	output := b.inScratch("checker.wasm")
	if err := b.build(ctx, wasmFlags(output)...); err != nil {
		return nil, err
	}
	return readWasm(ctx, b.tool, output)
}

// CatalogueWasm builds the checker around the built-in protocols, from recount's own source.
func CatalogueWasm(ctx context.Context) (*Wasm, error) {
	const what = "the page's checker"
	scratch, err := os.MkdirTemp("", "recount")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	source, err := ownSource(ctx, what, scratch)
	if err != nil {
		return nil, err
	}
	t, output := ownTool(what, source, browser), filepath.Join(scratch, "checker.wasm")
	if _, err := t.run(ctx, "build", append(wasmFlags(output), "-buildvcs=false", "./"+browser.entry+"/builtin")...); err != nil {
		return nil, err
	}
	return readWasm(ctx, t, output)
}

func wasmFlags(output string) []string {
	return []string{"-o", output, "-trimpath", "-ldflags=-s -w", "-race=false"}
}

// replacement matches a line of a program's build information that says where a module was taken from. -trimpath leaves those.
var replacement = regexp.MustCompile(`\ndep\t[^\n\x00]+\n=>\t([^\t\n\x00]+)\t`)

func hideReplacements(program []byte) {
	for _, match := range replacement.FindAllSubmatch(program, -1) {
		copy(match[1], bytes.Repeat([]byte("_"), len(match[1])))
	}
}

func readWasm(ctx context.Context, t tool, output string) (*Wasm, error) {
	module, err := os.ReadFile(output)
	if err != nil {
		return nil, err
	}
	hideReplacements(module)
	t.flags = nil // they are a build's
	env, err := query[struct{ GOROOT string }](ctx, t, "env", "-json", "GOROOT")
	if err != nil {
		return nil, err
	}
	runtime, err := os.ReadFile(filepath.Join(env.GOROOT, "lib", "wasm", "wasm_exec.js"))
	if err != nil {
		return nil, fmt.Errorf("this installation of Go lacks the script that runs WebAssembly: %w", err)
	}
	return &Wasm{Module: module, Runtime: string(runtime)}, nil
}
