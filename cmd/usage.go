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
	i, err := suggest.Find("command", typed, names)
	if err == nil {
		err = fmt.Errorf("unknown command %q; did you mean %q?", typed, names[i])
	}
	return err
}

// explainFlag adds a suggestion to the error for an unknown flag, and shortens that for a bad value.
func explainFlag(c *cobra.Command, err error) error {
	if invalid, ok := errors.AsType[*pflag.InvalidValueError](err); ok {
		return fmt.Errorf("%s: %w", flagName(invalid.GetFlag()), invalid.Unwrap())
	}
	unknown, ok := errors.AsType[*pflag.NotExistError](err)
	if !ok || unknown.GetSpecifiedShortnames() != "" {
		return err
	}
	var names []string
	c.Flags().VisitAll(func(f *pflag.Flag) { names = append(names, "--"+f.Name) })
	i, err := suggest.Find("flag", "--"+unknown.GetSpecifiedName(), names)
	if err == nil {
		err = fmt.Errorf("unknown flag %q; did you mean %q?", "--"+unknown.GetSpecifiedName(), names[i])
	}
	return err
}

func flagName(f *pflag.Flag) string {
	if f.Shorthand != "" {
		return "-" + f.Shorthand
	}
	return "--" + f.Name
}

// oneArgument requires the argument that the command's usage line names first.
func oneArgument(c *cobra.Command, args []string) error {
	name := strings.Fields(c.Use)[1]
	switch {
	case len(args) == 0:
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
