package explore_test

import (
	"flag"
	"testing"
)

var moreSeeds = flag.Uint64("seeds", 0, "how many random models to try, instead of the usual few hundred")

// seeds returns how many random models a test tries.
func seeds(usual uint64) uint64 {
	switch {
	case *moreSeeds > 0:
		return *moreSeeds
	case testing.Short():
		return usual / 2
	}
	return usual
}
