package cmd

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/recount/recount/model/suggest"
)

func unknownCommand(root *cobra.Command, typed string) error {
	var names []string
	for _, c := range root.Commands() {
		if c.IsAvailableCommand() {
			names = append(names, c.Name())
		}
	}
	if strings.EqualFold(typed, "version") {
		return fmt.Errorf(`unknown command %q; did you mean "--version"?`, typed)
	}
	i, err := suggest.Find("command", typed, names)
	if err == nil {
		err = fmt.Errorf("unknown command %q; did you mean %q?", typed, names[i])
	}
	return err
}

// explainFlag adds a suggestion to the error for an unknown flag, and shortens that for a bad value.
func explainFlag(c *cobra.Command, err error) error {
	if invalid, ok := errors.AsType[*pflag.InvalidValueError](err); ok {
		if invalid.GetFlag().Value.Type() == "bool" {
			return fmt.Errorf("%s takes no value, or else true or false", flagName(invalid.GetFlag()))
		}
		return fmt.Errorf("%s: %w", flagName(invalid.GetFlag()), invalid.Unwrap())
	}
	unknown, ok := errors.AsType[*pflag.NotExistError](err)
	if !ok {
		return err
	}
	name, typed := unknown.GetSpecifiedName(), "--"+unknown.GetSpecifiedName()
	if short := unknown.GetSpecifiedShortnames(); short != "" {
		name, typed = short, "-"+short
	}
	var names []string
	c.Flags().VisitAll(func(f *pflag.Flag) { names = append(names, "--"+f.Name) })
	i, err := suggest.Find("flag", "--"+name, names)
	if err == nil {
		err = fmt.Errorf("unknown flag %q; did you mean %q?", typed, names[i])
	}
	return err
}

func flagName(f *pflag.Flag) string {
	if f.Shorthand != "" {
		return "-" + f.Shorthand
	}
	return "--" + f.Name
}

// strictBuiltins makes cobra's own commands refuse what they do not know, instead of printing help.
func strictBuiltins(root *cobra.Command) {
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	for _, c := range root.Commands() {
		switch c.Name() {
		case "help":
			c.Args = func(_ *cobra.Command, args []string) error {
				if found, rest, _ := root.Find(args); found == root && len(rest) > 0 {
					return unknownCommand(root, rest[0])
				}
				return nil
			}
		case "completion":
			c.Args, c.RunE = cobra.ArbitraryArgs, helpOrUnknown
		}
	}
}

// helpOrUnknown runs a command that only holds others.
func helpOrUnknown(c *cobra.Command, args []string) error {
	if len(args) == 0 {
		return c.Help()
	}
	return unknownCommand(c, args[0])
}

// oneArgument takes the argument that the command's usage line names first.
func oneArgument(c *cobra.Command, args []string) error {
	name, optional := strings.CutPrefix(strings.TrimSuffix(strings.Fields(c.Use)[1], "]"), "[")
	switch {
	case len(args) == 0 && !optional:
		return fmt.Errorf("%s needs a %s; see `recount %s --help`", c.Name(), name, c.Name())
	case len(args) > 1:
		return fmt.Errorf("%s takes one %s, so %q is one too many; write a list with commas and no spaces", c.Name(), name, args[1])
	}
	return nil
}

// complete registers a function that offers the values of a flag.
func complete(c *cobra.Command, flag string, offer func(args []string) []string) {
	cobra.CheckErr(c.RegisterFlagCompletionFunc(flag, func(_ *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
		// In a list, only the part after the last comma is being typed.
		before := typed[:strings.LastIndexByte(typed, ',')+1]
		var words []string
		for _, word := range offer(args) {
			words = append(words, before+word)
		}
		return words, cobra.ShellCompDirectiveNoFileComp
	}))
}
