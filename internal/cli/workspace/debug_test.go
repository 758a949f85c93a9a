package workspace

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func TestDelveGetsTheLauncherWithItsFlagsAndData(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("the stand-in is a shell script, and the port is for Linux")
	}
	bin := t.TempDir()
	t.Setenv("PATH", bin)
	if _, err := FindDebugger(0); err == nil || !strings.Contains(err.Error(), "go install github.com/go-delve/delve/cmd/dlv@latest") {
		t.Errorf("without dlv: got %v, want how to install it", err)
	}
	if err := os.WriteFile(filepath.Join(bin, "dlv"), []byte("#!/bin/sh\necho \"$* in $FACET_DATA\"\nexit 3\n"), 0o755); err != nil {
		t.Fatal(err)
	}
	for port, want := range map[uint16]string{
		0:    "exec --allow-non-terminal-interactive /game -- --frames=1 in /data\n",
		2345: "exec --headless --only-same-user --listen=127.0.0.1:2345 /game -- --frames=1 in /data\n",
	} {
		d, err := FindDebugger(port)
		if err != nil {
			t.Fatal(err)
		}
		var out strings.Builder
		cmd := (&Run{program: program{command: []string{"/game"}}, Data: "/data"}).Command("--frames=1")
		cmd.Stdout = &out
		if err := d.wait(t.Context(), cmd); !errors.Is(err, ExitCode(3)) || out.String() != want {
			t.Errorf("got %q and %v, want %q and code 3", &out, err, want)
		}
	}
}
