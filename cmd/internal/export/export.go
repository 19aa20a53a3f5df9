// Package export writes the live page as static files: the page, and beside it the checker that answers its calls.
package export

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/recount/recount/cmd/internal/build"
	"github.com/recount/recount/cmd/internal/live"
	"github.com/recount/recount/traces/document"
)

// The checker is packed here, since few static hosts would do so, and a whole class fetches it at once.
const checkerName = "recount.wasm.gz"

// A Folder is where an export goes.
type Folder string

func (f Folder) checker() document.Target {
	return document.Target{Path: f.path(checkerName), Kind: document.Checker}
}

func (f Folder) page() document.Target {
	return document.Target{Path: f.path("index.html"), Kind: document.LivePage}
}

// path is not filepath.Join, which would shorten "link/.." to another folder.
func (f Folder) path(name string) string {
	if dir, last := filepath.Split(string(f)); last == "" {
		return dir + name
	}
	return string(f) + string(filepath.Separator) + name
}

// Check returns an error if the folder cannot be written to, or if a file that recount did not write is in the way.
func (f Folder) Check() error {
	if err := document.CheckFolder(string(f)); err != nil {
		return err
	}
	for _, t := range []document.Target{f.page(), f.checker()} {
		if err := t.Check(); err != nil {
			return fmt.Errorf("cannot save %s: %w", t.Path, err)
		}
	}
	return nil
}

// Write saves the export in place of any earlier one, and returns the page's path and the bytes in all.
func (f Folder) Write(setup live.Setup, wasm *build.Wasm) (path string, size int, err error) {
	var checker bytes.Buffer
	packer := gzip.NewWriter(&checker)
	packer.Comment = "recount checker" // by which a later export knows it
	_, err = packer.Write(wasm.Module)
	if err := errors.Join(err, packer.Close()); err != nil {
		return "", 0, err
	}
	// With its digest in the address, a browser does not take the checker of an earlier export from its cache.
	sum := sha256.Sum256(checker.Bytes())
	page, err := live.ExportedPage(setup, fmt.Sprintf("%s?%x", checkerName, sum[:6]), wasm.Runtime)
	if err != nil {
		return "", 0, err
	}
	if err := f.Check(); err != nil { // so that neither file is replaced unless both can be
		return "", 0, err
	}
	for _, file := range []struct {
		document.Target
		data []byte
	}{{f.checker(), checker.Bytes()}, {f.page(), []byte(page)}} {
		if err := file.Write(file.data); err != nil {
			return "", 0, fmt.Errorf("cannot save %s: %w", file.Path, err)
		}
	}
	return f.page().Path, checker.Len() + len(page), nil
}
