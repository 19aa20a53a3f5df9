// Package live is the live page: one run, chosen a step at a time.
//
// A [Session] holds the run and words everything. The page's script only shows what the session
// says, and calls it with JSON. Nothing here knows how the calls travel: package server carries them over HTTP,
// and in an exported page package webworker takes them as messages, with the session compiled to WebAssembly.
package live
