package rules_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/recount/recount/model/rules"
)

func TestLedger(t *testing.T) {
	const strong, weak rules.Action = 0, 5
	type actions = []rules.Action
	// A visit is a state of the loop: what is enabled there, and what the step taken serves.
	type visit struct{ enabled, served actions }
	for name, test := range map[string]struct {
		loop []visit
		owed actions
	}{
		"strong, enabled once":       {[]visit{{enabled: actions{strong}}, {}}, actions{strong}},
		"weak, enabled once":         {[]visit{{enabled: actions{weak}}, {}}, nil},
		"weak, twice in one state":   {[]visit{{enabled: actions{weak, weak}}, {}}, nil},
		"weak, always enabled":       {[]visit{{enabled: actions{weak}}, {enabled: actions{strong, weak}}}, actions{weak, strong}},
		"served without being taken": {[]visit{{enabled: actions{strong}}, {served: actions{strong}}}, nil},
	} {
		ledger := rules.NewLedger(&rules.Program{Weak: func(a rules.Action) bool { return a == weak }})
		for _, v := range test.loop {
			ledger.Visit()
			ledger.Record(&rules.Outcome{Enables: v.enabled, Serves: v.enabled}, false)
			ledger.Record(&rules.Outcome{Serves: v.served}, true)
		}
		assert.Equal(t, test.owed, append(actions(nil), ledger.Owed()...), name)
	}
}
