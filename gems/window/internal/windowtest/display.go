package windowtest

import (
	"bufio"
	"os"
	"os/exec"
	"strings"
	"testing"
)

// Need skips the test unless the programs are installed, or in CI fails it.
func Need(t testing.TB, programs ...string) {
	t.Helper()
	for _, name := range programs {
		if _, err := exec.LookPath(name); err != nil && os.Getenv("CI") != "" {
			t.Fatal(err)
		} else if err != nil {
			t.Skipf("install %s to run this", name)
		}
	}
}

// Display starts an X server for the test, and returns the environment of a
// process that uses it. There is no sound device in it.
func Display(t testing.TB) (env []string) {
	t.Helper()
	Need(t, "Xvfb")
	server := exec.Command("Xvfb", "-displayfd", "1", "-screen", "0", "1280x800x24", "-nolisten", "tcp", "-noreset")
	out, err := server.StdoutPipe()
	if err == nil {
		err = server.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = server.Process.Signal(os.Interrupt) // fails only if it has exited
		_ = server.Wait()
	})
	number, err := bufio.NewReader(out).ReadString('\n')
	if err != nil {
		t.Fatal("Xvfb did not start: ", err)
	}
	return append(os.Environ(), "DISPLAY=:"+strings.TrimSpace(number), "PULSE_SERVER=unix:"+os.DevNull, "ALSA_CONFIG_PATH="+os.DevNull)
}
