package cmd

import (
	"slices"

	"github.com/spf13/cobra"

	"github.com/recount/recount/model"
	"github.com/recount/recount/model/catalogue"
	"github.com/recount/recount/model/suggest"
)

func (a *App) models() []model.Model { return slices.Concat(a.Models, catalogue.All()) }

// named returns the model that has a name.
func (a *App) named(name string) (model.Model, error) {
	models := a.models()
	names := make([]string, len(models))
	for i, m := range models {
		names[i] = m.Describe().Name
	}
	i, err := suggest.Find("protocol", name, names)
	if err != nil {
		return nil, err
	}
	return models[i], nil
}

func (a *App) completeProtocol(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
	var offers []string
	for _, m := range a.models() {
		if len(args) == 0 {
			offers = append(offers, cobra.CompletionWithDesc(m.Describe().Name, m.Describe().Doc))
		}
	}
	return offers, cobra.ShellCompDirectiveNoFileComp
}

// offerOf completes a flag from the model that the command line names.
func (a *App) offerOf(offer func(model.Info) []string) func(args []string) []string {
	return func(args []string) []string {
		if len(args) > 0 {
			if m, err := a.named(args[0]); err == nil {
				return offer(m.Describe())
			}
		}
		return nil
	}
}

func (a *App) completeRules(c *cobra.Command) {
	for flag, off := range map[string]bool{"with": true, "without": false} {
		complete(c, flag, a.offerOf(func(m model.Info) (offers []string) {
			for _, r := range m.Rules {
				if r.Off == off {
					offers = append(offers, cobra.CompletionWithDesc(r.Name, r.Doc))
				}
			}
			return offers
		}))
	}
}
