package build

import (
	"runtime/debug"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTheFolderOfAReplacedModuleIsHidden(t *testing.T) {
	info := debug.BuildInfo{Path: "main", Deps: []*debug.Module{
		{Path: "a", Version: "v0.0.0", Replace: &debug.Module{Path: "/home/a teacher/a", Version: "(devel)"}},
		{Path: "b", Version: "v0.0.0", Replace: &debug.Module{Path: "../teacher", Version: "(devel)"}},
	}}
	program := []byte(info.String())
	hideReplacements(program)
	assert.NotContains(t, string(program), "teacher")
	after, err := debug.ParseBuildInfo(string(program))
	require.NoError(t, err)
	assert.Len(t, after.Deps, 2)
}
