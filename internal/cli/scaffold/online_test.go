package scaffold

import (
	"cmp"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/facet-engine/facet/internal/cli/build"
	"github.com/facet-engine/facet/internal/testenv"
	"github.com/facet-engine/facet/project"
)

// followPage makes the changes in a page's diff blocks. A line "--- FILE" names the file,
// and "@@" skips ahead in it.
func followPage(t *testing.T, page, dir string) {
	t.Helper()
	var path, before, after string
	apply := func() {
		if before+after == "" {
			return
		}
		old, _ := os.ReadFile(path) // a new file has only lines to add
		text := strings.ReplaceAll(string(old), "\r\n", "\n")
		if strings.Count(text, before) != 1 {
			t.Fatalf("%s does not have these lines once:\n%s", path, before)
		}
		if err := os.WriteFile(path, []byte(strings.Replace(text, before, after, 1)), 0o644); err != nil {
			t.Fatal(err)
		}
		before, after = "", ""
	}
	for _, block := range regexp.MustCompile("(?ms)^```diff\n(.*?)^```").FindAllStringSubmatch(strings.ReplaceAll(page, "\r\n", "\n"), -1) {
		for line := range strings.Lines(block[1]) {
			switch name, isName := strings.CutPrefix(line, "--- "); {
			case isName:
				apply()
				path = filepath.Join(dir, strings.TrimSpace(name))
			case line == "@@\n":
				apply()
			case line[0] == '-':
				before += line[1:]
			case line[0] == '+':
				after += line[1:]
			default:
				line = strings.TrimPrefix(line, " ")
				before, after = before+line, after+line
			}
		}
	}
	apply()
}

// The result is compiled in place of the template's own packages, so that the engine is not compiled again.
func TestTheManualTakesTheGameOnline(t *testing.T) {
	dir, work := t.TempDir(), t.TempDir()
	page, err := os.ReadFile(filepath.Join(testenv.Root(t), "docs", "online.md"))
	added, failure := os.ReadFile("testdata/online_test.go")
	if err := cmp.Or(err, failure, os.CopyFS(dir, os.DirFS("game")), os.WriteFile(filepath.Join(dir, "Gems/Game/online_test.go"), added, 0o644)); err != nil {
		t.Fatal(err)
	}
	s := Scaffolder{Project: &project.Project{Manifest: &project.Manifest{Dir: dir}}}
	if _, err := apply(dir, func(c *change) error { // as facet gem enable does
		return s.listInLevelTest(c, build.EngineModule+"/gems/multiplayer", "multiplayergem")
	}); err != nil {
		t.Fatal(err)
	}
	followPage(t, string(page), dir)

	replace := map[string]string{}
	for _, folder := range []string{"Gems/Game", "Levels"} {
		names, _ := filepath.Glob(filepath.Join(dir, folder, "*.go")) // the pattern is good
		for _, name := range names {
			replace[filepath.Join("game", folder, filepath.Base(name))] = name
		}
	}
	overlay, err := json.Marshal(map[string]any{"Replace": replace})
	if err := cmp.Or(err, os.WriteFile(filepath.Join(work, "overlay.json"), overlay, 0o644)); err != nil {
		t.Fatal(err)
	}
	for _, folder := range []string{"Gems/Game", "Levels"} {
		program := filepath.Join(work, "test.exe")
		compile := exec.Command("go", "test", "-c", "-vet=off", "-overlay", filepath.Join(work, "overlay.json"), "-o", program, "./game/"+folder)
		run := exec.Command(program)
		run.Dir = filepath.Join(dir, folder)
		for _, cmd := range []*exec.Cmd{compile, run} {
			if out, err := cmd.CombinedOutput(); err != nil {
				t.Fatalf("%s: %v\n%s", folder, err, out)
			}
		}
	}
}
