//go:build unix

package watch

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// Each script's lines run in turn. One that starts with "+" must be noticed, and
// one that starts with "-" must not; the rest are run before watching begins.
func TestEveryInputIsWatched(t *testing.T) {
	for name, script := range map[string]string{
		"a renamed folder": `
			- mkdir game/New
			- mv game/New game/Props
			+ touch game/Props/a.prefab
			+ mv game/Props game/Things
			+ echo x >game/Things/a.prefab`,
		"folders moved in and out": `
			mkdir -p far/deep && touch far/deep/a.prefab
			+ mv far game/near
			+ echo x >game/near/deep/a.prefab
			+ mv game/near far
			- echo y >far/deep/a.prefab`,
		"a linked folder": `
			mkdir one two && touch one/a.prefab two/b.prefab && ln -s ../one game/Props && ln -s . game/loop
			+ echo x >one/a.prefab
			+ ln -sfn ../two game/Props
			- echo y >one/a.prefab
			+ echo x >two/b.prefab
			+ rm game/Props`,
		"a linked file, saved by renaming": `
			mkdir far && touch far/text && ln -s text far/link && ln -s ../far/link game/a.prefab
			+ echo x >far/text
			+ echo y >far/new && mv far/new far/text
			+ echo z >>far/text
			- touch far/other.prefab`,
		"a link to nothing": `
			ln -s ../far/deep game/Props
			+ mkdir -p far/deep && touch far/deep/a.prefab
			+ echo x >far/deep/a.prefab`,
		"an input that comes, goes and returns": `
			+ mkdir -p outside/Gem && touch outside/Gem/a.go
			+ mv outside/Gem outside/Old
			+ mv outside/Old outside/Gem
			+ echo x >outside/Gem/a.go
			+ echo x >given.txt`,
		"folders that tools fill": `
			cd game && mkdir -p Cache Prefabs/Cache .facet .kit/x node_modules/kit out && touch .kit/a.prefab node_modules/kit/a.prefab out/CMakeCache.txt
			- cd game && touch Cache/a.prefab .facet/a.go .kit/a.go out/a.c notes.md
			+ touch game/Prefabs/Cache/a.prefab
			+ echo x >game/.kit/a.prefab
			+ echo x >game/node_modules/kit/a.prefab`,
		"embedded files": `
			mkdir game/texts && printf 'package a\nimport "embed"\n//go:embed texts\nvar f embed.FS\n' >game/a.go
			+ touch game/texts/hello.txt
			- touch game/hello.txt`,
		"a shallow folder": `
			mkdir -p top/below
			+ touch top/a.prefab
			- touch top/below/a.prefab`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			run := func(line string) {
				cmd := exec.Command("sh", "-c", line)
				cmd.Dir = dir
				if out, err := cmd.CombinedOutput(); err != nil {
					t.Fatalf("%s: %v\n%s", line, err, out)
				}
			}
			run("mkdir game && touch game/project.json")
			w, err := newWatcher(IsCodeOrData)
			if err != nil {
				t.Fatal(err)
			}
			defer w.close()
			in := func(name string) string { return filepath.Join(dir, filepath.FromSlash(name)) }
			for line := range strings.SplitSeq(strings.TrimSpace(script), "\n") {
				line = strings.TrimSpace(line)
				sign := line[0]
				if sign != '+' && sign != '-' {
					run(line)
					continue
				}
				if err := w.add(Input{Path: in("game")}, Input{Path: in("outside/Gem")}, Input{Path: in("given.txt")}, Input{in("top"), true}); err != nil {
					t.Fatal(err)
				}
				if run(line[1:]); noticed(w, sign == '+') != (sign == '+') {
					t.Fatal(line)
				}
			}
		})
	}
}

// noticed reports whether there was a change, once no more are on their way.
func noticed(w *watcher, expected bool) (changed bool) {
	quiet := 3 * settleTime
	wait := quiet
	if expected {
		wait = time.Minute
	}
	for {
		select {
		case <-w.changed:
			changed, wait = true, quiet
		case <-time.After(wait):
			return changed
		}
	}
}
