package project_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/facet-engine/facet/internal/testenv"
	"github.com/facet-engine/facet/problem"
	"github.com/facet-engine/facet/project"
)

func resolve(t *testing.T, dir string, options project.Options) ([]*project.Gem, problem.List) {
	t.Helper()
	p, err := project.Open(dir, options)
	must(t, err)
	return p.Resolve()
}

func folders(gems []*project.Gem) string {
	names := make([]string, len(gems))
	for i, g := range gems {
		names[i] = filepath.Base(g.Dir)
	}
	return strings.Join(names, " ")
}

func TestGemsAreFoundOnlyWhereListedAndInOrder(t *testing.T) {
	root := testenv.Tree(t, map[string]string{
		"game/project.json": `{"project_name": "P", "gem_names": ["A", "B", "C", "Inner", "D", "E"],
			"external_subdirectories": ["absent", "b2", "c1", "Gems\\outer"]}`,
		"home/o3de_manifest.json":        `{"external_subdirectories": ["a2", "b1"]}`,
		"o3de/engine.json":               `{"engine_name": "o3de", "gem_names": ["F"], "external_subdirectories": ["c2", "d1", "f"]}`,
		"a1/gem.json":                    `{"gem_name": "A"}`,
		"home/a2/gem.json":               `{"gem_name": "A"}`,
		"home/b1/gem.json":               `{"gem_name": "B"}`,
		"game/b2/gem.json":               `{"gem_name": "B", "version": "${Version}"}`,
		"game/c1/gem.json":               `{"gem_name": "C"}`,
		"game/Gems/unlisted/gem.json":    `{"gem_name": "C", "version": "9"}`,
		"game/Gems/outer/gem.json":       `{"gem_name": "Outer", "external_subdirectories": ["inner"]}`,
		"game/Gems/outer/inner/gem.json": `{"gem_name": "Inner", "external_subdirectories": [".."]}`,
		"o3de/c2/gem.json":               `{"gem_name": "C"}`,
		"o3de/d1/gem.json":               `{"gem_name": "D"}`,
		"o3de/f/gem.json":                `{"gem_name": " F "}`,
	})
	gems, problems := resolve(t, filepath.Join(root, "game"), project.Options{
		O3DE: filepath.Join(root, "o3de"), UserDir: filepath.Join(root, "home"), GemDirs: []string{filepath.Join(root, "a1")},
		BuiltIn: fstest.MapFS{
			"d2/gem.json": {Data: []byte(`{"gem_name": "D", "version": "9"}`)},
			"e/gem.json":  {Data: []byte(`{"gem_name": "E"}`)},
		},
	})
	if got, want := folders(gems), "a1 b1 c1 inner d1 e f"; got != want || len(problems) > 0 {
		t.Fatalf("got %s, want %s; problems: %v", got, want, problems)
	}
	if gems[4].BuiltIn || !gems[5].BuiltIn {
		t.Error("the built-in Gem is not the one marked so")
	}
}

func TestTheEngineIsChosenAsO3DEChoosesIt(t *testing.T) {
	for _, c := range []struct{ project, user, want string }{
		{"game", `{}`, "v3"},
		{"game", `{"engine": "o3de<3"}`, "v2"},
		{"game", `{"engine": "o3de<3", "engine_path": "../sdk"}`, "sdk"},
		{"game", `{"engine": "other"}`, ""},
		{"v2/game", `{}`, "v2"},
	} {
		root := testenv.Tree(t, map[string]string{
			c.project + "/project.json":      `{"project_name": "P", "engine": "o3de"}`,
			c.project + "/user/project.json": c.user,
			"o3de_manifest.json":             `{"engines": ["gone", "v2", "v3", "sdk"]}`,
			"v2/engine.json":                 `{"engine_name": "o3de", "version": "2"}`,
			"v3/engine.json":                 `{"engine_name": "o3de", "version": "3"}`,
			"sdk/engine.json":                `{"engine_name": "o3de-sdk", "version": "4"}`,
		})
		p, err := project.Open(filepath.Join(root, c.project), project.Options{UserDir: root})
		must(t, err)
		got := ""
		if p.Engine != nil {
			got = filepath.Base(p.Engine.Dir)
		}
		if got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}

func TestAProjectThatNamesNoEngineHasTheOneThatListsIt(t *testing.T) {
	const manifest = `{"project_name": "P"}`
	root := testenv.Tree(t, map[string]string{
		"engine.json":              `not O3DE's`,
		"o3de/engine.json":         `{"engine_name": "o3de", "projects": ["Tests"], "gem_names": ["A"], "external_subdirectories": ["a"]}`,
		"o3de/a/gem.json":          `{"gem_name": "A"}`,
		"o3de/Tests/project.json":  manifest,
		"o3de/Others/project.json": manifest,
	})
	for dir, want := range map[string]string{"Tests": "a", "Others": ""} {
		gems, problems := resolve(t, filepath.Join(root, "o3de", dir), project.Options{})
		if got := folders(gems); got != want || len(problems) > 0 {
			t.Errorf("%s: got %q, want %q; problems: %v", dir, got, want, problems)
		}
	}
}

func TestANamedFolderMayHoldSeveralGems(t *testing.T) {
	root := testenv.Tree(t, map[string]string{
		"project.json":                `{"project_name": "P", "gem_names": ["A", "C"], "external_subdirectories": ["listed"]}`,
		"extras [1]/a/gem.json":       `{"gem_name": "A", "dependencies": ["B"]}`,
		"extras [1]/a/inner/gem.json": `{"gem_name": "C"}`,
		"extras [1]/b/gem.json":       `{"gem_name": "B"}`,
		"extras [1]/deep/c/gem.json":  `{"gem_name": "C"}`,
		"listed/c/gem.json":           `{"gem_name": "C"}`,
	})
	for named, want := range map[string]struct{ gems, problem string }{
		"extras [1]":   {"b a", "P > C: no Gem"},
		"extras [1]/a": {"a", "P > C: no Gem"},
		"absent":       {"", "absent: there is no gem.json here or in a folder just inside"},
	} {
		gems, problems := resolve(t, root, project.Options{GemDirs: []string{filepath.Join(root, named)}})
		if got := folders(gems); got != want.gems || !strings.Contains(problems.Error(), want.problem) || errors.Is(problems, project.NotAGem) != (got == "") {
			t.Errorf("%s: got %q and %v", named, got, problems)
		}
	}
}

func TestManifestProblemsSayWhereAndWhat(t *testing.T) {
	for _, c := range []struct {
		project, gem string // members beside the name
		fatal        bool
		want         string
	}{
		{gem: `"compatible_engines": ["o3de-sdk", "o3de>=4"]`},
		{gem: `"compatible_engines": ["o3de<4"], "engine_api_dependencies": ["tools~=1.0"]`},
		{gem: `"compatible_engines": ["o3de<4"], "engine_api_dependencies": ["tools", "editor"]`, fatal: true,
			want: "P > A: 0.0.0 in A needs o3de<4 or the APIs tools and editor, but the engine is o3de 4.2"},
		{project: `"compatible_engines": ["o3de<4"]`, want: "project.json:2:24: P needs o3de<4"},
		{project: `"facet": {"levels": "a"}`, want: `project.json:2:11: "facet" has no member "levels"; did you mean "level"?`},
		{gem: `"facet": {"modules": {"mobile": {}}}`, want: `"modules" has no member "mobile"; use runtime, client, server, editor`},
		{gem: `"facet": {"modules": {"server": {"go": ".", "library": "a.so"}}}`, fatal: true, want: "A/gem.json:2:33: the server module must have exactly one"},
		{gem: `"facet": {"modules": {"server": {"go": ".", "cflags": ["-O2"]}}}`, fatal: true, want: `apply only to "c" sources`},
		{gem: `"dependencies": "B"`, fatal: true, want: `A/gem.json:2:17: "dependencies" is a string; make it an array`},
		{gem: `"dependencies": ["B=>1"]`, fatal: true, want: `"=>1" in the requirement "B=>1"`},
		{gem: `"version": "first"`, want: `"first" is not a version, so it counts as 0.0.0`},
		{gem: `"version": "1",`, fatal: true, want: "A/gem.json:2:15: there is a comma before a closing bracket"},
		{gem: `"dependencies": ["B"], "provided_unique_service": "Physics"`, fatal: true, want: "P > A > B and P > A both provide the unique service Physics"},
		{gem: `"dependencies": ["Unlisted"]`, fatal: true, want: `add "Gems/Unlisted" to external_subdirectories`},
	} {
		with := func(members string) string {
			if members == "" {
				return "}"
			}
			return ",\n" + members + "}"
		}
		root := testenv.Tree(t, map[string]string{
			"project.json":           `{"project_name": "P", "gem_names": ["A"], "external_subdirectories": ["A", "B", "Unused"]` + with(c.project),
			"engine.json":            `{"engine_name": "o3de", "version": "4.2", "api_versions": {"tools": "1.1"}}`,
			"A/gem.json":             `{"gem_name": "A"` + with(c.gem),
			"B/gem.json":             `{"gem_name": "B", "provided_unique_service": "Physics"}`,
			"Unused/gem.json":        `{"gem_name": "Unused", "dependencies": 7}`,
			"Gems/Unlisted/gem.json": `{"gem_name": "Unlisted"}`,
		})
		_, problems := resolve(t, root, project.Options{O3DE: root})
		if (problems.Err() != nil) != c.fatal || (c.want == "") != (len(problems) == 0) || !strings.Contains(problems.Error(), c.want) {
			t.Errorf("%+v:\n%v", c, problems)
		}
	}
}

func TestOpenRefusesWhatIsNotAProjectOrAnEngine(t *testing.T) {
	root := testenv.Tree(t, map[string]string{"good/project.json": `{"project_name": "P"}`, "bad/project.json": `[]`})
	for dir, want := range map[string]problem.Code{".": project.NoProject, "bad": project.BadManifest, "good": project.NoEngine} {
		if _, err := project.Open(filepath.Join(root, dir), project.Options{O3DE: root}); !errors.Is(err, want) {
			t.Errorf("%s: got %v, want %s", dir, err, want)
		}
	}
}

func TestFacetsOwnKeysAreRead(t *testing.T) {
	p, err := project.Open(testenv.Tree(t, map[string]string{
		"project.json": `{"project_name": "P", "external_subdirectories": ["."],
			"facet": {"level": "a.prefab", "main": "./cmd/game", "gem_modules": ["example.com/w"]}}`,
		"gem.json": `{"gem_name": "A", "facet": {"modules": {
			"runtime": {"c": ["a.c"], "cflags": ["-O2"], "ldflags": ["-lm"]}, "server": {"library": "a.so"}, "editor": {"go": "editor"}}}}`,
	}), project.Options{})
	must(t, err)
	want := []any{"a.prefab", "./cmd/game", []string{"example.com/w"}, project.Modules{
		Runtime: &project.Module{C: []string{"a.c"}, CFlags: []string{"-O2"}, LDFlags: []string{"-lm"}},
		Server:  &project.Module{Library: "a.so"},
		Editor:  &project.Module{Go: "editor"},
	}}
	if diff := cmp.Diff(want, []any{p.Level, p.Main, p.GemModules, p.Known[0].Modules}, cmpopts.IgnoreTypes(problem.Position{})); diff != "" {
		t.Error(diff)
	}
}

func TestEditsChangeNothingElse(t *testing.T) {
	const legacy = "Gem/Code/enabled_gems.cmake"
	root := testenv.Tree(t, map[string]string{
		"project.json": "\uFEFF{\r\n\t\"project_name\": \"P\",\r\n\t\"mine\" : [1.0,\"\\u00e9\"],\r\n" +
			"\t\"gem_names\": [\r\n\t\t\"b\",\r\n\t\t\"C<1\",\r\n\t\t{\"name\": \"C>2\"},\r\n\t\t\"D==1\"\r\n\t]\r\n}",
		legacy: "# set(ENABLED_GEMS Old)\r\nset(ENABLED_GEMS\r\n    E # (kept)\r\n    D\r\n    F \"G\")\r\n",
	})
	m, err := project.Read(root)
	must(t, err)
	if last := m.Gems[len(m.Gems)-1]; len(m.Gems) != 7 || last.Name != "G" || last.Position.String() != legacy+":5" {
		t.Errorf("Gems = %v, the last at %v", m.Gems, last.Position)
	}
	must(t, errors.Join(m.Enable("C >=3", false), m.Disable("D"), m.Disable("G"),
		m.AddGemDir("Gems/É"), m.AddGemDir(filepath.Join(root, "Gems", "É")), m.AddGemModule("example.com/w"), m.Save()))
	if err := m.Disable("D"); !errors.Is(err, project.MissingGem) {
		t.Errorf("disabling twice gave %v", err)
	}
	for name, want := range map[string]string{
		"project.json": "\uFEFF{\r\n\t\"project_name\": \"P\",\r\n\t\"mine\" : [1.0,\"\\u00e9\"],\r\n" +
			"\t\"gem_names\": [\r\n\t\t\"b\",\r\n\t\t\"C>=3\"\r\n\t],\r\n" +
			"\t\"external_subdirectories\": [\r\n\t\t\"Gems/\\u00c9\"\r\n\t],\r\n" +
			"\t\"facet\": {\r\n\t\t\"gem_modules\": [\r\n\t\t\t\"example.com/w\"\r\n\t\t]\r\n\t}\r\n}",
		legacy: "# set(ENABLED_GEMS Old)\r\nset(ENABLED_GEMS\r\n    E # (kept)\r\n    F)\r\n",
	} {
		got, err := os.ReadFile(filepath.Join(root, name))
		must(t, err)
		if diff := cmp.Diff(want, string(got)); diff != "" {
			t.Error(name, diff)
		}
	}
}
