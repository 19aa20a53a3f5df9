package cost

import (
	"cmp"
	"fmt"
	"html"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/recount/recount/traces"
	"github.com/recount/recount/traces/draw"
	"github.com/recount/recount/traces/page"
)

// The plot's measures, in pixels.
const (
	plotHeight = 576
	// plotBeyond is the height of what has no bound, above the scale that runs from plotBottom to plotTop.
	plotBeyond, plotTop, plotBottom = 160, 200, 440
	// plotMargin lies left of each panel's scale, and plotColumn is the least width for one size.
	plotMargin, plotColumn = 70, 96
	// plotLane is the width of one protocol's range in a column that has several.
	plotLane = 28
)

const plotStyle = `.recount { font-size: 16px; }
.recount .heading { font-size: 22px; font-weight: 600; }
.recount .note { font-size: 14px; }
.recount .least { color: var(--message); }
.recount .most { color: var(--fault); }
.recount .band { color: var(--message); opacity: .08; }
.recount .series0 { color: var(--message); }
.recount .series1 { color: var(--fault); }
.recount .series2 { color: var(--good); }
.recount .series3 { color: var(--timer); }
.recount .series4 { color: var(--bad); }
.recount .series5 { color: var(--faint); }
.recount .range { stroke-width: 5; }
.recount .trend { opacity: .35; }
`

// MaxCompared is how many protocols a plot has colours for.
const MaxCompared = 6

// A measure is one of the things that a cost counts.
type measure struct {
	name string
	of   func(*Cost) *Range
}

var measures = []measure{
	{"Messages", func(c *Cost) *Range { return c.Messages }},
	{"Turnaround", func(c *Cost) *Range { return c.Turnaround }},
}

// SVG returns a picture, for a light or dark setting, of the least and most
// messages and turnaround against the number of nodes.
func (t *Table) SVG() string { return (&Comparison{Tables: []*Table{t}}).SVG() }

// SVG is as [Table.SVG], with the protocols side by side on one scale.
func (c *Comparison) SVG() string {
	t, sizes := c.together(), 0
	for _, table := range c.Tables {
		sizes = max(sizes, len(table.Costs))
	}
	title := traces.Printable(t.title())
	panel := float64(max(500, plotMargin+max(plotColumn, plotLane*len(c.Tables)+16)*sizes, 7*utf8.RuneCountInString(title)+20*(len(c.Tables)-1)))
	width := 2*panel + 30

	p := new(plot)
	// This is not Canvas.Open, since package document tells a saved plot from other pictures by how it begins.
	fmt.Fprintf(p, `<svg xmlns="http://www.w3.org/2000/svg" class="recount" width="%.0f" height="%d" viewBox="0 0 %.0[1]f %[2]d" role="img">`+"\n", width, plotHeight)
	fmt.Fprintf(p, "<title>%s</title>\n<style>%s</style>\n", html.EscapeString(title), page.PictureStyle()+plotStyle)
	p.WriteString(`<rect class="paper" width="100%" height="100%"/>` + "\n")
	p.Text("heading", draw.At(24, 40), title)
	p.Text("faint", draw.At(24, 66), "Exact, over every run that ends at rest. One number means that the least is also the most.")
	if len(t.Costs) > 0 {
		for i, line := range strings.Split(strings.TrimSpace(t.scope()), "\n") {
			p.Text("faint note", draw.At(24, 86+16*float64(i)), line)
		}
	}
	for i, m := range measures {
		p.panel(m, float64(i)*panel, panel, c.Tables, sizes)
	}
	p.legend(c.Tables, width)
	return p.Close()
}

// A plot collects the shapes of a picture.
type plot struct{ draw.Canvas }

// A series is the classes in which one protocol is drawn, and its words for a range that lacks a number.
type series struct{ least, most, text, restless, unknown, unbounded string }

func seriesOf(i int, tables []*Table) series {
	if len(tables) == 1 {
		return series{"least", "most", "", "never rests", "unknown", "unbounded"}
	}
	class := fmt.Sprint("series", i%MaxCompared)
	return series{class, class, "note ", "–", "?", "∞"}
}

func (p *plot) legend(tables []*Table, width float64) {
	x, y := 24.0, float64(plotHeight-40)
	key := series{least: "faint", most: "faint"}
	if len(tables) == 1 {
		x, key = width/2-80, seriesOf(0, tables)
	}
	label := func(class, text string) {
		p.Text(class, draw.At(x+14, y), text)
		x += 40 + 10*float64(utf8.RuneCountInString(text))
	}
	p.dot(key, draw.At(x, y-5))
	label(key.least, "least")
	p.ring(key, draw.At(x, y-5))
	label(key.most, "most")
	if len(tables) == 1 {
		return
	}
	for i, t := range tables {
		class := seriesOf(i, tables).most
		p.Line("stroke range "+class, draw.At(x, y-12), draw.At(x, y+2))
		label("bold "+class, traces.Printable(t.Protocol))
	}
	p.Text("faint note", draw.At(20, y+24), "∞ no bound · ? unknown · – never rests")
}

// dot marks a least and ring a most, so that both show where they meet.
func (p *plot) dot(s series, at draw.Point)  { p.Circle(s.least, at, 4) }
func (p *plot) ring(s series, at draw.Point) { p.Circle(s.most+" stroke thick", at, 7) }

func (p *plot) panel(m measure, left, width float64, tables []*Table, sizes int) {
	highest := 1
	for _, t := range tables {
		for _, c := range t.Costs {
			if r := m.of(c); r != nil {
				highest = max(highest, *cmp.Or(r.Max, &r.Min))
			}
		}
	}
	step := tickStep(highest)
	highest = (highest + step - 1) / step * step
	left, width = left+plotMargin, width-plotMargin
	middle := func(i int) float64 { return left + width*(float64(i)+0.5)/float64(sizes) }
	y := func(n int) float64 { return plotBottom - (plotBottom-plotTop)*float64(n)/float64(highest) }

	fmt.Fprintf(p, `<g aria-label="%s">`+"\n", m.name)
	p.Text("heading middle", draw.At(left+width/2, 128), m.name)
	for i := 0; i < sizes && len(tables) > 1; i += 2 {
		column := width / float64(sizes)
		p.Box("stripe", draw.At(middle(i)-column/2, plotBeyond-24), column, plotBottom+52-(plotBeyond-24), 0)
	}
	for n := 0; n <= highest; n += step {
		p.Line("link", draw.At(left, y(n)), draw.At(left+width, y(n)))
		p.Text("faint end", draw.At(left-10, y(n)+5), strconv.Itoa(n))
	}
	p.Line("faint stroke", draw.At(left, plotTop), draw.At(left, plotBottom))
	p.Line("faint stroke", draw.At(left, plotBottom), draw.At(left+width, plotBottom))
	p.Text("faint middle", draw.At(left+width/2, plotBottom+66), "nodes")

	lane := func(table int) func(int) float64 {
		return func(i int) float64 { return middle(i) + plotLane*(float64(table)-float64(len(tables)-1)/2) }
	}
	for i, t := range tables {
		p.trend(seriesOf(i, tables), m, t.Costs, lane(i), y)
	}
	for i, t := range tables {
		for size, c := range t.Costs {
			if i == 0 {
				p.Text("middle", draw.At(middle(size), plotBottom+44), strconv.Itoa(c.Scenario.N))
			}
			p.column(seriesOf(i, tables), c, m.of(c), lane(i)(size), y)
		}
	}
	p.WriteString("</g>\n")
}

// trend joins the neighbours that both have a number. Beside other protocols it joins only the most, faintly.
func (p *plot) trend(s series, m measure, costs []*Cost, x, y func(int) float64) {
	for i := 1; i < len(costs); i++ {
		a, b := m.of(costs[i-1]), m.of(costs[i])
		bounded := a != nil && b != nil && a.Max != nil && b.Max != nil
		switch {
		case s.least == s.most && bounded:
			p.Line(s.most+" stroke thick trend", draw.At(x(i-1), y(*a.Max)), draw.At(x(i), y(*b.Max)))
		case s.least == s.most || a == nil || b == nil:
		case bounded:
			p.Path("band", fmt.Sprintf("M%vV%.1fL%vV%.1fZ", draw.At(x(i-1), y(a.Min)), y(*a.Max), draw.At(x(i), y(*b.Max)), y(b.Min)))
			p.Line(s.most+" stroke thick", draw.At(x(i-1), y(*a.Max)), draw.At(x(i), y(*b.Max)))
			fallthrough
		default:
			p.Line(s.least+" stroke thick", draw.At(x(i-1), y(a.Min)), draw.At(x(i), y(b.Min)))
		}
	}
}

// column draws the range at one size.
func (p *plot) column(s series, c *Cost, r *Range, x float64, y func(int) float64) {
	value, alone := "value bold halo middle "+s.text, s.least != s.most
	if r == nil {
		words, class := s.unknown, s.most
		if c.Restless {
			words = s.restless
		}
		if alone {
			class = "faint"
		}
		p.Text("value halo middle note "+class, draw.At(x, plotBottom-12), words)
		return
	}
	least := draw.At(x, y(r.Min))
	p.dot(s, least)
	if r.Max == nil {
		p.Line(s.most+" stroke dashed", least, draw.At(x, plotBeyond))
		p.Path(s.most, fmt.Sprintf("M%.1f %dl6 12h-12z", x, plotBeyond))
		p.Text(value+"note "+s.most, draw.At(x, plotBeyond-8), s.unbounded)
	} else {
		most, class := draw.At(x, y(*r.Max)), s.most
		if !alone {
			p.Line(s.most+" stroke range", least, most)
		} else if *r.Max == r.Min {
			class = "both"
		}
		p.ring(s, most)
		p.Text(value+class, most.Plus(0, -14), strconv.Itoa(*r.Max))
	}
	if r.Max == nil || *r.Max != r.Min {
		p.Text(value+s.least, least.Plus(0, 22), strconv.Itoa(r.Min))
	}
}

// tickStep returns the least round number that reaches n in six steps.
func tickStep(n int) int {
	for scale := 1; ; scale *= 10 {
		for _, digit := range []int{1, 2, 5} {
			if 6*digit*scale >= n {
				return digit * scale
			}
		}
	}
}
