package page

import (
	"crypto/sha256"
	_ "embed" // for the script and the style sheets
	"encoding/base64"
	"html"
	"strings"
)

var (
	//go:embed picture.css
	pictureStyle string
	//go:embed player.css
	playerStyle string
	//go:embed cluster.css
	clusterStyle string

	//go:embed elements.js
	elementsScript string
	//go:embed geometry.js
	geometryScript string
	//go:embed flights.js
	flightsScript string
	//go:embed lines.js
	linesScript string
	//go:embed travel.js
	travelScript string
	//go:embed cluster.js
	clusterScript string
	//go:embed views.js
	viewsScript string
	//go:embed player.js
	playerScript string
)

// ownScript returns the player's scripts in one block, so that they see each other's names and a page's own script sees only "recount".
func ownScript() string {
	return `"use strict"; {` + elementsScript + geometryScript + flightsScript + linesScript + travelScript + clusterScript + viewsScript + playerScript + "}\n"
}

// PictureStyle returns the style sheet of the pictures, for one that stands alone. A Page has it already.
func PictureStyle() string { return unixLines(pictureStyle) }

// A Page is a document that can hold players.
type Page struct {
	// Title is text.
	Title string
	// Body is HTML, and is not escaped. The policy stops any script or style attribute in it.
	Body string
	// Style and Script follow the player's own. Either may be empty.
	Style, Script string
	// Live lets the script call the server that the page came from.
	Live bool
	// Wasm lets the script run WebAssembly, and start workers from text that it holds.
	Wasm bool
}

// HTML returns the whole document.
func (p Page) HTML() string {
	style, script := unixLines(pictureStyle+playerStyle+clusterStyle+p.Style), unixLines(ownScript()+p.Script)
	policy := "default-src 'none'; base-uri 'none'; form-action 'none'; img-src data:; style-src " + digest(style) + "; script-src " + digest(script)
	if p.Wasm {
		policy += " 'wasm-unsafe-eval'; worker-src blob:"
	}
	if p.Live {
		policy += "; connect-src 'self'"
	}
	return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="` + policy + `">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>` + html.EscapeString(p.Title) + `</title>
<style>` + style + `</style>
</head>
<body>
<noscript>This page needs JavaScript to play a run.</noscript>
` + p.Body + `
<script>` + script + `</script>
</body>
</html>
`
}

// unixLines undoes a checkout's CRLF. A browser does so too, before it compares a digest.
func unixLines(s string) string { return strings.ReplaceAll(s, "\r\n", "\n") }

func digest(s string) string {
	sum := sha256.Sum256([]byte(s))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}
