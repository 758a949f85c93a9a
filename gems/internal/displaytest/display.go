// Package displaytest gives a test an X server, for a game's window.
package displaytest

import (
	"bufio"
	"encoding/binary"
	"image"
	"os"
	"os/exec"
	"path/filepath"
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

// A Display is an X server that lasts as long as its test.
type Display struct {
	// Env is the environment of a process that uses it. There is no sound device in it.
	Env []string

	t   testing.TB
	dir string
}

// New starts a display.
func New(t testing.TB) *Display {
	t.Helper()
	Need(t, "Xvfb")
	dir := t.TempDir()
	server := exec.Command("Xvfb", "-displayfd", "1", "-screen", "0", "1280x800x24", "-nolisten", "tcp", "-noreset", "-fbdir", dir)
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
	env := append(os.Environ(), "DISPLAY=:"+strings.TrimSpace(number), "PULSE_SERVER=unix:"+os.DevNull, "ALSA_CONFIG_PATH="+os.DevNull)
	return &Display{Env: env, t: t, dir: dir}
}

// Do runs xdotool, as with "key d".
func (d *Display) Do(actions string) {
	d.t.Helper()
	Need(d.t, "xdotool")
	tool := exec.Command("xdotool", strings.Fields(actions)...)
	tool.Env = d.Env
	if out, err := tool.CombinedOutput(); err != nil {
		d.t.Fatalf("xdotool %s: %v: %s", actions, err, out)
	}
}

// Screenshot returns what the display shows.
func (d *Display) Screenshot() image.Image {
	d.t.Helper()
	dump, err := os.ReadFile(filepath.Join(d.dir, "Xvfb_screen0"))
	if err != nil {
		d.t.Fatal(err)
	}
	// An XWD file has a header of 32-bit fields, and ends with the pixels, here as BGRX.
	field := func(i int) int { return int(binary.BigEndian.Uint32(dump[4*i:])) }
	width, height, stride := field(4), field(5), field(12)
	pixels := dump[len(dump)-height*stride:]
	for i := 0; i < len(pixels); i += 4 {
		pixels[i], pixels[i+2], pixels[i+3] = pixels[i+2], pixels[i], 0xff
	}
	return &image.RGBA{Pix: pixels, Stride: stride, Rect: image.Rect(0, 0, width, height)}
}
