//go:build unix

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

// counter is a script that counts frames. It logs the count whenever its version or
// its property has changed.
const counter = `local Counter = { Properties = { Step = 1 } }
function Counter:OnActivate() self.frames = 0; self.ticks = TickBus.Connect(self) end
function Counter:OnTick()
    self.frames = self.frames + 1
    local now = "%s step " .. self.Properties.Step
    if self.was ~= now then
        print(now .. " at " .. self.frames .. " of " .. select(2, Facet.Time()) .. " after " .. tostring(self.was))
        self.was = now
    end
end
return Counter
`

func projectWithScript(t *testing.T) (dir string, save func(text string)) {
	dir, level := projectWithNoCode(t)
	must(t, os.WriteFile(filepath.Join(dir, "project.json"), []byte(`{"project_name": "Yard", "gem_names": ["Lua"]}`), 0o600))
	must(t, os.WriteFile(level, []byte(`{"ContainerEntity": {"Id": "ContainerEntity", "Name": "Yard"}, "Entities": {"A": {"Id": "A", "Components": {
		"T": {"$type": "TransformComponent", "Id": 1, "Parent Entity": "ContainerEntity"},
		"S": {"$type": "LuaScript", "Id": 2, "Script": "Counter.lua", "Properties": {"Step": 2}}}}}}`), 0o600))
	save = func(text string) { // by a rename, as many editors do
		temporary := filepath.Join(dir, ".Counter.lua.swp")
		must(t, os.WriteFile(temporary, []byte(text), 0o600))
		must(t, os.Rename(temporary, filepath.Join(dir, "Counter.lua")))
	}
	save(fmt.Sprintf(counter, "first"))
	return dir, save
}

// expectCount checks that a version of the script follows another, and has missed no frame.
func (s *served) expectCount(version, after string) {
	s.t.Helper()
	line := s.printed(version + ` at \d+ of \d+ after [\w ]+`)
	words := strings.Fields(strings.TrimPrefix(line, version))
	counted, _ := strconv.Atoi(words[1])
	if frame, _ := strconv.Atoi(words[3]); counted != frame || !strings.HasSuffix(line, after) {
		s.t.Fatalf("the script says %q; want every frame counted, after %s", line, after)
	}
}

// editScript takes a running counter through a good version, a broken one, and a good one.
func (s *served) editScript(save func(string)) {
	s.t.Helper()
	save(fmt.Sprintf(counter, "second"))
	s.expectCount("second step 2", "first step 2")
	save("local Counter = {}\nfunction Counter:OnTick( end")
	s.printed(`Counter.lua:2`)
	save(fmt.Sprintf(counter, "third"))
	s.expectCount("third step 2", "second step 2")
}

func TestASavedScriptTakesOverUnderWatch(t *testing.T) {
	t.Parallel()
	dir, save := projectWithScript(t)
	s := serve(t, "run", dir, "--watch", "--view", "--level", "yard")
	s.expectCount("first step 2", "nil")
	s.editScript(save)
	s.ask("engine", `{}`) // the page's socket would not outlast a restart

	replaceIn(t, filepath.Join(dir, "Levels", "yard.prefab"), `"Step": 2`, `"Step": 3`)
	s.expectCount("third step 3", "third step 2")
}

func TestASavedScriptTakesOverInTheEditorsPlay(t *testing.T) {
	t.Parallel()
	dir, save := projectWithScript(t)
	s := serve(t, "edit", dir, "--level", "yard")
	s.ask("play", `{}`)
	s.expectCount("first step 2", "nil")
	s.editScript(save)

	s.ask("stop", `{}`)
	save(fmt.Sprintf(counter, "fourth"))
	s.ask("play", `{}`)
	s.expectCount("fourth step 2", "nil")
}

func TestAReloadDoesNotLoseAnInstanceToATypo(t *testing.T) {
	t.Parallel()
	dir, _ := projectWithScript(t)
	level, counter := filepath.Join(dir, "Levels", "yard.prefab"), filepath.Join(dir, "Counter.prefab")
	must(t, os.Rename(level, counter))
	must(t, os.WriteFile(level, []byte(`{"Instances": {"C": {"Source": "Counter.prefab"}, "Old": {"Source": "Gone.prefab"}}}`), 0o600))
	s := serve(t, "run", dir, "--watch", "--view", "--level", "yard")
	s.expectCount("first step 2", "nil")

	replaceIn(t, counter, `"Step": 2`, `"Step": 3,`)
	s.printed(`Counter.prefab:3:\d+`)
	s.printed("the old version goes on")
	replaceIn(t, level, "Counter.prefab", "Cuonter.prefab")
	replaceIn(t, counter, `3,`, `3`)
	s.printed(`source "Cuonter.prefab" is not found`)
	s.printed("the old version goes on")

	must(t, os.WriteFile(filepath.Join(dir, "Unfinished.prefab"), []byte(`{"Entities":`), 0o600))
	replaceIn(t, level, "Cuonter.prefab", "Counter.prefab")
	s.expectCount("first step 3", "first step 2")
}
