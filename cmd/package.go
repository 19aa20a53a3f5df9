package cmd

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime/debug"

	"github.com/recount/recount/cmd/internal/build"
	"github.com/recount/recount/model"
)

// inPackage is the error by which a command asks to be run again, in a program built around the package at this path.
type inPackage string

func (p inPackage) Error() string { return "the protocol is in package " + string(p) }

// statusOffset is added to the exit status of a program built around a package,
// so that the package's own call of os.Exit(0) cannot pass for "holds".
const statusOffset = 70

// MainOfPackage is the main function of the program that recount builds around
// a package. Use [Main] for a command of your own.
func MainOfPackage(m model.Model) {
	debug.SetMaxStack(64 << 20) // endless recursion should fail soon
	app := &App{Stdout: os.Stdout, Stderr: os.Stderr, pkg: m}
	os.Stdout = os.Stderr // what a handler prints must not end up in the results
	ctx, interrupt := context.WithCancel(interruptible())
	go func() {
		// The parent closes this pipe to interrupt, or by dying.
		_, _ = io.Copy(io.Discard, os.Stdin)
		interrupt()
	}()
	os.Exit(statusOffset + app.Run(ctx, os.Args[1:]))
}

func (a *App) runInPackage(ctx context.Context, path string, args []string) error {
	program, remove, err := build.Command(ctx, path)
	if err != nil {
		return err
	}
	defer remove()
	child := exec.CommandContext(ctx, program, args...)
	child.Stdout, child.Stderr = a.Stdout, a.Stderr
	pipe, err := child.StdinPipe()
	if err != nil {
		return err
	}
	child.Cancel = pipe.Close
	err = child.Run()
	if _, exited := errors.AsType[*exec.ExitError](err); !exited && child.ProcessState == nil {
		return err
	}
	if a.status = child.ProcessState.ExitCode() - statusOffset; a.status < ExitHolds || a.status > ExitUndecided {
		return fmt.Errorf("the program built from %s ended before the check did (%v)", path, child.ProcessState)
	}
	return nil
}
