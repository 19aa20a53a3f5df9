package page_test

import (
	"fmt"
	"log"
	"strings"

	"github.com/recount/recount/traces"
	"github.com/recount/recount/traces/page"
)

func ExamplePage() {
	trace, err := traces.Load("../testdata/version-1.json")
	if err != nil {
		log.Fatal(err)
	}
	lesson := page.Page{
		Title:  "A lesson",
		Body:   "<h1>From the start</h1>" + trace.Player() + "<h1>How it ends</h1>" + trace.Player(),
		Style:  "h1 { margin: 1rem; }",
		Script: "recount.players[0].show(0);",
	}
	fmt.Println(strings.Count(lesson.HTML(), `<div class="player">`), "players")
	// Output: 2 players
}
