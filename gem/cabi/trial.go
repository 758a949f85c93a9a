package cabi

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"runtime/debug"
	"strings"
	"time"

	"github.com/facet-engine/facet/gem"
	"github.com/facet-engine/facet/gem/internal/libfile"
)

const (
	trialFlag   = "--facet-try-library"
	trialBegan  = "facet: opening the library\n"
	trialPassed = "facet: the library returned\n"
)

// trialTimeout is how long a library may take to open.
var trialTimeout = 30 * time.Second

func init() {
	if len(os.Args) == 3 && os.Args[1] == trialFlag {
		fmt.Fprint(os.Stderr, trialBegan)
		_, _ = openLibrary(os.Args[2]) // the real attempt reports a refusal
		fmt.Fprint(os.Stderr, trialPassed)
		os.Exit(0)
	}
}

// try opens a library in a copy of this program, and reports if that died or
// hung. Where no copy can be started, the library goes untried.
func try(path string) error {
	program := self()
	if program == "" {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), trialTimeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, program, trialFlag, path)
	var output bytes.Buffer
	cmd.Stderr, cmd.WaitDelay = &output, time.Second
	_ = cmd.Run() // the output says how far it got
	_, said, began := strings.Cut(output.String(), trialBegan)
	switch {
	case !began || strings.Contains(said, trialPassed):
		return nil
	case ctx.Err() != nil:
		return fmt.Errorf("%w: its start-up code had not finished after %v; move that work from its constructors to InitializeDynamicModule or a component", gem.ErrDamaged, trialTimeout)
	default:
		return fmt.Errorf("%w: it ends the program as it is opened (%s); correct its constructors, and build it without sanitizers", gem.ErrDamaged, lastWords(said, cmd.ProcessState))
	}
}

// lastWords returns what a program said before Go's dump of its goroutines.
func lastWords(output string, state *os.ProcessState) string {
	output, _, _ = strings.Cut(output, "\nPC=")
	if words := strings.Join(strings.Fields(output), " "); words != "" {
		return fmt.Sprintf("%.300s", words)
	}
	return state.String()
}

// self returns this program's file, or "" if Go is only a part of the program.
func self() string {
	info, ok := debug.ReadBuildInfo()
	if !ok || strings.HasPrefix(libfile.Setting(info, "-buildmode"), "c-") {
		return ""
	}
	if runtime.GOOS == "linux" {
		return "/proc/self/exe" // still right once the file has been rebuilt
	}
	path, _ := os.Executable()
	return path
}
