// Command builtin is an exported page's checker for the built-in protocols.
package main

import (
	"github.com/recount/recount/cmd/webworker"
	"github.com/recount/recount/model/catalogue"
)

func main() { webworker.Main(catalogue.All()...) }
