//go:build unix

package main

import (
	"bufio"
	"context"
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"github.com/facet-engine/facet/internal/testenv"
)

// A served is a facet command that serves the page, with a connection to it.
type served struct {
	t       *testing.T
	ctx     context.Context
	address string
	output  *bufio.Scanner
	socket  *websocket.Conn
	kill    func()
}

func serve(t *testing.T, args ...string) *served {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 8*time.Minute)
	cmd := exec.CommandContext(ctx, "facet", args...)
	cmd.Env = append(cmd.Environ(), "TMPDIR="+shortTempDir(t)) // a kill leaves files there
	cmd.Env = append(cmd.Env, "GOFLAGS="+os.Getenv("GOFLAGS")+" -tags="+testenv.Tags)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	output, err := cmd.StdoutPipe()
	must(t, err)
	cmd.Stderr = cmd.Stdout
	must(t, cmd.Start())
	s := &served{t: t, ctx: ctx, output: bufio.NewScanner(io.TeeReader(output, t.Output())), kill: func() {
		cancel()
		_ = cmd.Wait() // it reports the kill
	}}
	t.Cleanup(s.kill)
	s.address = s.printed(`http://\S+`)
	s.connect()
	return s
}

// shortTempDir is short enough to hold a Unix socket.
func shortTempDir(t *testing.T) string {
	dir, err := os.MkdirTemp("", "facet") //nolint:usetesting // whose name is too long
	must(t, err)
	t.Cleanup(func() { must(t, os.RemoveAll(dir)) })
	return dir
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// printed waits for output that matches a pattern, and returns the match.
func (s *served) printed(pattern string) string {
	s.t.Helper()
	for wanted := regexp.MustCompile(pattern); s.output.Scan(); {
		if match := wanted.FindString(s.output.Text()); match != "" {
			return match
		}
		if strings.Contains(s.output.Text(), "Waiting for a change") {
			break
		}
	}
	s.t.Fatalf("facet did not print %s", pattern)
	return ""
}

func (s *served) connect() {
	s.t.Helper()
	socket, _, err := websocket.Dial(s.ctx, s.address+"socket", nil) //nolint:bodyclose // the socket owns it
	must(s.t, err)
	socket.SetReadLimit(-1)
	s.t.Cleanup(func() { _ = socket.CloseNow() }) // the server may have closed it
	s.socket = socket
}

// ask sends a command, and checks that each text is in what arrives up to its reply.
func (s *served) ask(command, args string, want ...string) {
	s.t.Helper()
	must(s.t, wsjson.Write(s.ctx, s.socket, map[string]any{"id": 1, "command": command, "args": json.RawMessage(args)}))
	var got string
	for replied := false; !replied; {
		var m struct {
			Update json.RawMessage
			Error  string
		}
		must(s.t, wsjson.Read(s.ctx, s.socket, &m))
		if m.Error != "" {
			s.t.Fatalf("%s: %s", command, m.Error)
		}
		got, replied = got+string(m.Update), m.Update == nil
	}
	for _, text := range want {
		if !strings.Contains(got, text) {
			s.t.Fatalf("%s: %s is not in %s", command, text, got)
		}
	}
}

// hear waits for an update that has a text in it.
func (s *served) hear(text string) {
	s.t.Helper()
	for update := []byte{}; !strings.Contains(string(update), text); {
		var err error
		_, update, err = s.socket.Read(s.ctx)
		must(s.t, err)
	}
}

func replaceIn(t *testing.T, path, old, new string) {
	t.Helper()
	text, err := os.ReadFile(path)
	must(t, err)
	if !strings.Contains(string(text), old) {
		t.Fatalf("%s lacks %s:\n%s", path, old, text)
	}
	must(t, os.WriteFile(path, []byte(strings.Replace(string(text), old, new, 1)), 0o600))
}

func projectWithNoCode(t *testing.T) (dir, level string) {
	dir = t.TempDir()
	level = filepath.Join(dir, "Levels", "yard.prefab")
	must(t, os.Mkdir(filepath.Dir(level), 0o700))
	must(t, os.WriteFile(filepath.Join(dir, "project.json"), []byte(`{"project_name": "Yard"}`), 0o600))
	must(t, os.WriteFile(level, []byte(`{"ContainerEntity": {"Id": "ContainerEntity", "Name": "Yard"}}`), 0o600))
	return dir, level
}

func TestEditOffersBackTheWorkOfAKilledEditor(t *testing.T) {
	t.Parallel()
	dir, level := projectWithNoCode(t)
	first := serve(t, "edit", dir, "--level", "yard")
	first.ask("create", `{"name": "Oak"}`, `"dirty":true`)
	first.kill()

	second := serve(t, "edit", dir, "--level", "yard")
	second.ask("engine", `{}`, `"recoverable":true`)
	second.ask("recover", `{}`, `"name":"Oak"`)
	second.ask("save", `{}`)
	if text, err := os.ReadFile(level); err != nil || !strings.Contains(string(text), `"Oak"`) {
		t.Errorf("saved %s, %v", text, err)
	}
}

func TestEditOpensAProjectThatLacksAGem(t *testing.T) {
	t.Parallel()
	dir, _ := projectWithNoCode(t)
	replaceIn(t, filepath.Join(dir, "project.json"), "}", `, "gem_names": ["Atom"]}`)
	s := serve(t, "edit", dir, "--level", "yard")
	s.hear(`"name":"Yard"`)
	s.hear(`"where":"project.json:1"`)
}

func TestTheViewerKeepsItsAddressAcrossAReload(t *testing.T) {
	t.Parallel()
	dir, level := projectWithNoCode(t)
	s := serve(t, "run", dir, "--level", "yard", "--view", "--watch")
	s.ask("frame", `{}`, `"mode":"view"`, `"name":"Yard"`)
	s.printed("watching for changes")
	replaceIn(t, level, "}}", "} }")
	s.printed("Reloaded")
	s.connect()
	s.ask("frame", `{}`, `"name":"Yard"`)
}

func TestEditTakesNewCodeAndKeepsUnsavedWork(t *testing.T) {
	if testing.Short() {
		t.Skip("it builds an editor twice")
	}
	t.Parallel()
	dir := t.TempDir()
	for _, args := range []string{"new game", "gem new Weather", "component new Weather Rain"} {
		cmd := exec.CommandContext(t.Context(), "facet", strings.Fields(args)...)
		cmd.Dir = dir
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("facet %s: %v\n%s", args, err, out)
		}
		if args == "new game" {
			dir = filepath.Join(dir, "game")
		}
	}
	s := serve(t, "edit", dir)
	s.ask("create", `{"name": "Oak"}`)
	s.ask("set", `{"entity": "Entity_[1]", "component": "Rain", "property": "Speed", "value": "77"}`)
	s.printed("watching for changes")
	source := filepath.Join(dir, "Gems", "Weather", "rain.go")
	code, err := os.ReadFile(source)
	must(t, err)
	must(t, os.WriteFile(source, append(code, "var puddles int = true\n"...), 0o600))
	s.hear(`"var puddles int = true"`) // in the excerpt of a problem
	must(t, os.WriteFile(source, []byte(strings.ReplaceAll(string(code), "Speed", "Puddles")), 0o600))
	s.printed("Reloaded")
	s.connect()
	s.ask("engine", `{}`, `"name":"Puddles"`, `"name":"Oak"`, `"dirty":true`)
	s.ask("save", `{}`)
	if level, err := os.ReadFile(filepath.Join(dir, "Levels", "main", "main.prefab")); !strings.Contains(string(level), `"Speed": 77`) {
		t.Errorf("the value of the renamed field is lost: %v\n%s", err, level)
	}
}
