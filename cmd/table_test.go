package cmd_test

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/recount/recount/cmd"
	"github.com/recount/recount/explore"
)

// A row is the arguments of a command and, by column, what it should find.
type row struct {
	arguments string
	want      map[string]string
}

func readTable(t *testing.T, path string) []row {
	t.Helper()
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	reader := csv.NewReader(bytes.NewReader(data))
	reader.Comma = '\t'
	records, err := reader.ReadAll()
	require.NoError(t, err)
	require.Greater(t, len(records), 1)
	var rows []row
	for _, record := range records[1:] {
		r := row{record[0], map[string]string{}}
		for i, name := range records[0][1:] {
			r.want[name] = record[i+1]
		}
		rows = append(rows, r)
	}
	return rows
}

func run(t *testing.T, line string) (status int, stdout, stderr string) {
	t.Helper()
	var out, errs strings.Builder
	app := cmd.App{Stdin: strings.NewReader(""), Stdout: &out, Stderr: &errs}
	status = app.Run(t.Context(), strings.Fields(line))
	return status, out.String(), errs.String()
}

func runJSON[T any](t *testing.T, line string) (status int, result T) {
	t.Helper()
	status, stdout, stderr := run(t, line+" --json")
	require.NoError(t, json.Unmarshal([]byte(stdout), &result), stderr)
	return status, result
}

// cell words a result as the table does.
func cell(r explore.Result) string {
	switch {
	case r.Verdict != explore.Violated:
		return string(r.Verdict)
	case r.Trace.Loop != nil:
		return "cycle"
	}
	return strconv.Itoa(len(r.Trace.Steps))
}

func TestExpectedTable(t *testing.T) {
	for _, row := range readTable(t, "testdata/expected.tsv") {
		t.Run(row.arguments, func(t *testing.T) {
			t.Parallel()
			if testing.Short() && len(row.want["states"]) > 5 {
				t.Skip("large")
			}
			status, report := runJSON[explore.Report](t, "check --engine explicit "+row.arguments)
			got, wantStatus := map[string]string{"states": strconv.FormatInt(report.States, 10)}, cmd.ExitHolds
			for _, r := range report.Properties {
				got[r.Name] = cell(r)
				if row.want[r.Name] != "holds" {
					wantStatus = cmd.ExitViolated
				}
			}
			assert.Equal(t, row.want, got)
			assert.True(t, report.Exhausted)
			assert.Equal(t, wantStatus, status)
		})
	}
}

func TestTheProverOnTheExpectedTable(t *testing.T) {
	t.Parallel()
	holds, proved := 0, 0
	for _, row := range readTable(t, "testdata/expected.tsv") {
		if testing.Short() && len(row.want["states"]) > 4 {
			continue
		}
		_, report := runJSON[explore.Report](t, "check --engine symbolic "+row.arguments)
		for _, r := range report.Properties {
			if row.want[r.Name] != "holds" {
				assert.Equal(t, explore.Incomplete, r.Verdict, "%s: %s", row.arguments, r.Name)
				continue
			}
			holds++
			if r.Verdict == explore.Holds {
				proved++
			} else {
				t.Log("not proved:", row.arguments, r.Name)
			}
		}
	}
	t.Logf("proved %d of %d", proved, holds)
	assert.Equal(t, holds, proved)
}

func TestClassroomSizes(t *testing.T) {
	if testing.Short() {
		t.Skip("large")
	}
	for _, arguments := range []string{"bully -n 7", "ring --ring 3,5,6,0,1,4", "bully -n 5 --crashes any"} {
		status, report := runJSON[explore.Report](t, "check "+arguments)
		assert.Equal(t, cmd.ExitHolds, status, arguments)
		assert.Equal(t, explore.ByProof, report.Properties[0].Method, arguments)
		assert.False(t, report.Exhausted, arguments)
	}
	for _, arguments := range []string{
		"bully -n 7 --without victory-timer", "bully -n 7 --down 6 --crashes 0 --recoveries 1", "ring -n 6 --without visited-list",
	} {
		status, report := runJSON[explore.Report](t, "check --property eventual-single-leader "+arguments)
		require.Equal(t, cmd.ExitViolated, status, arguments)
		trace := report.Properties[0].Trace
		assert.False(t, trace.Shortest, arguments)
		assert.Less(t, len(trace.Steps), 60, arguments)
	}
}

func TestWorkersDoNotChangeTheReport(t *testing.T) {
	for _, arguments := range []string{
		"bully -n 3 --crashes 0 --early-timeouts 1",
		"bully -n 3 --crashes 0 --cuts 1 --reorder",
		"bully -n 4 --recoveries 1 --property agreement",
		"ring -n 3 --without visited-list",
		"ring -n 3 --crashes 2 --without visited-list --property termination",
		"ring -n 3 --crashes 0 --partitions 1",
		"chang-roberts -n 4 --recoveries 1",
	} {
		t.Run(arguments, func(t *testing.T) {
			t.Parallel()
			status, want, _ := run(t, "check --engine explicit --json --workers 1 "+arguments)
			require.Equal(t, cmd.ExitViolated, status)
			for _, workers := range []string{"2", "8"} {
				_, got, _ := run(t, "check --engine explicit --json --workers "+workers+" "+arguments)
				assert.Equal(t, want, got, "with %s workers", workers)
			}
		})
	}
}
