package traces

import (
	"fmt"
	"strings"
)

// A Format is a way to show a trace. None of them can be read back.
type Format string

// The formats.
const (
	FormatText    Format = "text"
	FormatHTML    Format = "html"
	FormatSVG     Format = "svg"
	FormatMermaid Format = "mermaid"
	FormatITF     Format = "itf"
	FormatShiViz  Format = "shiviz"
)

// Formats lists every format.
func Formats() []Format {
	return []Format{FormatText, FormatHTML, FormatSVG, FormatMermaid, FormatITF, FormatShiViz}
}

// Extensions returns the endings that name a file of this format, the usual one first.
func (f Format) Extensions() []string {
	switch f {
	case FormatText:
		return []string{".txt"}
	case FormatHTML:
		return []string{".html", ".htm"}
	case FormatSVG:
		return []string{".svg"}
	case FormatMermaid:
		return []string{".mmd", ".mermaid"}
	case FormatITF:
		return []string{".itf.json", ".itf"}
	case FormatShiViz:
		return []string{".log", ".shiviz"}
	}
	return nil
}

// FormatOf returns the format that a file's name calls for, if there is one.
func FormatOf(path string) (Format, bool) {
	for _, f := range Formats() {
		for _, extension := range f.Extensions() {
			if strings.HasSuffix(strings.ToLower(path), extension) {
				return f, true
			}
		}
	}
	return "", false
}

// Render returns the trace in a format. Only text heeds the style. Unlike the
// method for each format, it is safe on a trace that has not been validated.
func (t *Trace) Render(f Format, style Style) (string, error) {
	if err := t.Validate(); err != nil {
		return "", fmt.Errorf("the trace is not valid: %w", err)
	}
	switch f {
	case FormatText:
		return t.Text(style), nil
	case FormatHTML:
		return t.HTML(), nil
	case FormatSVG:
		return t.SVG(), nil
	case FormatMermaid:
		return t.Mermaid(), nil
	case FormatITF:
		return t.ITF()
	case FormatShiViz:
		return t.ShiViz(), nil
	}
	return "", fmt.Errorf("unknown format %q", f)
}
