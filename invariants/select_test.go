package invariants_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/recount/recount/invariants"
	"github.com/recount/recount/model"
)

func TestSelect(t *testing.T) {
	own := model.Info{
		Properties: []model.Property{invariants.Terminates("agreement").Means("redefined")},
		Lemmas:     []model.Property{invariants.Terminates("lemma")},
	}
	selected := func(m model.Info, names ...string) []model.Property {
		properties, err := invariants.Select(m, names)
		require.NoError(t, err)
		return properties
	}
	assert.Equal(t, []string{"agreement", "at-most-one-leader", "eventual-single-leader", "highest-wins", "termination"},
		invariants.Names(selected(model.Info{})))
	assert.Equal(t, []string{"agreement"}, invariants.Names(selected(own)))
	assert.Equal(t, []string{"one-leader-per-term", "lemma"}, invariants.Names(selected(own, "One_Leader_Per_Term", "lemma", "LEMMA")))
	assert.Equal(t, "redefined", selected(own, "agreement")[0].Doc)
}

func TestSelectRefuses(t *testing.T) {
	twice := []model.Property{invariants.Terminates("p")}
	for want, test := range map[string]struct {
		model model.Info
		names []string
	}{
		`unknown property "agrement"; did you mean "agreement"?`: {model.Info{}, []string{"termination", "agrement"}},
		`unknown property "agreement"; choose from termination`:  {model.Info{Plain: true}, []string{"agreement"}},
		"clock has no properties, so there is nothing to check":  {model.Info{Name: "clock", Plain: true}, nil},
		`property "p" is declared twice`:                         {model.Info{Properties: twice, Lemmas: twice}, []string{"p"}},
	} {
		_, err := invariants.Select(test.model, test.names)
		assert.EqualError(t, err, want)
	}
}
