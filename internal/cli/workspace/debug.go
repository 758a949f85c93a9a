package workspace

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"runtime"
	"slices"
	"strconv"
	"syscall"

	"github.com/facet-engine/facet/internal/cli/build"
	"github.com/facet-engine/facet/internal/host/shutdown"
)

// A Debugger runs a launcher under Delve.
type Debugger struct {
	path string
	port uint16
}

// FindDebugger finds dlv. With port 0 it will prompt on the terminal and listen
// nowhere. With another it will wait there for a client, such as a code editor.
func FindDebugger(port uint16) (*Debugger, error) {
	if port != 0 && runtime.GOOS != "linux" {
		return nil, errors.New("only on Linux can Delve keep other users from its port; leave out --debug-port, and debug in the terminal")
	}
	path, err := exec.LookPath("dlv")
	if err != nil {
		return nil, fmt.Errorf("--debug needs Delve: %w; run go install github.com/go-delve/delve/cmd/dlv@latest, and put Go's bin folder on PATH", err)
	}
	return &Debugger{path, port}, nil
}

// wait is [Wait] for a launcher's command, which it runs under Delve.
func (d *Debugger) wait(ctx context.Context, launcher *exec.Cmd) error {
	mode := []string{"--allow-non-terminal-interactive"}
	if d.port != 0 {
		mode = []string{"--headless", "--only-same-user", "--listen=127.0.0.1:" + strconv.Itoa(int(d.port))}
	}
	cmd := exec.Command(d.path, slices.Concat([]string{"exec"}, mode, []string{launcher.Path, "--"}, launcher.Args[1:])...)
	cmd.Env, cmd.SysProcAttr = launcher.Env, build.EndsWithParent(syscall.SIGTERM)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = launcher.Stdin, launcher.Stdout, launcher.Stderr
	if d.port != 0 {
		return Wait(ctx, cmd)
	}
	// At Delve's prompt Ctrl-C only pauses the game, and the terminal has told Delve already.
	interrupts := make(chan os.Signal, 1)
	signal.Notify(interrupts, os.Interrupt)
	defer signal.Stop(interrupts)
	others := slices.DeleteFunc(shutdown.Signals(), func(s os.Signal) bool { return s == os.Interrupt })
	return waitPassing(context.WithoutCancel(ctx), cmd, others)
}
