package client

import (
	"os"
	"os/exec"
	"slices"
	"testing"
)

// A process can open one window, on its main goroutine. So each test runs this
// executable again, as one of these programs.
var programs = map[string]func(){"game": playGame, "crowd": drawCrowds}

const programVariable = "WINDOW_TEST_PROGRAM"

func TestMain(m *testing.M) {
	if program := programs[os.Getenv(programVariable)]; program != nil {
		program()
		return
	}
	m.Run()
}

func command(t testing.TB, env []string, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), os.Args[0], args...)
	cmd.Env = slices.Concat(env, []string{programVariable + "=" + program})
	return cmd
}
