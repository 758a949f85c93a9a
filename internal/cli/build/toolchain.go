package build

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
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

// Go runs the go command and returns its standard output, even if it fails.
func (t Toolchain) Go(ctx context.Context, args ...string) ([]byte, error) {
	cmd := exec.CommandContext(ctx, "go", args...)
	// The go command of a killed build must not run on, and replace what the next has made.
	cmd.Dir, cmd.SysProcAttr = t.Dir, EndsWithParent(syscall.SIGINT)
	// A workspace that uses the project has been joined, and any other would leave it out.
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
		return nil, fmt.Errorf("this needs Go, to build the project's Gems or those of the engine that it enables, but %w; install Go from https://go.dev/dl", err)
	case stderr.Len() == 0:
		return out, fmt.Errorf("go %s: %w", args[0], err)
	default:
		return out, &GoError{Output: stderr.String(), Err: err}
	}
}

// goEnv is what the go command says of itself.
type goEnv struct {
	OS        string  `json:"GOOS"`
	Arch      string  `json:"GOARCH"`
	HostOS    string  `json:"GOHOSTOS"`
	HostArch  string  `json:"GOHOSTARCH"`
	Exe       string  `json:"GOEXE"`
	Cgo       string  `json:"CGO_ENABLED"`
	CC        string  `json:"CC"`
	CXX       string  `json:"CXX"`
	Flags     goFlags `json:"GOFLAGS"`
	Version   string  `json:"GOVERSION"`
	Root      string  `json:"GOROOT"`
	Toolchain string  `json:"GOTOOLCHAIN"`
}

// load returns the project's module as go build sees it, with its workspace
// joined, and the go command's settings. The module is nil if there is none.
func (t Toolchain) load(ctx context.Context) (m *GoModule, env goEnv, err error) {
	if m, err = FindGoModule(t.Dir); err != nil {
		return nil, env, err
	}
	if m != nil {
		if err := m.joinWorkspace(); err != nil {
			return nil, env, err
		}
		t.Env = append(slices.Clip(t.Env), "GOWORK="+cmp.Or(m.workFile, "off")) // it may choose another Go
	}
	out, err := t.Go(ctx, "env", "-json", "GOOS", "GOARCH", "GOHOSTOS", "GOHOSTARCH", "GOEXE", "CGO_ENABLED", "CC", "CXX", "GOFLAGS", "GOVERSION", "GOROOT", "GOTOOLCHAIN")
	if err == nil {
		err = json.Unmarshal(out, &env)
	}
	if file := env.Flags.get("modfile"); err == nil && m != nil && file != "" {
		file = absolute(t.Dir, file)
		m, err = readGoModule(os.DirFS(filepath.Dir(file)), m.Dir, filepath.Base(file))
	}
	return m, env, err
}

func (e goEnv) compiler() string {
	name, _, _ := strings.Cut(e.CC, " ")
	return name
}

func (e goEnv) hasCgo() bool {
	_, err := exec.LookPath(e.compiler())
	return err == nil && e.Cgo == "1"
}

// pluginObstacle says why Go plugins cannot be built, or returns "".
func (e goEnv) pluginObstacle() string {
	_, err := exec.LookPath(e.compiler())
	switch {
	case !slices.Contains([]string{"linux", "darwin", "freebsd"}, e.OS):
		return "Go has no plugins on " + e.OS
	case err != nil:
		return fmt.Sprintf("Go plugins need a C compiler, and %s was not found", e.compiler())
	case e.Cgo != "1":
		return "Go plugins need cgo, which is switched off"
	default:
		return ""
	}
}
