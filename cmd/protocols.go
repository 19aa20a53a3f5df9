package cmd

import (
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/recount/recount/model"
	"github.com/recount/recount/model/catalogue"
	"github.com/recount/recount/model/suggest"
)

func (a *App) models() []model.Model { return slices.Concat(a.Models, catalogue.All()) }

const protocolHelp = `PROTOCOL is a name from "recount list", or the path of a Go package, such as
./myproto, that exports a Protocol or a System. The Go tool builds it.`

// resolve returns the model that a PROTOCOL argument stands for. For the path of
// a package it returns an inPackage, unless this program was built around that package.
func (a *App) resolve(argument string) (model.Model, error) {
	m, err := a.named(argument)
	if err == nil {
		return m, nil
	}
	if !isPackage(argument) {
		return nil, err
	}
	if a.pkg != nil {
		return a.pkg, nil
	}
	return nil, inPackage(argument)
}

// isPackage reports whether an argument that names no protocol is to be taken for the path of a package.
func isPackage(argument string) bool {
	info, err := os.Stat(argument)
	return err == nil && info.IsDir() || looksLikePath(argument)
}

func looksLikePath(s string) bool { return strings.HasPrefix(s, ".") || strings.ContainsAny(s, `/\`) }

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

func (a *App) completeProtocol(_ *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
	if looksLikePath(typed) {
		return nil, cobra.ShellCompDirectiveFilterDirs
	}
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
