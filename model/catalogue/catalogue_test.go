package catalogue_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/recount/recount/model/catalogue"
)

func TestEveryProtocolCanBeTaught(t *testing.T) {
	for _, m := range catalogue.All() {
		info := m.Describe()
		assert.NotEmpty(t, info.Outline, info.Name)
		assert.NotEmpty(t, info.Rules, info.Name)
		assert.NotEmpty(t, info.Lemmas, info.Name)
		for _, lemma := range info.Lemmas {
			assert.NotEmpty(t, lemma.Doc, lemma.Name)
		}
	}
}
