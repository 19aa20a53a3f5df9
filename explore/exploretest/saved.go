package exploretest

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/kballard/go-shellquote"

	"github.com/recount/recount/explore"
	"github.com/recount/recount/model"
	"github.com/recount/recount/traces"
	"github.com/recount/recount/traces/document"
)

const root = "testdata"

// Regressions replays every trace of the model that is saved under testdata, by
// Holds or by `recount check --out testdata`. It fails the test if one still violates its property.
func Regressions(t testing.TB, m model.Model) {
	t.Helper()
	rerun(t, m, root)
}

var unsafeInPath = regexp.MustCompile(`[^\pL\pN_-]`)

// folder returns where Holds keeps a test's traces.
func folder(t testing.TB) string {
	return filepath.Join(root, "recount", fmt.Sprintf("%.60s", unsafeInPath.ReplaceAllString(t.Name(), "_")))
}

// rerun replays the model's traces under dir, and reports whether it failed the test.
func rerun(t testing.TB, m model.Model, dir string) (failed bool) {
	t.Helper()
	ctx, cancel := beforeDeadline(t)
	defer cancel()
	fail := func(format string, args ...any) {
		t.Helper()
		failed = true
		t.Errorf(format, args...)
	}
	var paths []string
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && strings.EqualFold(filepath.Ext(path), ".json") {
			paths = append(paths, path)
		}
		return err
	})
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		fail("%s", explain(err))
	}
	for _, path := range paths {
		trace, err := traces.Load(path)
		if errors.Is(err, document.ErrForeign) {
			continue
		} else if err != nil {
			fail("%s", explain(err))
			continue
		}
		if name := m.Describe().Name; trace.Protocol != name {
			t.Logf("%s is not replayed: it is a trace of %q, not %q", path, trace.Protocol, name)
			continue
		}
		switch replayed, err := explore.Replay(ctx, m, trace, nil, nil); {
		case err != nil:
			fail("%s: %s", path, explain(err))
		case replayed.Fate == explore.StillViolates:
			fail("%s\n%s%sIf its scenario no longer matters, delete the file.", path, replayed.Text(traces.Style{}), howToReplay(path))
		default:
			t.Logf("%s: %s", path, replayed.Summary)
		}
	}
	return failed
}

func howToReplay(path string) string {
	return "To replay it, in this package's folder: " + shellquote.Join("recount", "replay", filepath.ToSlash(path), "--protocol", ".") + "\n"
}

// save stores the report's counterexamples, and says where. Each is named after
// its content, so that none replaces the trace of an earlier bug.
func save(t testing.TB, report *explore.Report) string {
	var notes []string
	for _, r := range report.Properties {
		if r.Verdict != explore.Violated || r.Trace == nil {
			continue
		}
		sum := sha256.Sum256([]byte(r.Trace.Text(traces.Style{})))
		path := filepath.Join(folder(t), fmt.Sprintf("%s-%x.json", r.Name, sum[:4]))
		if err := r.Trace.Save(path); err != nil {
			notes = append(notes, fmt.Sprintf("The trace of %s could not be saved: %v\n", r.Name, err))
		} else {
			notes = append(notes, fmt.Sprintf("The trace of %s is saved as a regression test. %s", r.Name, howToReplay(path)))
		}
	}
	return "\n" + strings.Join(notes, "")
}
