package document

import (
	"bytes"
	"encoding/json"
	"regexp"
)

// A Kind is a kind of file that recount writes. Its value is how an error speaks of one.
type Kind string

// The kinds.
const (
	Trace      Kind = "a trace"
	Baseline   Kind = "a baseline"
	Story      Kind = "a trace's story"
	TracePage  Kind = "a trace's page"
	Diagram    Kind = "a space-time diagram"
	Mermaid    Kind = "a Mermaid diagram"
	ITF        Kind = "an ITF trace"
	ShiViz     Kind = "a ShiViz log"
	LessonPage Kind = "a lesson's page"
	Plot       Kind = "a plot of costs"
	AuditPage  Kind = "an audit's page"
	LivePage   Kind = "an exported live page"
	Checker    Kind = "a live page's checker"
)

const (
	pageStart = `\A<!doctype html>\n<html lang="en">\n<head>\n(?s:.*)<noscript>This page needs JavaScript to play a run\.</noscript>\n`
	svgStart  = `\A<svg xmlns="http://www\.w3\.org/2000/svg" class="recount" [^>]*role="img"`
)

// signatures tell the files that recount wrote from any other of the same format,
// such as a user's own page. The first that matches counts.
var signatures = []struct {
	kind    Kind
	pattern string
}{
	{TracePage, pageStart + `<main class="alone">`},
	{LivePage, pageStart + `<main class="live">`},
	{Checker, `\A\x1f.\x08\x10(?s:.{6})recount checker\x00`}, // gzip, with that comment
	{LessonPage, pageStart},
	{AuditPage, `\A<!doctype html>\n(?s:.*)<meta name="generator" content="recount audit">`},
	{AuditPage, `\A<!doctype html>\n(?s:.*)<title>Porcupine</title>(?s:.*)<pre id="verdict" `},
	{Diagram, svgStart + ` aria-label=`},
	{Plot, svgStart + `>\n<title>`},
	{Mermaid, `\AsequenceDiagram\n(  participant \w+\n)+  Note over .*\(\d+( |<br/>)step`},
	{ITF, `\A\{\n "#meta": \{"format": "ITF", "source": .*, "conclusion": `},
	{ShiViz, `\A\(\?<host>.*\n\n\w+ \{"\w+":1\}\n(at first: |.*\(\d+ step)`},
	{Story, `\A.* \(\d+ steps?(, then a loop of \d+)?\)\n(  .*\n)+\z`},
	// A baseline's lines may come in any order, its header too.
	{Baseline, `(?im)(^|\r)[\pZ\t]*recount-baseline[\pZ\t]+version[\pZ\t]+\d`},
}

// kindOf returns the kind of a file's text, or nothing if recount did not write it.
func kindOf(text []byte) Kind {
	var h header
	_ = json.Unmarshal(text, &h) // what is not a document is left with no format
	switch h.Format {
	case "recount-trace":
		return Trace
	case "recount-baseline":
		return Baseline
	}
	text = bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
	for _, s := range signatures {
		if regexp.MustCompile(s.pattern).Match(text) {
			return s.kind
		}
	}
	return ""
}
