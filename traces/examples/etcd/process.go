//go:build unix

package main

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"syscall"

	clientv3 "go.etcd.io/etcd/client/v3"
	"go.etcd.io/etcd/client/v3/concurrency"
	"go.uber.org/zap"

	"github.com/recount/recount/traces/history/record"
)

// contenderEnv, when it holds settings as JSON, makes this program a contender.
const contenderEnv = "RECOUNT_ETCD_CONTENDER"

type settings struct {
	Name, URL, History string
	LeaseSeconds       int
	Fenced             bool
}

// A process is a contender in a child process, so that a signal can pause all
// of it, keep-alives included. It reads an operation a line, and answers each.
type process struct {
	cmd     *exec.Cmd
	ops     io.Writer
	answers *bufio.Scanner
}

func start(ctx context.Context, s settings) (*process, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	encoded, err := json.Marshal(s)
	if err != nil {
		return nil, err
	}
	cmd := exec.CommandContext(ctx, self)
	cmd.Env, cmd.Stderr = append(os.Environ(), contenderEnv+"="+string(encoded)), os.Stderr
	ops, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	answers, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	return &process{cmd, ops, bufio.NewScanner(answers)}, cmd.Start()
}

// do waits for one step of the script, and says how it went.
func (p *process) do(op string) (string, error) {
	switch op {
	case "pause":
		return "is paused", p.cmd.Process.Signal(syscall.SIGSTOP)
	case "wake":
		return "wakes", p.cmd.Process.Signal(syscall.SIGCONT)
	}
	if _, err := fmt.Fprintln(p.ops, op); err != nil || !p.answers.Scan() {
		return "", errors.New("the contender exited")
	}
	return p.answers.Text(), nil
}

// stop ends the process, paused or not.
func (p *process) stop() {
	_ = p.cmd.Process.Kill()
	_ = p.cmd.Wait()
}

// contend is the child's side of a process.
func contend(ctx context.Context, encoded string) error {
	var s settings
	if err := json.Unmarshal([]byte(encoded), &s); err != nil {
		return err
	}
	file, err := os.OpenFile(s.History, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	defer file.Close()
	client, err := clientv3.New(clientv3.Config{Endpoints: []string{s.URL}, Logger: zap.NewNop()})
	if err != nil {
		return err
	}
	defer client.Close()
	// This waits for etcd to come up, takes a lease, and renews it in the background.
	session, err := concurrency.NewSession(client, concurrency.WithTTL(s.LeaseSeconds))
	if err != nil {
		return err
	}
	c := contender{s.Name, s.Fenced, client, concurrency.NewElection(session, "/election"), record.New(file)}

	ops := bufio.NewScanner(os.Stdin)
	for ops.Scan() {
		answer, err := c.do(ctx, ops.Text())
		if err := errors.Join(err, c.recorder.Err()); err != nil {
			return err
		}
		fmt.Println(answer)
	}
	return ops.Err()
}
