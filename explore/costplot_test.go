package explore_test

import (
	"encoding/xml"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/recount/recount/explore"
	"github.com/recount/recount/model"
	"github.com/recount/recount/traces/page/browsertest"
)

// plotted parses a plot, and returns its title and the values written in each panel.
func plotted(t *testing.T, table *explore.CostTable) (string, map[string][]string) {
	t.Helper()
	var picture struct {
		Title  string `xml:"title"`
		Panels []struct {
			Name  string `xml:"aria-label,attr"`
			Texts []struct {
				Class string `xml:"class,attr"`
				Text  string `xml:",chardata"`
			} `xml:"text"`
		} `xml:"g"`
	}
	require.NoError(t, xml.Unmarshal([]byte(table.SVG()), &picture))
	assert.NotContains(t, table.SVG(), "NaN")
	values := map[string][]string{}
	for _, panel := range picture.Panels {
		for _, text := range panel.Texts {
			if classes := strings.Fields(text.Class); classes[0] == "value" {
				values[panel.Name] = append(values[panel.Name], classes[len(classes)-1]+" "+text.Text)
			}
		}
	}
	return picture.Title, values
}

func costsOfEveryKind() *explore.CostTable {
	between := func(least, most int) *explore.Range { return &explore.Range{Min: least, Max: &most} }
	return &explore.CostTable{Protocol: "<a> & \"b\"\x00", Costs: []*explore.Cost{
		{Scenario: model.Scenario{N: 2}, Messages: between(3, 3), Turnaround: between(1, 2)},
		{Scenario: model.Scenario{N: 3}, Messages: between(4, 19), Turnaround: between(2, 7)},
		{Scenario: model.Scenario{N: 4}, Messages: between(9, 112), Turnaround: between(2, 11)},
		{Scenario: model.Scenario{N: 5}, Messages: &explore.Range{Min: 14}, Incomplete: "time ran out"},
		{Scenario: model.Scenario{N: 6}, Restless: true},
	}}
}

func TestAPlotShowsEachValueAndInventsNone(t *testing.T) {
	title, values := plotted(t, costsOfEveryKind())
	assert.Equal(t, `<a> & "b"\x00: no faults`, title)
	assert.Equal(t, map[string][]string{
		"Messages":   {"both 3", "most 19", "least 4", "most 112", "least 9", "most unbounded", "least 14", "faint never rests"},
		"Turnaround": {"most 2", "least 1", "most 7", "least 2", "most 11", "least 2", "faint unknown", "faint never rests"},
	}, values)

	_, values = plotted(t, &explore.CostTable{})
	assert.Empty(t, values)
}

func TestNoTextOfAPlotCoversAnother(t *testing.T) {
	tab := browsertest.New(t)
	tab.Open("plot.svg", costsOfEveryKind().SVG())
	assert.Empty(t, browsertest.Eval[[]string](tab, `(() => {
		const texts = [...document.querySelectorAll("text")];
		const meet = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
		return texts.filter(a => texts.some(b => a !== b && meet(a.getBoundingClientRect(), b.getBoundingClientRect()))).map(a => a.textContent);
	})()`))
	tab.Screenshots("plot")
}
