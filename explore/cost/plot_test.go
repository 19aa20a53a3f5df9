package cost_test

import (
	"encoding/xml"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/recount/recount/explore"
	"github.com/recount/recount/explore/cost"
	"github.com/recount/recount/model"
	"github.com/recount/recount/traces"
)

// plotted parses a plot, and returns its title and the values written in each panel.
func plotted(t *testing.T, table interface{ SVG() string }) (string, map[string][]string) {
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

func costsOfEveryKind() *cost.Table {
	between := func(least, most int) *cost.Range { return &cost.Range{Min: least, Max: &most} }
	return &cost.Table{Protocol: "<a> & \"b\"\x00", Costs: []*cost.Cost{
		{Scenario: model.Scenario{N: 2}, Messages: between(3, 3), Turnaround: between(1, 2)},
		{Scenario: model.Scenario{N: 3}, Messages: between(4, 19), Turnaround: between(2, 7)},
		{Scenario: model.Scenario{N: 4}, Messages: between(9, 112), Turnaround: between(2, 11)},
		{Scenario: model.Scenario{N: 5}, Messages: &cost.Range{Min: 14}, Incomplete: "time ran out"},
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

	_, values = plotted(t, &cost.Table{})
	assert.Empty(t, values)
}

func TestAComparisonKeepsEachProtocolsValuesApart(t *testing.T) {
	other := costsOfEveryKind()
	other.Protocol, other.Costs[2].Messages = "other", &cost.Range{Min: 7, Max: new(70)}
	both := &cost.Comparison{Tables: []*cost.Table{costsOfEveryKind(), other}}
	title, values := plotted(t, both)
	assert.Equal(t, `<a> & "b"\x00, other: no faults`, title)
	assert.Equal(t, []string{
		"series0 3", "series0 19", "series0 4", "series0 112", "series0 9", "series0 ∞", "series0 14", "series0 –",
		"series1 3", "series1 19", "series1 4", "series1 70", "series1 7", "series1 ∞", "series1 14", "series1 –",
	}, values["Messages"])
	assert.Regexp(t, `other +3 +4 to 19 +7 to 70 +14 to ∞ +unknown`, both.Text(traces.Style{}))
	assert.NotContains(t, both.Text(traces.Style{}), "\x00")
	assert.Equal(t, explore.Incomplete, both.Verdict())
}
