// Package webworker is the checker of a page that `recount serve --export` writes. It runs in a browser's
// Web Worker, and is built with GOOS=js and GOARCH=wasm.
//
// It is public only because the program that recount builds around your package must import it. You need not.
package webworker
