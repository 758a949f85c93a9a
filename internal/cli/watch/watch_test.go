package watch_test

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gem"
	"github.com/facet-engine/facet/internal/cli/watch"
	"github.com/facet-engine/facet/internal/host/launcher"
	"github.com/facet-engine/facet/internal/host/plan"
	"github.com/facet-engine/facet/snapshot"
	"github.com/facet-engine/facet/tick"
)

// The test's executable is also the launcher. This variable says which version
// of the "code" it is, and so how it misbehaves.
const versionVariable = "WATCH_TEST_VERSION"

// The game fails once the file that this variable names exists.
const troubleVariable = "WATCH_TEST_TROUBLE"

// A diary lists each version that has ticked, in order. Each has its own name as
// the default of Author, which is listed too where it is another.
type diary struct {
	Author   string
	Versions []string `facet:"state"`
	Ticks    uint64   `facet:"state"`
}

func (d *diary) Activate(ctx entity.Context) error {
	version := os.Getenv(versionVariable)
	if version == "bad-restore" {
		return errors.New("cannot restore")
	}
	return tick.Bus.Connect(ctx, tick.Func(func(t tick.Time) {
		_, err := os.Stat(os.Getenv(troubleVariable))
		if d.Ticks++; version == "bad-tick" || d.Ticks != t.Frame || err == nil {
			panic("cannot tick")
		}
		entry := version
		if d.Author != version {
			entry += "(" + d.Author + ")"
		}
		if n := len(d.Versions); n == 0 || d.Versions[n-1] != entry {
			d.Versions = append(d.Versions, entry)
		}
	}))
}

func (d *diary) Deactivate(ctx entity.Context) {
	if d.Ticks > 0 && ctx.World().Handle().Err() == nil {
		fmt.Fprintln(gem.HostOf(ctx.World()).Output, strings.Join(d.Versions, " "))
	}
}

var diaryType = entity.Define(diary{Author: os.Getenv(versionVariable)}, entity.Descriptor{UUID: "{A2D5F8C1-3E7B-4690-8C4D-5B1E9F07A3D6}", Kind: entity.WorldSystem})

func TestMain(m *testing.M) {
	version := os.Getenv(versionVariable)
	if version == "" {
		goleak.VerifyTestMain(m)
	}
	os.Exit(launcher.Main(launcher.Program{
		Modules: map[string]gem.Declaration{"Diary": gem.Declare("Diary", func() *gem.Module {
			if version == "bad-load" {
				panic("cannot load")
			}
			if version == "bad-types" {
				return new(gem.Module)
			}
			if version == "bad-fields" {
				type renamed struct {
					diary  `facet:"-"`
					Frames uint64 `facet:"state"`
				}
				return &gem.Module{SystemComponents: []entity.Type{entity.Define(renamed{}, diaryType.Descriptor())}}
			}
			return &gem.Module{SystemComponents: []entity.Type{diaryType}}
		})},
	}, os.Args[1:], nil))
}

// If the file is Go, it names both what a draft gives and what a whole build does.
var draftName, wholeName = regexp.MustCompile(`draft\("(.*?)"`), regexp.MustCompile(`whole\("(.*?)"`)

// A rig is a supervisor over a project of one file, which names the version.
type rig struct {
	*testing.T
	dir, temp string
	flags     []string
	lines     *bufio.Scanner
	output    strings.Builder
	commands  []*exec.Cmd
	open      int // versions built and not closed
	cancel    func()
	done      chan error
}

type version struct {
	rig  *rig
	name string
}

func (v version) Digest() string { return v.name }
func (v version) Close() error   { v.rig.open--; return nil }

func (v version) Command() *exec.Cmd {
	cmd := exec.Command(os.Args[0], append(v.rig.flags, "--rate=1000")...)
	cmd.Env, cmd.Stdout = append(os.Environ(), versionVariable+"="+v.name, "GORACE=atexit_sleep_ms=0"), &v.rig.output
	v.rig.commands = append(v.rig.commands, cmd)
	return cmd
}

func newRig(t *testing.T, first string, flags ...string) *rig {
	t.Helper()
	temp, err := os.MkdirTemp("", "w") //nolint:usetesting // a socket's path must be short
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { os.RemoveAll(temp) })
	r := &rig{T: t, dir: t.TempDir(), temp: temp, flags: flags, done: make(chan error, 1)}
	t.Setenv("TMPDIR", temp)
	t.Setenv(plan.DataVariable, filepath.Join(r.dir, ".data"))
	r.write(".data/"+plan.File, `{"Modules": [{"Name": "Diary"}]}`)
	r.write(".data/"+plan.SettingsFile, `{}`)
	r.write("code.go", first)
	// Projects are often reached through a link. Windows may refuse to make one.
	root := filepath.Join(t.TempDir(), "link")
	if os.Symlink(r.dir, root) != nil {
		root = r.dir
	}
	reader, writer := io.Pipe()
	r.lines = bufio.NewScanner(reader)
	s := watch.Supervisor{Matters: watch.IsCodeOrData, Log: writer, Report: func(error) {}}
	if i := slices.Index(flags, "--save"); i >= 0 {
		s.Save = flags[i+1]
	}
	s.Build = func(_ context.Context, _ watch.Version, add func(...watch.Input) error) (watch.Version, error) {
		watchErr := add(watch.Input{Path: root})
		name, err := os.ReadFile(filepath.Join(r.dir, "code.go"))
		if strings.HasPrefix(string(name), "package") {
			name = wholeName.FindSubmatch(name)[1]
		}
		if string(name) == "bad-build" {
			err = errors.New("does not compile")
		}
		if string(name) == "slow-build" {
			r.interruptAndAwaitSave()
		}
		if err := errors.Join(watchErr, err); err != nil {
			return nil, err
		}
		r.open++
		return version{r, string(name)}, nil
	}
	s.Draft = func(context.Context, watch.Version) (watch.Version, error) {
		code, err := os.ReadFile(filepath.Join(r.dir, "code.go"))
		r.open++
		return version{r, string(draftName.FindSubmatch(code)[1])}, err
	}
	var ctx context.Context
	ctx, r.cancel = context.WithCancel(t.Context())
	go func() {
		r.done <- s.Run(ctx)
		writer.Close()
	}()
	return r
}

// write saves a file as careful editors do, so that it is never seen half written.
func (r *rig) write(name, content string) {
	r.Helper()
	path := filepath.Join(r.dir, name)
	temporary := filepath.Join(r.dir, ".saving")
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(temporary, []byte(content), 0o600), os.Rename(temporary, path)); err != nil {
		r.Fatal(err)
	}
}

// interruptAndAwaitSave is Ctrl-C for the running launcher, whose last flag names its snapshot.
func (r *rig) interruptAndAwaitSave() {
	if err := r.commands[len(r.commands)-1].Process.Signal(os.Interrupt); err != nil {
		r.Error(err)
		return
	}
	for ; ; time.Sleep(time.Millisecond) {
		if _, err := os.Stat(r.flags[len(r.flags)-1]); err == nil {
			return
		}
	}
}

func (r *rig) expect(start string) {
	r.Helper()
	if !r.lines.Scan() || !strings.HasPrefix(r.lines.Text(), start) {
		r.Fatalf("the supervisor said %q, want %q", r.lines.Text(), start)
	}
}

// finish stops the supervisor, and checks the diary and that nothing is left.
func (r *rig) finish(want string) {
	r.Helper()
	r.cancel()
	for r.lines.Scan() {
		r.Errorf("the supervisor also said %q", r.lines.Text())
	}
	if err := <-r.done; err != nil {
		r.Error(err)
	}
	if got := strings.TrimSpace(r.output.String()); got != want {
		r.Errorf("the diary is\n%s\nwant\n%s", got, want)
	}
	for _, cmd := range r.commands {
		if cmd.ProcessState == nil {
			r.Errorf("process %d is left", cmd.Process.Pid)
		}
	}
	if left, _ := os.ReadDir(r.temp); len(left) > 0 || r.open != 0 {
		r.Errorf("%d temporary files and %d versions are left", len(left), r.open)
	}
}

func TestFiftyReloadsSomeBrokenLoseNothingAndLeaveNothing(t *testing.T) {
	r := newRig(t, "v0")
	r.expect("Running")
	want, faults := "v0", []string{"bad-build", "bad-load", "bad-restore", "bad-types", "bad-fields", "bad-tick"}
	for i := 1; i <= 50; i++ {
		if i%4 == 0 {
			r.write("code.go", faults[i/4%len(faults)])
			r.expect("The reload failed, so the old version goes on")
			continue
		}
		name := fmt.Sprint("v", i)
		r.write("code.go", name)
		r.expect("Reloaded")
		want += " " + name
	}
	r.finish(want)
}

func TestAnEditToAFunctionRunsBeforeTheToolsAreBuilt(t *testing.T) {
	code := func(declarations, draft, whole string) string {
		return fmt.Sprintf("package game\n%s\nfunc f() { draft(%q); whole(%q) }", declarations, draft, whole)
	}
	r := newRig(t, code("", "unused", "v0"))
	r.expect("Running")
	for _, step := range []struct {
		declarations, draft, whole string
		said                       []string
	}{
		{"", "v1", "v1", []string{"Reloaded"}},
		{"", "v2", "v2-exported", []string{"Reloaded", "Reloaded"}},
		{"", "v2-exported", "v3", []string{"Reloaded"}},
		{"", "v4", "bad-build", []string{"Reloaded", "The new code goes on"}},
		{"", "bad-tick", "bad-tick", []string{"The reload failed"}},
		{"", "bad-tick", "v5", []string{"The reload failed", "Reloaded"}},
		{"var limit = 1", "unused", "bad-build", []string{"The reload failed"}},
		{"var limit = 1", "unused", "v6", []string{"Reloaded"}},
	} {
		r.write("code.go", code(step.declarations, step.draft, step.whole))
		for _, line := range step.said {
			r.expect(line)
		}
		time.Sleep(20 * time.Millisecond) // for a build that has nothing to say
	}
	r.finish("v0 v1 v2 v2-exported v3 v4 v5 v6")
}

func TestBrokenStartWaitsForACorrection(t *testing.T) {
	r := newRig(t, "bad-build")
	r.expect("Nothing is running")
	r.write("code.go", "bad-tick")
	r.expect("Nothing is running")
	r.write("code.go", "v1")
	r.expect("Running")
	r.finish("v1")
}

func TestVersionThatFailsInAMatchIsTakenBack(t *testing.T) {
	r := newRig(t, "v0", "--worlds=1")
	r.expect("Running")
	r.write("code.go", "bad-tick")
	r.expect("The reload failed, so the old version goes on")
	r.write("code.go", "v1")
	r.expect("Reloaded")
	r.finish("v0 v1")
}

func TestGameThatEndsDuringAReloadIsNotBroughtBackFromAnOlderState(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("a process cannot be interrupted")
	}
	r := newRig(t, "v0", "--save", filepath.Join(t.TempDir(), "last"))
	r.expect("Running")
	r.write("code.go", "slow-build")
	if r.lines.Scan() {
		t.Errorf("the supervisor said %q, and should have ended", r.lines.Text())
	}
	r.finish("v0")
}

// crashedAfterAReload returns a rig in which nothing runs, its file for --save,
// and the file that makes the game fail.
func crashedAfterAReload(t *testing.T, flags ...string) (r *rig, saved, trouble string) {
	t.Helper()
	saved, trouble = filepath.Join(t.TempDir(), "saved"), filepath.Join(t.TempDir(), "trouble")
	t.Setenv(troubleVariable, trouble)
	r = newRig(t, "v0", append(flags, "--save", saved)...)
	r.expect("Running")
	r.write("code.go", "v1")
	r.expect("Reloaded")
	if err := os.WriteFile(trouble, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	r.expect("Nothing is running")
	return r, saved, trouble
}

func TestHeldStateIsSavedIfTheGameCannotSave(t *testing.T) {
	r, saved, _ := crashedAfterAReload(t)
	r.cancel()
	r.expect("The game did not save")
	if err := <-r.done; !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
	t.Setenv(troubleVariable, "")

	r = newRig(t, "v2", "--restore", saved, "--save", saved)
	r.expect("Running")
	r.write("code.go", "v3")
	r.expect("Reloaded")
	r.finish("v0 v2(v0) v3(v0)")
	if files, _ := os.ReadDir(filepath.Dir(saved)); len(files) != 1 {
		t.Errorf("a run that went on from the file left %v", files)
	}
}

func TestMatchThatFailsComesBackWithTheNextVersion(t *testing.T) {
	r, saved, trouble := crashedAfterAReload(t, "--worlds=1")
	if worlds, err := snapshot.Load(saved); errors.Join(err, os.Remove(trouble)) != nil || len(worlds) != 2 {
		t.Fatalf("%d worlds were saved: %v", len(worlds), err)
	}
	r.write("code.go", "v2")
	r.expect("Reloaded")
	r.finish("v0 v2")
}

func TestDataInANewFolderCounts(t *testing.T) {
	r := newRig(t, "v0")
	r.expect("Running")
	r.write("Prefabs/New/Bot.prefab", "{}")
	r.expect("Reloaded")
	r.finish("v0")
}

func TestOnlyFilesThatABuildReadsMatter(t *testing.T) {
	for name, want := range map[string]bool{
		"a/health.go": true, "gem.json": true, "A.PREFAB": true, "x.setreg": true, "spin.h": true, "p/Registry/part.json": true,
		".#a.prefab": false, ".#a.go": false,
		"health_test.go": false, "notes.md": false, "health.go~": false, "trace.json": false,
	} {
		if watch.IsCodeOrData(name) != want {
			t.Errorf("%s: want %v", name, want)
		}
	}
}
