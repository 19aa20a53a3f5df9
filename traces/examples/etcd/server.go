//go:build unix

package main

import (
	"bytes"
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"runtime"
)

// withEtcd calls use with the URL of a new etcd that listens on loopback only,
// then stops it and removes its data. If etcd dies first, use's context ends.
func withEtcd(ctx context.Context, use func(ctx context.Context, url string) error) error {
	data, err := os.MkdirTemp("", "recount-etcd-data-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(data)
	clients, peers, err := freeURLs()
	if err != nil {
		return err
	}

	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	etcd := exec.CommandContext(ctx, "etcd", "--data-dir", data,
		"--listen-client-urls", clients, "--advertise-client-urls", clients,
		"--listen-peer-urls", peers, "--initial-advertise-peer-urls", peers,
		"--initial-cluster", "default="+peers, "--logger", "zap", "--log-level", "error")
	// None of the user's ETCD_ settings is passed on. etcd 3.4 needs this one to start on Arm.
	etcd.Env = []string{"ETCD_UNSUPPORTED_ARCH=" + runtime.GOARCH}
	var log bytes.Buffer
	etcd.Stderr = &log
	if err := etcd.Start(); err != nil {
		return fmt.Errorf("%w (Debian has etcd in the package etcd-server)", err)
	}
	exited := make(chan struct{})
	go func() {
		defer close(exited)
		_ = etcd.Wait() // ProcessState tells how it ended
		cancel(fmt.Errorf("etcd stopped early (%s)\n%s", etcd.ProcessState, &log))
	}()
	defer func() { cancel(nil); <-exited }()

	err = use(ctx, clients)
	if err != nil && ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return err
}

// freeURLs finds two loopback ports that nothing listens on.
func freeURLs() (clients, peers string, err error) {
	var urls [2]string
	for i := range urls {
		l, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			return "", "", err
		}
		defer l.Close()
		urls[i] = "http://" + l.Addr().String()
	}
	return urls[0], urls[1], nil
}
