// Recount is a model checker for leader election. Run `recount help` to begin.
package main

import "github.com/recount/recount/cmd"

func main() { cmd.Main() }
