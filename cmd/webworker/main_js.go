package webworker

import (
	"context"
	"encoding/json"
	"errors"
	"runtime/debug"
	"strings"
	"syscall/js"

	"github.com/recount/recount/cmd/internal/live"
	"github.com/recount/recount/model"
)

// Main answers the page's calls, for the one of these models that the page names. It never returns.
func Main(models ...model.Model) {
	debug.SetMaxStack(64 << 20) // endless recursion should fail soon
	ctx := context.Background()
	session, err := begin(ctx, models)
	js.Global().Set("onmessage", js.FuncOf(func(_ js.Value, args []js.Value) any {
		call := args[0].Get("data")
		go func() { // a function that JavaScript calls must not wait
			answer, err := session.Call(ctx, call.Get("name").String(), strings.NewReader(call.Get("request").String()))
			reply(call.Get("id").Int(), answer, err)
		}()
		return nil
	}))
	reply(0, []byte("null"), err) // the message that started the program; after an error the page sends no other
	select {}
}

func begin(ctx context.Context, models []model.Model) (*live.Session, error) {
	var setup live.Setup
	if err := json.Unmarshal([]byte(js.Global().Get("recountSetup").String()), &setup); err != nil {
		return nil, err
	}
	return setup.Session(ctx, models)
}

func reply(id int, answer []byte, err error) {
	message := js.Global().Get("Object").New()
	message.Set("id", id)
	message.Set("answer", string(answer))
	if err != nil {
		message.Set("error", live.Explain(err))
		message.Set("stale", errors.Is(err, live.ErrStale))
	}
	js.Global().Call("postMessage", message)
}
