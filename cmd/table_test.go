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
				if got[r.Name] = cell(r); row.want[r.Name] != "holds" {
					wantStatus = cmd.ExitViolated
				}
			}
			assert.Equal(t, row.want, got)
			assert.True(t, report.Exhausted)
			assert.Equal(t, wantStatus, status)
		})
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
