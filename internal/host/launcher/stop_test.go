//go:build unix

package launcher

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/internal/host/plan"
	"github.com/facet-engine/facet/internal/host/shutdown"
	"github.com/facet-engine/facet/tick"
)

// This variable makes the test's executable a game, or the command that starts one.
const roleVariable = "LAUNCHER_TEST_ROLE"

func TestMain(m *testing.M) {
	switch os.Getenv(roleVariable) {
	case "game":
		os.Exit(Main(programOf(scoreWith(func(entity.Context, tick.Time) {
			// A client that hangs up must not be taken for a closed output.
			if r, w, err := os.Pipe(); err == nil {
				r.Close()
				fmt.Fprintln(w)
				w.Close()
			}
			fmt.Println("frame")
		})), os.Args[1:], nil))
	case "command":
		game := exec.Command(os.Args[0], os.Args[1:]...)
		game.Env, game.Stdout = append(os.Environ(), roleVariable+"=game", shutdown.ParentEnv()), os.Stdout
		_ = game.Run() // it is killed meanwhile
	default:
		m.Run()
	}
}

func TestEachWayOfStoppingSaves(t *testing.T) {
	for name, c := range map[string]struct {
		role   string
		signal syscall.Signal // none closes the output
	}{
		"Ctrl-C": {"game", syscall.SIGINT}, "SIGTERM": {"game", syscall.SIGTERM}, "SIGQUIT": {"game", syscall.SIGQUIT},
		"a closed terminal": {"game", syscall.SIGHUP}, "a closed pipe": {"game", 0}, "a killed command": {"command", syscall.SIGKILL},
	} {
		t.Run(name, func(t *testing.T) {
			if c.signal == syscall.SIGHUP && len(shutdown.Signals()) < 4 {
				t.Skip("the tests run under nohup")
			}
			t.Parallel()
			file := filepath.Join(t.TempDir(), "saved")
			output, input, err := os.Pipe()
			must(t, err)
			defer output.Close()
			cmd := exec.CommandContext(t.Context(), os.Args[0], "--rate=500", "--save", file)
			cmd.Env, cmd.Stdout = append(os.Environ(), roleVariable+"="+c.role, plan.DataVariable+"="+dataFolder(t)), input
			must(t, cmd.Start())
			must(t, input.Close())
			lines := bufio.NewReader(output)
			for range 20 {
				_, err = lines.ReadString('\n')
				must(t, err)
			}
			if c.signal == 0 {
				must(t, output.Close())
			} else {
				must(t, cmd.Process.Signal(c.signal))
				_, err = io.Copy(io.Discard, lines) // until the game has gone
				must(t, err)
			}
			if err := cmd.Wait(); err != nil && c.role == "game" {
				t.Error(err)
			}
			if got := scoresIn(t, file); got == "[]" || got == "[0]" {
				t.Errorf("the score is %s", got)
			}
		})
	}
}
