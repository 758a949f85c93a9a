package build

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// A Toolchain runs the go command for one project.
type Toolchain struct {
	Dir      string
	Platform Platform
	// Env is added to the environment of each command.
	Env []string
}

// A GoError is a go command that failed.
type GoError struct {
	Output string // what it printed to standard error
	Err    error
}

func (e *GoError) Error() string { return strings.TrimSpace(e.Output) }
func (e *GoError) Unwrap() error { return e.Err }

// Go runs the go command and returns its standard output.
func (t Toolchain) Go(ctx context.Context, args ...string) ([]byte, error) {
	cmd := exec.CommandContext(ctx, "go", args...)
	cmd.Dir = t.Dir
	// A go.work in a folder above the project would leave it out of the build.
	cmd.Env = slices.Concat(cmd.Environ(), []string{"GOWORK=off"}, t.Platform.env(), t.Env)
	// Interrupted, go stops its compilers and removes its temporary files.
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	cmd.WaitDelay = 2 * time.Second
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	switch {
	case err == nil:
		return out, nil
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case errors.Is(err, exec.ErrNotFound):
		return nil, fmt.Errorf("this project has Go code, and %w; install Go from https://go.dev/dl", err)
	case stderr.Len() == 0:
		return nil, fmt.Errorf("go %s: %w", args[0], err)
	default:
		return nil, &GoError{Output: stderr.String(), Err: err}
	}
}

// goEnv is what the go command says of itself.
type goEnv struct {
	OS       string `json:"GOOS"`
	Arch     string `json:"GOARCH"`
	HostOS   string `json:"GOHOSTOS"`
	HostArch string `json:"GOHOSTARCH"`
	Exe      string `json:"GOEXE"`
	Cgo      string `json:"CGO_ENABLED"`
	CC       string `json:"CC"`
	CXX      string `json:"CXX"`
}

func (t Toolchain) env(ctx context.Context) (env goEnv, err error) {
	out, err := t.Go(ctx, "env", "-json", "GOOS", "GOARCH", "GOHOSTOS", "GOHOSTARCH", "GOEXE", "CGO_ENABLED", "CC", "CXX")
	if err != nil {
		return env, err
	}
	return env, json.Unmarshal(out, &env)
}

// pluginObstacle says why Go plugins cannot be built, or returns "".
func (e goEnv) pluginObstacle() string {
	compiler, _, _ := strings.Cut(e.CC, " ")
	_, err := exec.LookPath(compiler)
	switch {
	case !slices.Contains([]string{"linux", "darwin", "freebsd"}, e.OS):
		return "Go has no plugins on " + e.OS
	case err != nil:
		return fmt.Sprintf("Go plugins need a C compiler, and %s was not found", compiler)
	case e.Cgo != "1":
		return "Go plugins need cgo, which is switched off"
	default:
		return ""
	}
}
