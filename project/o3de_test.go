package project_test

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/facet-engine/facet/internal/testenv"
	"github.com/facet-engine/facet/problem"
	"github.com/facet-engine/facet/project"
)

// openShared opens a project that O3DE builds too, with changes to its files.
func openShared(t *testing.T, members string, changes map[string]string) *project.Project {
	t.Helper()
	files := map[string]string{
		"game/project.json":           `{"project_name": "P", "engine": "o3de", "external_subdirectories": ["Weather"]` + members + "}",
		"game/CMakeLists.txt":         "",
		"game/Weather/gem.json":       `{"gem_name": "Weather", "version": "1.4.0"}`,
		"game/Weather/CMakeLists.txt": "",
		"home/o3de_manifest.json":     `{"engines": ["../o3de"], "external_subdirectories": ["Go"]}`,
		"home/Go/gem.json":            `{"gem_name": "Registered"}`,
		"o3de/engine.json":            `{"engine_name": "o3de", "external_subdirectories": ["Atom"]}`,
		"o3de/Atom/gem.json":          `{"gem_name": "Atom"}`,
		"named/Extra/gem.json":        `{"gem_name": "Extra"}`,
		"named/Extra/CMakeLists.txt":  "",
		"named/Module/gem.json":       `{"gem_name": "Published", "facet": {"modules": {"runtime": {"go": "."}}}}`,
		"named/Module/CMakeLists.txt": "",
	}
	maps.Copy(files, changes)
	root := testenv.Tree(t, files)
	p, err := project.Open(filepath.Join(root, "game"), project.Options{
		UserDir: filepath.Join(root, "home"), GemDirs: []string{filepath.Join(root, "named")},
		BuiltIn: fstest.MapFS{"metrics/gem.json": {Data: []byte(`{"gem_name": "Metrics"}`)}},
	})
	must(t, err)
	return p
}

func TestEnablingLeavesO3DEsBuildWorking(t *testing.T) {
	p := openShared(t, `, "gem_names": ["Metrics"]`, nil)
	for _, requirement := range []string{"Weather===1.4.0", "Weather >=1.2, <2", "Metrics>=0,<9", "Published", "Registered", "Extra", "Atom"} {
		must(t, p.Enable(requirement, false))
		if problems := p.CheckO3DE(); strings.Contains(problems.Error(), requirement[:4]) {
			t.Errorf("after enabling %s: %v", requirement, problems)
		}
	}
	must(t, p.Disable("Extra"))
	must(t, p.Save())
	type list struct {
		Names []string `json:"gem_names"`
	}
	var saved struct {
		list
		Facet list
	}
	data, err := os.ReadFile(filepath.Join(p.Dir, "project.json"))
	must(t, err)
	must(t, json.Unmarshal(data, &saved))
	want := [][]string{{"Atom", "Weather>=1.2", "Weather<2"}, {"Metrics>=0,<9", "Published", "Registered"}}
	if diff := cmp.Diff(want, [][]string{saved.Names, saved.Facet.Names}); diff != "" {
		t.Error(diff)
	}
	if gems, problems := p.Resolve(); folders(gems) != "Atom Weather metrics Module Go" || len(problems) > 0 {
		t.Errorf("got %s, %v", folders(gems), problems)
	}
}

func TestCheckFindsWhatO3DEsCMakeStopsAt(t *testing.T) {
	for _, c := range []struct{ listed, gem, want string }{
		{listed: `"Weather>=1", "Weather<2", "Atom", "Extra", {"name": "Metrics", "optional": true}`},
		{gem: `, "dependencies": ["Atom>=0"], "facet": {"dependencies": ["Metrics", {"name": "X", "optional": true}]}`},
		{listed: `"Weather>=1,<2"`, want: `write "Weather>=1", "Weather<2"`},
		{listed: `"Weather===1.4.0"`, want: `write "Weather==1.4.0"`},
		{listed: `{"name": "Weather"}`, want: `an object with no "optional"`},
		{listed: `"Metrics"`, want: "Metrics, a Gem that only Facet can find or build; move the entry to facet.gem_names"},
		{listed: `"Published"`, want: "Published, a Gem that only Facet"},
		{listed: `"Registered"`, want: "Registered, a Gem that only Facet"},
		{gem: `, "dependencies": ["Metrics"]`, want: "move the entry to facet.dependencies"},
		{gem: `, "dependencies": ["Atom>=0,<2"]`, want: "Weather/gem.json:1:"},
		{gem: `, "dependencies": [{"name": "Atom", "optional": true}]`, want: "reads only strings"},
		{gem: `, "dependencies": ["Gone"]`, want: "Gone, which is not found, though this Gem is not active"},
		{gem: `, "external_subdirectories": ["gone"]`, want: "Weather/gone, which is listed in external_subdirectories and does not exist"},
		{gem: `, "external_subdirectories": ["inner"]`, want: "Weather/inner, which is listed in external_subdirectories and has no CMakeLists.txt"},
	} {
		problems := openShared(t, `, "gem_names": [`+c.listed+"]", map[string]string{
			"game/Weather/gem.json":       `{"gem_name": "Weather", "version": "1.4.0"` + c.gem + "}",
			"game/Weather/inner/gem.json": `{"gem_name": "Inner"}`,
		}).CheckO3DE()
		if len(problems) != min(len(c.want), 1) || !strings.Contains(problems.Error(), c.want) {
			t.Errorf("%+v: got %v", c, problems)
		}
	}
}

func TestAnUnreadableManifestIsTheOnlyError(t *testing.T) {
	const weather = "game/Weather/gem.json"
	for _, c := range []struct {
		listed, file, text string
		errors             []string // part of the place of each
	}{
		{`"Weather"`, weather, `{"gem_name": "Weather" "version": "1"}`, []string{"Weather/gem.json:1"}},
		{`"Weather>=1"`, weather, "", []string{"Weather/gem.json"}},
		{`"Rain"`, weather, `{"gem_name": "Rain",}`, []string{"Weather/gem.json:1"}},
		{`"Rain"`, weather, `{"name": "Rain"}`, []string{"Weather/gem.json:1"}},
		{`"Rain", "Snow"`, weather, `{"gem_name": "Weather", "external_subdirectories": ["rain" "snow"]}`, []string{"Weather/gem.json:1"}},
		{`"Weather", "Atmo"`, weather, `{"gem_name": "Weather",}`, []string{"Weather/gem.json:1", "project.json:1"}},
		{`"Atmo"`, weather, `{"gem_name": "Weather",}`, []string{"project.json:1"}},
		{`{"name": "Weather", "optional": true}`, weather, `{"gem_name": "Weather",}`, nil},
		{`"Atom", "Camera"`, "o3de/engine.json", `{"engine_name": "o3de",}`, []string{"engine.json:1"}},
		{`"Atom", "Registered"`, "home/o3de_manifest.json", `{"engines": [}`, []string{"o3de_manifest.json:1"}},
	} {
		_, problems := openShared(t, `, "gem_names": [`+c.listed+"]", map[string]string{c.file: c.text}).Resolve()
		var errors []string
		for _, p := range problems {
			if p.Severity == problem.Error {
				errors = append(errors, p.Position.String())
			}
			if strings.Contains(p.Message, "no Gem of that name") && !strings.Contains(p.Message, "Atmo") {
				t.Errorf("%+v: %v", c, p)
			}
		}
		ok := len(errors) == len(c.errors)
		for i := 0; ok && i < len(errors); i++ {
			ok = strings.Contains(errors[i], c.errors[i])
		}
		if !ok {
			t.Errorf("%+v: got\n%v", c, problems)
		}
	}
}
