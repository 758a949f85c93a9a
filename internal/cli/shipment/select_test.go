package shipment

import (
	"crypto/ed25519"
	"crypto/x509"
	"errors"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/facet-engine/facet/internal/format/assets"
	"github.com/facet-engine/facet/internal/testenv"
	"github.com/facet-engine/facet/problem"
	"github.com/facet-engine/facet/project"
)

// The halves keep scanners from taking this file for a key.
const privateKey = "-----BEGIN EC PRIV" + "ATE KEY-----\nAAAA\n"

// gameIn makes the project game, which uses the Gem beside it. A content that
// starts with "-> " makes a link.
func gameIn(t *testing.T, files map[string]string) (dir string) {
	plain := map[string]string{"Loot/gem.json": `{"gem_name": "Loot"}`, "private/notes.txt": "", "private/more/a.setreg": `{"A": 1}`}
	for name, content := range files {
		if !strings.HasPrefix(content, "-> ") {
			plain[filepath.Join("game", name)] = content
		}
	}
	dir = filepath.Join(testenv.Tree(t, plain), "game")
	for name, content := range files {
		if target, ok := strings.CutPrefix(content, "-> "); ok {
			link := filepath.Join(dir, name)
			if err := errors.Join(os.MkdirAll(filepath.Dir(link), 0o777), os.Symlink(target, link)); err != nil {
				t.Skip(err)
			}
		}
	}
	return dir
}

func selectIn(t *testing.T, dir, ship string) (shipped []string, refused problem.List) {
	t.Helper()
	manifest := `{"project_name": "game", "gem_names": ["Loot"], "external_subdirectories": ["../Loot"], "facet": {"ship": {` + ship + `}}}`
	if err := errors.Join(os.MkdirAll(dir, 0o777), os.WriteFile(filepath.Join(dir, "project.json"), []byte(manifest), 0o666)); err != nil {
		t.Fatal(err)
	}
	p, err := project.Open(dir, project.Options{})
	if err != nil {
		t.Fatal(err)
	}
	gems, _ := p.Resolve()
	registry, _ := assets.Settings(p, gems, assets.Target{Shipping: true}, nil)
	files, _ := assets.ForProject(p, gems, registry)
	all, _ := files.Files()
	s := NewSelector(t.Context(), p, gems, files)
	s.CheckSettings(registry)
	for _, f := range s.Assets(all, "Levels/start.prefab", filepath.Join(dir, "dist")) {
		shipped = append(shipped, f.Name)
	}
	refused, _ = errors.AsType[problem.List](s.Err())
	return shipped, refused
}

func TestOnlyAssetsAreShipped(t *testing.T) {
	files := map[string]string{".gitignore": ".cache/\ndist/", "ca.pem": "-----BEGIN CERTIFICATE-----"}
	for name := range strings.FieldsSeq(`Levels/a.prefab Sounds/it's.ogg go.sum .env .luarc.json .git/HEAD .github/ci.yml .cache/x user/save Registry/a.setreg
		Levels/.a.prefab1234567890123 dist/match.snapshot Gems/A/gem.json Gems/A/a.GO Gems/A/a.c Gems/A/testdata/x.png Gems/A/liba.so vendor/x/y.txt`) {
		files[name] = ""
	}
	dir := gameIn(t, files)
	install(t, filepath.Join(dir, "out"), "game", "game=", "data/assets/Levels/a.prefab=")
	install(t, dir, "server", "server=")
	got, refused := selectIn(t, dir, "")
	if want := []string{"Levels/a.prefab", "Sounds/it's.ogg", "ca.pem"}; !slices.Equal(got, want) || refused != nil {
		t.Errorf("shipped %v, want %v; refused %v", got, want, refused)
	}
}

func TestADoubtfulFileStopsTheBuildUntilItsCureIsFollowed(t *testing.T) {
	t.Setenv("PATH", "") // there is no git
	der, _ := x509.MarshalPKCS8PrivateKey(ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize)))
	wide := "\xff\xfe" + strings.Join(strings.Split(privateKey, ""), "\x00")
	type tree = map[string]string
	for _, c := range []struct {
		files      tree
		want, ship string // in the refusal, and shipped once it is declared
	}{
		{tree{".gitignore": "\ufeff*.log\r\n", "a[1].log": ""}, "a[1].log: it is ignored", "a[1].log"},
		{tree{"Art/.gitignore": "/raw/", "Art/raw/a.psd": ""}, "Art/raw: it is ignored", "Art/raw/a.psd"},
		{tree{"../.git/info/exclude": "game/todo", "todo": ""}, "todo: it is ignored", "todo"},
		{tree{"Art/.old/a.png": ""}, "Art/.old: it is hidden", "Art/.old/a.png"},
		{tree{"Credentials.JSON": ""}, "name of a key", "Credentials.JSON"},
		{tree{"a.txt": strings.Repeat("x", chunkSize-9) + privateKey}, "a.txt: it holds a private key", "a.txt"},
		{tree{"a.txt": wide}, "holds a private key", "a.txt"},
		{tree{"a.bin": string(der)}, "holds a private key", "a.bin"},
		{tree{"a.pem": "-----BEGIN CERTIFICATE-----\n" + privateKey}, "holds a private key", "a.pem"},
		{tree{"slot1": "FACETSNP\x01\x00\x00\x00 and so on"}, "slot1: it is a saved world", "slot1"},
		{tree{"a.txt": "-> ../private/notes.txt"}, "a.txt: it is a link out", "a.txt"},
		{tree{"docs": "-> ../private"}, "docs: it is a link out", "docs/notes.txt"},
		{tree{"a.txt": "-> .env", ".env": ""}, "to .env, which is hidden", "a.txt"},
		{tree{"a.txt": "-> user/a", "user/a": ""}, "the user's own", "a.txt"},
		{tree{"../Loot/Assets/id_rsa": ""}, "id_rsa: it has the name", "id_rsa"},
		{tree{"../Loot/.gitignore": "*.csv", "../Loot/Assets/a.csv": ""}, "a.csv: it is ignored", "a.csv"},
		{tree{"../Loot/Assets": "-> ../private"}, "Assets: it is a link out", "notes.txt"},
		{tree{".gitignore": "local.*", "Registry/local.setreg": `{"A": 1}`}, "local.setreg: it is ignored", ""},
		{tree{"../Loot/.gitignore": "Registry", "../Loot/Registry/a.setreg": `{"A": 1}`}, "Registry, which is ignored", ""},
		{tree{"Registry/a.setreg": `{"$import": "../user/a.setreg"}`, "user/a.setreg": `{"A": 1}`}, "user/a.setreg: it is among", ""},
		{tree{"Registry/a.setreg": `{"$import": "../../private/more/a.setreg"}`}, "is outside the project", ""},
		{tree{"Registry": "-> ../private/more"}, "Registry, which is a link out", ""},
		{tree{"Registry/a.setreg": `{"URL": "tls://token@localhost"}`}, "sets /URL to a password", ""},
		{tree{"Registry/a.setreg": `{"URL": "nats://me:word@localhost"}`}, "sets /URL to a password", ""},
	} {
		t.Run(c.want, func(t *testing.T) {
			dir := gameIn(t, c.files)
			shipped, refused := selectIn(t, dir, "")
			if shipped != nil || len(refused) != 1 || !strings.Contains(refused.Error(), c.want) {
				t.Fatalf("shipped %v, and refused: %v", shipped, refused)
			}
			advised := regexp.MustCompile(`".*"`).FindString(refused[0].Cure)
			if shipped, refused = selectIn(t, dir, `"include": [`+advised+`]`); strings.Join(shipped, " ") != c.ship || refused != nil {
				t.Errorf("with %s included, shipped %v, and refused: %v", advised, shipped, refused)
			}
			if shipped, refused = selectIn(t, dir, `"exclude": [`+advised+`]`); c.ship != "" && (shipped != nil || refused != nil) {
				t.Errorf("with %s excluded, shipped %v, and refused: %v", advised, shipped, refused)
			}
		})
	}
}

func TestUseAndFoldersDoNotCoverKeys(t *testing.T) {
	dir := gameIn(t, map[string]string{
		".gitignore": "Levels/\nBaked/", "Levels/start.prefab": `{"A": ["baked/a.prefab", "Keys/a.key", "out.txt", "testdata/a.png"]}`,
		"Baked/a.prefab": `{"B": ".maps/a.png"}`, ".maps/a.png": "", "testdata/a.png": "", "Keys/a.key": "", "out.txt": "-> ../private/notes.txt",
		"Made/a.png": "", "Made/a.go": "", "Made/b.pem": "", "Made/.gitignore": "*",
	})
	shipped, refused := selectIn(t, dir, `"include": ["Made/**"]`)
	var stopped []string
	for _, p := range refused {
		stopped = append(stopped, p.Position.File)
	}
	if got := strings.Join(shipped, " ") + "; " + strings.Join(stopped, " "); got != ".maps/a.png Baked/a.prefab Levels/start.prefab Made/a.png testdata/a.png; Keys/a.key Made/b.pem out.txt" {
		t.Errorf("shipped and refused: %s", got)
	}
}

func TestARepositoryThatIgnoresTheWholeProjectHasNoSay(t *testing.T) {
	dir := gameIn(t, map[string]string{"../.git/HEAD": "", "../.gitignore": "*", "a.png": ""})
	if shipped, refused := selectIn(t, dir, ""); len(shipped) != 1 || refused != nil {
		t.Errorf("shipped %v, and refused: %v", shipped, refused)
	}
}

func TestIgnoringAgreesWithGit(t *testing.T) {
	testenv.Tool(t, "git")
	lines := []string{
		"a", "/a", "a/", "b/*", "b/**", "**/a", "a/**/x.log", "*.log", "!*.log", "!a", "!b/", "!y z", "*", "!*/", "[!a]", "[a-b]/x.*",
		"{a,b}", `y\ z`, "x.log  ", `\#c`, "#c", "?.l*g", "a**", "**/b/**", "!/a/b", "[",
	}
	random, files := rand.New(rand.NewPCG(1, 2)), map[string]string{"kept/.gitignore": "*", "kept/added": ""}
	for i := range 40 {
		for _, folder := range []string{"", "a/", "b/", "a/b/", "b/a/"} {
			folder = strconv.Itoa(i) + "/" + folder
			for _, name := range []string{"x.log", "y z", "#c", "{a,b}"} {
				files[folder+name] = ""
			}
			for range random.IntN(3) {
				files[folder+".gitignore"] += lines[random.IntN(len(lines))] + "\n"
			}
		}
	}
	dir := testenv.Tree(t, files)
	var out []byte
	for _, args := range []string{"init", "add -f kept/added", "ls-files -z --others --ignored --exclude-standard"} {
		var err error
		if out, err = exec.Command("git", append([]string{"-C", dir}, strings.Fields(args)...)...).Output(); err != nil {
			t.Fatal(args, err)
		}
	}
	byGit, ours := strings.Split(string(out), "\x00"), gitIgnores{t.Context(), map[[2]string]*gitFolder{}}
	for name := range files {
		if got := ours.ignored(dir, filepath.Join(dir, name)) != ""; got != slices.Contains(byGit, name) {
			t.Errorf("%s: ignored is %v, and git says otherwise", name, got)
		}
	}
}
