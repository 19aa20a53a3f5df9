package suggest_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/recount/recount/model/suggest"
)

func TestFindForgivesSpelling(t *testing.T) {
	names := []string{"bully", "Ring", "ring", "chang-roberts"}
	for typed, want := range map[string]int{"bully": 0, "BULLY": 0, "Chang_Roberts": 3, "Ring": 1, "ring": 2, "RING": 1} {
		got, err := suggest.Find("protocol", typed, names)
		require.NoError(t, err, typed)
		assert.Equal(t, want, got, typed)
	}
	got, err := suggest.Find("protocol", " chang-roberts\t", names)
	require.NoError(t, err)
	assert.Equal(t, 3, got)
}

func TestFindOffersButNeverGuesses(t *testing.T) {
	for typed, want := range map[string]string{
		"buly":      `unknown protocol "buly"; did you mean "bully"?`,
		"rnig":      `unknown protocol "rnig"; did you mean "ring"?`,
		"chang":     `unknown protocol "chang"; did you mean "chang-roberts"?`,
		"zookeeper": `unknown protocol "zookeeper"; choose from bully, ring, chang-roberts`,
		"":          `unknown protocol ""; choose from bully, ring, chang-roberts`,
		"\x1b[2J\n": `unknown protocol "\x1b[2J\n"; choose from bully, ring, chang-roberts`,
	} {
		got, err := suggest.Find("protocol", typed, []string{"bully", "ring", "chang-roberts"})
		require.EqualError(t, err, want)
		assert.Equal(t, -1, got)
	}
	_, err := suggest.Find("rule", "retry", nil)
	require.EqualError(t, err, `unknown rule "retry"; there are none`)
}
