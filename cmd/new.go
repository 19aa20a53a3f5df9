package cmd

import (
	"path/filepath"
	"strings"

	"github.com/kballard/go-shellquote"
	"github.com/spf13/cobra"

	"github.com/recount/recount/cmd/internal/scaffold"
)

func (a *App) newCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "new DIR",
		Short: "Write a small working protocol, with its test, to start from",
		Long: `New writes a Go module that holds an election protocol and its test. Its go.mod
points at the clone of recount that the command is run in, or was built from.`,
		Example: "  recount new myproto\n  recount check ./myproto",
		Args:    oneArgument,
		RunE: func(_ *cobra.Command, args []string) error {
			dir, err := parsePath(args[0])
			if err != nil {
				return err
			}
			paths, err := scaffold.Write(dir)
			if err != nil {
				return err
			}
			if dir = filepath.ToSlash(filepath.Clean(dir)); !filepath.IsAbs(dir) && !strings.HasPrefix(dir, ".") {
				dir = "./" + dir
			}
			return a.print(printableLines("wrote " + strings.Join(paths, "\nwrote ") + "\n\nNext:\n  " +
				shellquote.Join("recount", "check", dir) + "\n  " + shellquote.Join("go", "test", "-C", dir)))
		},
	}
}
