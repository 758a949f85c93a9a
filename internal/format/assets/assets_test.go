package assets_test

import (
	"errors"
	"flag"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/facet-engine/facet/internal/format/assets"
	"github.com/facet-engine/facet/internal/testenv"
	"github.com/facet-engine/facet/project"
	"github.com/facet-engine/facet/settings"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func resolve(t testing.TB, dir string, options project.Options) (*project.Project, []*project.Gem) {
	t.Helper()
	p, err := project.Open(dir, options)
	must(t, err)
	gems, problems := p.Resolve()
	must(t, problems.Err())
	return p, gems
}

// arena makes a project with an engine, a Gem of its own and a built-in one.
func arena(t *testing.T, files map[string]string) (*project.Project, []*project.Gem) {
	files["game/project.json"] = `{"project_name": "Arena", "gem_names": ["Combat", "Metrics"], "external_subdirectories": ["Gems/Combat"]}`
	files["game/Gems/Combat/gem.json"] = `{"gem_name": "Combat", "version": "1.2"}`
	files["o3de/engine.json"] = `{"engine_name": "o3de"}`
	root := testenv.Tree(t, files)
	return resolve(t, filepath.Join(root, "game"), project.Options{
		O3DE: filepath.Join(root, "o3de"), UserDir: filepath.Join(root, "home"),
		BuiltIn: fstest.MapFS{
			"metrics/gem.json":          {Data: []byte(`{"gem_name": "Metrics"}`)},
			"metrics/Assets/board.txt":  {Data: []byte("built in")},
			"metrics/Registry/a.setreg": {Data: []byte(`{"Port": 9090}`)},
		},
	})
}

func open(t testing.TB, p *project.Project, gems []*project.Gem) *assets.FS {
	t.Helper()
	registry, problems := assets.Settings(p, gems, assets.Target{Kind: assets.Editor}, nil)
	files, more := assets.ForProject(p, gems, registry)
	if problems = append(problems, more...); len(problems) > 0 {
		t.Fatal(problems)
	}
	return files
}

func processor(members string) string {
	return `{"Amazon": {"AssetProcessor": {"Settings": {` + members + `}}}}`
}

func TestFoldersActAsOneFileSystemWithoutCase(t *testing.T) {
	root := testenv.Tree(t, map[string]string{
		"a/Prefabs/Car.prefab": "first", "b/prefabs/car.prefab": "second", "b/prefabs/Big Tree.prefab": "tree",
	})
	files := assets.New(filepath.Join(root, "absent"), filepath.Join(root, "a"), filepath.Join(root, "b"))
	must(t, fstest.TestFS(files, "Prefabs/Car.prefab", "Prefabs/Big Tree.prefab"))
	for name, want := range map[string]string{"prefabs/car.prefab": "first", "PREFABS/big tree.PREFAB": "tree"} {
		got, err := fs.ReadFile(files, name)
		must(t, err)
		located, err := os.ReadFile(files.Locate(name))
		must(t, err)
		if string(got) != want || string(located) != want {
			t.Errorf("%s: read %q and located %q, want %q", name, got, located, want)
		}
	}
	for _, name := range []string{"Prefabs/Bus.prefab", "../a/Prefabs/Car.prefab"} {
		if _, err := files.Open(name); !errors.Is(err, fs.ErrNotExist) || files.Locate(name) != "" {
			t.Errorf("%s: error %v, located at %q", name, err, files.Locate(name))
		}
	}
}

func TestScanFoldersAreSearchedInOrder(t *testing.T) {
	p, gems := arena(t, map[string]string{
		"game/Registry/scan.setreg": processor(`
			"ScanFolder Early": {"watch": "@GEMROOT:Combat@/Early", "order": 50},
			"ScanFolder Absent": {"watch": "@GEMROOT:Absent@/Assets"},
			"ScanFolder Top": {"watch": "@ROOT@", "order": 10000, "recursive": 0}`),
		"game/1": "project", "game/Gems/Combat/Early/1": "early",
		"game/Gems/Combat/Early/2": "early", "game/Gems/Combat/Assets/2": "gem",
		"game/Gems/Combat/Assets/3": "gem", "o3de/3": "top",
		"o3de/4": "top", "o3de/Assets/Engine/4": "engine",
		"o3de/Assets/Engine/5": "engine", "o3de/Assets/Editor/5": "editor",
		"o3de/Assets/Editor/6": "editor",
	})
	files := open(t, p, gems)
	for name, want := range map[string]string{
		"1": "project", "2": "early", "3": "gem", "4": "top", "5": "engine", "6": "editor",
		"Board.txt": "built in", "Assets/Editor/6": "",
	} {
		if got, _ := fs.ReadFile(files, name); string(got) != want {
			t.Errorf("%s = %q, want %q", name, got, want)
		}
	}
}

func TestAProjectCanPutItsOwnGemsFirst(t *testing.T) {
	p, gems := arena(t, map[string]string{
		"game/Registry/scan.setreg": processor(`"ProjectRelativeGemsScanFolderPriority": "higher"`),
		"game/a":                    "project", "game/Gems/Combat/Assets/a": "gem",
	})
	if got, _ := fs.ReadFile(open(t, p, gems), "a"); string(got) != "gem" {
		t.Errorf("read the %s's file", got)
	}
}

func TestFilesLeavesOutWhatIsNotAnAsset(t *testing.T) {
	tree := map[string]string{
		"game/Registry/scan.setreg":                       processor(`"Exclude WIP": {"pattern": ".*\\\\/wip\\\\/.*"}`),
		"game/Gems/Combat/AssetProcessorGemConfig.setreg": processor(`"Exclude Tests": {"glob": "*/TESTS/*"}, "Exclude One": {"glob": "old?.prefab"}`),
	}
	for _, name := range []string{
		"a", "Levels/user/b", "Gems/Combat/Assets/A", "Gems/Combat/Assets/c",
		"old1", "Levels/WIP/x", "Levels/Tests/deep/x", ".facet/x", ".git/x", "user/x", "Cache/x", "build/x", "out/x",
	} {
		tree["game/"+name+".prefab"] = ""
	}
	tree["game/out/CMakeCache.txt"] = ""
	p, gems := arena(t, tree)
	if err := os.Symlink(p.Dir, filepath.Join(p.Dir, "Levels", "loop")); err != nil {
		t.Logf("going on without a loop of links: %v", err)
	}
	got, problems := open(t, p, gems).Files()
	got = slices.DeleteFunc(got, func(f assets.File) bool { return !strings.HasSuffix(f.Name, ".prefab") })
	want := []assets.File{
		{Name: "Levels/user/b.prefab", Path: filepath.Join(p.Dir, "Levels", "user", "b.prefab")},
		{Name: "a.prefab", Path: filepath.Join(p.Dir, "a.prefab")},
		{Name: "A.prefab", Path: filepath.Join(gems[0].Dir, "Assets", "A.prefab"), Shadowed: true},
		{Name: "c.prefab", Path: filepath.Join(gems[0].Dir, "Assets", "c.prefab")},
	}
	if diff := cmp.Diff(want, got); diff != "" || len(problems) > 0 {
		t.Error(diff, problems)
	}
}

func TestAnUnusablePatternIsAWarningAtItsLine(t *testing.T) {
	p, gems := arena(t, map[string]string{"game/Registry/scan.setreg": processor("\n" + `"Exclude X": {"pattern": "b(?!a)"}`)})
	registry, _ := assets.Settings(p, gems, assets.Target{}, nil)
	_, problems := assets.ForProject(p, gems, registry)
	if problems.Err() != nil || !errors.Is(problems, assets.BadExclude) || !strings.HasPrefix(problems.Error(), "Registry/scan.setreg:2:") {
		t.Errorf("problems = %v", problems)
	}
}

func names(files []assets.File) (texts string) {
	for _, f := range files {
		if name, ok := strings.CutSuffix(f.Name, ".txt"); ok && f.Path != "" {
			texts += name + " "
		}
	}
	return strings.TrimSpace(texts)
}

func TestAPatternMayLookAheadAtItsStart(t *testing.T) {
	for pattern, want := range map[string]string{
		`^(?!.*Keep).*\\\\.txt`:         "notes/keep",
		`(?!(a)|(notes/[k)]))(?=.*s).*`: "a notes/keep",
		`(?=notes/).*|a.*`:              "a notes/keep notes/secret", // it cannot be used
	} {
		p, gems := arena(t, map[string]string{
			"game/Registry/scan.setreg": processor(`"Exclude X": {"pattern": "` + pattern + `"}`),
			"game/a.txt":                "", "game/notes/keep.txt": "", "game/notes/secret.txt": "",
		})
		registry, _ := assets.Settings(p, gems, assets.Target{}, nil)
		fsys, problems := assets.ForProject(p, gems, registry)
		if files, _ := fsys.Files(); names(files) != want || errors.Is(problems, assets.BadExclude) != strings.Contains(want, "secret") {
			t.Errorf("%s: got %q, %v", pattern, names(files), problems)
		}
	}
}

func TestAScanFolderIsListedOnlyForItsPlatforms(t *testing.T) {
	p, gems := arena(t, map[string]string{
		"game/Registry/scan.setreg": processor(`"Platform pc": {"tags": "tools,renderer"},
			"ScanFolder A": {"watch": "Desk", "order": 1, "include": "Tools, mac"}, "ScanFolder B": {"watch": "Art", "order": 2, "exclude": "server"}`),
		"game/Desk/desk.txt": "", "game/Art/art.txt": "",
	})
	for target, want := range map[assets.Target]string{
		{GOOS: "windows"}: "desk art", {GOOS: "darwin"}: "desk art", {GOOS: "android"}: "art", {GOOS: "windows", Kind: assets.Server}: "desk",
	} {
		registry, _ := assets.Settings(p, gems, target, nil)
		if files, _ := open(t, p, gems).FilesFor(target, registry); names(files) != want {
			t.Errorf("%+v: got %q, want %q", target, names(files), want)
		}
	}
}

func TestSettingsLayersAndTargets(t *testing.T) {
	p, gems := arena(t, map[string]string{
		"o3de/Registry/a.setreg":                      `{"A": "engine", "B": "engine"}`,
		"game/Gems/Combat/Registry/a.setreg":          `{"B": "gem", "C": "gem"}`,
		"game/Registry/a.setreg":                      `{"C": "project", "D": "project"}`,
		"home/Registry/a.setreg":                      `{"D": "home", "E": "home"}`,
		"game/user/Registry/a.setreg":                 `{"E": "user"}`,
		"game/Registry/k.arena_gamelauncher.setreg":   `{"Kind": "client"}`,
		"game/Registry/k.server.setreg":               `{"Kind": "server"}`,
		"game/Registry/k.editor.setreg":               `{"Kind": "editor"}`,
		"game/Registry/k.hard.setreg":                 `{"Mode": "hard"}`,
		"game/Registry/Platform/Mac/k.release.setreg": `{"Mode": "mac"}`,
	})
	for _, c := range []struct {
		target assets.Target
		args   []string
		want   string // A to E, Kind, Mode
	}{
		{assets.Target{}, nil, "engine gem project home user client "},
		{assets.Target{Kind: assets.Server}, []string{"--regset=E=flag"}, "engine gem project home flag server "},
		{assets.Target{Kind: assets.Editor}, []string{"--regset=O3DE/Settings/Specializations/hard=true"}, "engine gem project home user editor hard"},
		{assets.Target{GOOS: "darwin", Shipping: true}, nil, "engine gem project project  client mac"},
	} {
		var overrides settings.Overrides
		flags := flag.NewFlagSet("", flag.ContinueOnError)
		overrides.AddFlags(flags)
		must(t, flags.Parse(c.args))
		registry, problems := assets.Settings(p, gems, c.target, &overrides)
		must(t, problems.Err())
		var s struct {
			A, B, C, D, E, Kind, Mode string
			Port                      int
		}
		must(t, registry.Decode("", &s))
		if got := strings.Join([]string{s.A, s.B, s.C, s.D, s.E, s.Kind, s.Mode}, " "); got != c.want || s.Port != 9090 {
			t.Errorf("%+v %v: got %q and port %d, want %q and 9090", c.target, c.args, got, s.Port, c.want)
		}
		if got := registry.Keys("/O3DE/Gems"); !slices.Equal(got, []string{"Combat", "Metrics"}) {
			t.Errorf("active Gems = %v", got)
		}
	}
}

func TestCorpusProjectHidesItsBrokenTestAssets(t *testing.T) {
	engine := testenv.Shared(t, "corpus", "o3de")
	p, gems := resolve(t, filepath.Join(engine, "AutomatedTesting"), project.Options{O3DE: engine})
	files, problems := open(t, p, gems).Files()
	has := func(part string) bool {
		return slices.ContainsFunc(files, func(f assets.File) bool { return strings.Contains(f.Name, part) })
	}
	if len(problems) > 0 || has("corrupted_prefab") || !has("Levels/") {
		t.Errorf("%d files, corrupted ones: %v, problems: %v", len(files), has("corrupted_prefab"), problems)
	}
}
