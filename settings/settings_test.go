package settings_test

import (
	"errors"
	"fmt"
	"net/netip"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/fstest"
	"time"

	"github.com/spf13/pflag"

	"github.com/facet-engine/facet/internal/testenv"
	"github.com/facet-engine/facet/problem"
	"github.com/facet-engine/facet/settings"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

type files = map[string]string

// merge merges the folder R of the given files.
func merge(tree files, tags ...string) (*settings.Registry, problem.List) {
	fsys := fstest.MapFS{}
	for name, text := range tree {
		fsys[name] = &fstest.MapFile{Data: []byte(text)}
	}
	r := &settings.Registry{}
	return r, r.MergeFolder(settings.Source{FS: fsys, Path: "R"}, settings.Selection{Specializations: tags, Platform: "Linux"})
}

func compact(r *settings.Registry) string {
	data, _ := r.JSON("")
	return strings.Join(strings.Fields(string(data)), "")
}

func TestFilesMergeInOrder(t *testing.T) {
	want := []string{
		"A.setreg", "Platform/Linux/a.setreg", "a.Y.setreg", "a.x.setreg", "Platform/Linux/a.x.setreg", "a.x.y.setreg", "Z.setreg", "b.setreg",
	}
	tree := files{}
	for _, name := range append([]string{"a.z.setreg", "a.x.x.setreg", "a.setregstub", "Platform/Mac/a.setreg", "sub/a.setreg"}, want...) {
		tree["R/"+name] = fmt.Sprintf(`{%q: 1}`, name)
	}
	r, problems := merge(tree, "y", "X")
	if got := r.Keys(""); !slices.Equal(got, want) || len(problems) > 0 {
		t.Errorf("got %v, want %v; problems: %v", got, want, problems)
	}
}

func TestMerging(t *testing.T) {
	bomb := files{"R/a.setreg": `{"$import": "0.json"}`, "R/9.json": `{}`}
	for i := range 9 {
		bomb[fmt.Sprintf("R/%d.json", i)] = "{" + strings.Repeat(fmt.Sprintf(`"$import": "%d.json",`, i+1), 10) + `"a": 1}`
	}
	for _, c := range []struct {
		name          string
		tree          files
		want, problem string
	}{
		{"no folder", files{}, `{}`, ""},
		{"merge patches", files{"R/a.setreg": `{"a": {"b": 1, "c": [1]}, "d": 1}`, "R/b.setreg": `{"a": {"c": [2]}, "d": 5, "d": null,} // x`},
			`{"a":{"b":1,"c":[2]}}`, ""},
		{"a broken file fails alone", files{"R/a.setreg": ``, "R/b.setreg": `{"b": 1}`}, `{"b":1}`, "R/a.setreg: the file is empty"},
		{"a brace too many", files{"R/a.setreg": `{"a": {"b": 1}}, "c": 2}`}, `{"a":{"b":1}}`, "R/a.setreg:1:16: there is text after the end"},
		{"an array", files{"R/a.setreg": `[]`}, `{}`, "R/a.setreg:1:1: the file holds an array"},
		{"a patch ends at its failure", files{"R/a.setregpatch": `[{"op": "add", "path": "/a", "value": 1},
{"op": "remove", "path": "/x"}, {"op": "add", "path": "/b", "value": 1}]`}, `{"a":1}`, "R/a.setregpatch:2:1: "},
		{"a tie", files{"R/a.setreg": `{}`, "R/a.setregpatch": `[]`, "R/b.setreg": `{"b": 1}`}, `{}`, "R: a.setreg and a.setregpatch have no order"},
		{"imports", files{
			"R/a.setreg": `{"o": {"a": 0, "b": {"x": 0}, "$import": "../in/1.json", "c": {"y": 0},
				"$import": {"filename": "../in/2.json", "patch": {"d": null, "e": 5}}}}`,
			"in/1.json": `{"a": 1, "b": {"y": 1}, "c": {"x": 1}, /* nested */ "$import": "2.json"}`,
			"in/2.json": `{"d": 2}`,
		}, `{"o":{"a":1,"b":{"x":0,"y":1},"c":{"y":0},"d":2,"e":5}}`, ""},
		{"an imported patch", files{"R/a.setreg": `{"l": [{"a": [1], "$import": "p.jsonpatch"}]}`, "R/p.jsonpatch": `[{"op": "add", "path": "/a/-", "value": 2}]`},
			`{"l":[{"a":[1,2]}]}`, ""},
		{"a missing import", files{"R/a.setreg": `{"a": 1, "$import": "x"}`}, `{}`, "R/a.setreg:1:21: there is no R/x to import"},
		{"an import cycle", files{"R/a.setreg": `{"$import": "x"}`, "R/x": `{"$import": "./a.setreg"}`}, `{}`, "R/a.setreg > R/x > R/a.setreg"},
		{"a trailing comma in an import", files{"R/a.setreg": `{"$import": "x"}`, "R/x": `{"a": 1,}`}, `{}`, "R/x:1:8: there is a comma"},
		{"imports that multiply", bomb, `{}`, "R/a.setreg imports over the limit"},
	} {
		r, problems := merge(c.tree)
		if got := compact(r); got != c.want || (c.problem == "") != (len(problems) == 0) || !strings.Contains(problems.Error(), c.problem) {
			t.Errorf("%s: got %s and %q, want %s and %q", c.name, got, problems, c.want, c.problem)
		}
	}
}

func TestWhatIsMergedCanAlwaysBeReadBack(t *testing.T) {
	nest := func(depth int, inner string) string {
		return strings.Repeat(`{"a": `, depth) + inner + strings.Repeat("}", depth)
	}
	chain := func(imports, depth int) files {
		tree := files{"R/a.setreg": `{"$import": "1"}`, fmt.Sprint("R/", imports): nest(depth, "{}")}
		for i := 1; i < imports; i++ {
			tree[fmt.Sprint("R/", i)] = nest(depth, fmt.Sprintf(`{"$import": "%d"}`, i+1))
		}
		return tree
	}
	patch := func(op string, steps int) files {
		return files{"R/a.setreg": `{"b": [[1]], "a": ` + nest(254, "{}") + "}", "R/b.setregpatch": fmt.Sprintf(
			`[{"op": %q, "from": "/b", "value": [[1]], "path": %q}]`, op, strings.Repeat("/a", steps))}
	}
	type row struct {
		tree    files
		problem string
	}
	cases := map[string]row{
		"the longest chain": {chain(32, 0), ""},
		"a longer one":      {chain(33, 0), "R/32:1:13: R/a.setreg nests imports over the limit of 32"},
		"256 deep in all":   {chain(3, 85), ""},
		"257 deep in all":   {chain(2, 128), "R/a.setreg: the settings would be nested over the limit of 256"},
	}
	for _, op := range []string{"add", "replace", "copy", "move"} {
		cases[op+" to 256"] = row{patch(op, 254), ""}
		cases[op+" to 257"] = row{patch(op, 255), "nested over 256 deep"}
	}
	for name, c := range cases {
		r, problems := merge(c.tree)
		if (c.problem == "") != (len(problems) == 0) || !strings.Contains(problems.Error(), c.problem) {
			t.Errorf("%s: got %q, want %q", name, problems, c.problem)
		}
		data, _ := r.JSON("")
		if err := new(settings.Registry).UnmarshalJSON(data); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
	if err := new(settings.Registry).Set(strings.Repeat("/a", 256), []int{}); !errors.Is(err, settings.OverLimit) {
		t.Errorf("Set gave %v", err)
	}
}

func TestFlagsActInOrder(t *testing.T) {
	dir := testenv.Tree(t, files{
		"list.setreg": `[1]`, "add.setregpatch": `[{"op": "add", "path": "/-", "value": 2}]`,
		"outer.setreg": `{"$import": "in/inner.json"}`, "in/inner.json": `{"i": 1}`,
	})
	file := func(name string) string { return "--regset-file=" + filepath.Join(dir, name) }
	for want, args := range map[string][]string{
		`{"a":true,"b":16,"c":8,"d":18446744073709551615,"e":1000.0,"f":-1}`: {
			"--regset=a=true", "--regset= /b : 0x10 ", "--regset=c=010", "--regset=d=18446744073709551615", "--regset=e=1e3", "--regset=f=-1"},
		`{"a":"","b":"[1]","c":"x=y:z,w","d":"1_0","e":"inf","f":"True"}`: {
			"--regset=a=", "--regset=b=[1]", "--regset=c=x=y:z,w", "--regset=d=1_0", "--regset=e=inf", "--regset=f=True"},
		`{"a":{"c":{"d":2}}}`: {"--regset=a/b=1", "--regremove=/a", "--regremove=/absent", "--regset=a/c=1", "--regset=a/c/d=2"},
		`{"l":[0,2,3]}`:       {file("list.setreg::/l"), file("add.setregpatch::l"), "--regset=l/0=0", "--regset=l/-=3"},
		`{"i":1,"piped":1}`:   {file("outer.setreg"), "--regset-file=-"},
	} {
		overrides := settings.Overrides{Stdin: strings.NewReader(`{"piped": 1}`)}
		flags := pflag.NewFlagSet("", pflag.ContinueOnError)
		overrides.AddFlags(flags)
		must(t, flags.Parse(args))
		for range 2 {
			var r settings.Registry
			must(t, overrides.Apply(&r).Err())
			if got := compact(&r); got != want {
				t.Errorf("%v: got %s, want %s", args, got, want)
			}
		}
		if !slices.Equal(overrides.Args(), args) {
			t.Errorf("Args = %v, want %v", overrides.Args(), args)
		}
	}
}

func TestAValueOfTheWrongTypeNamesItsLineAndChangesNothing(t *testing.T) {
	type config struct {
		Name    string
		MaxSize uint8
		Wait    time.Duration
		Peers   []netip.Addr
		On      bool
	}
	for member, want := range map[string]string{
		`"max_size": 300`:  "R/a.setreg:2:13: the setting /G/max_size is 300; make it a whole number from 0 to 255",
		`"Wait": 5e30`:     `R/a.setreg:2:9: the setting /G/Wait is 5e30; make it a duration such as "1.5s"`,
		`"Wait": "soon"`:   `R/a.setreg:2:9: the setting /G/Wait is "soon"; make it a duration`,
		`"On": "yes"`:      `the setting /G/On is "yes"; make it true or false`,
		`"Peers": {"a":1}`: "the setting /G/Peers is an object; make it an array",
		`"Peers": ["x"]`:   `R/a.setreg:2:11: the setting /G/Peers/0 is "x"; make it a valid netip.Addr (`,
	} {
		r, _ := merge(files{"R/a.setreg": `{"G": {"Name": "new",` + "\n" + member + "}}"})
		got := config{Name: "default"}
		if err := r.Decode("/G", &got); !errors.Is(err, settings.WrongType) || !strings.Contains(err.Error(), want) || got.Name != "default" {
			t.Errorf("%s: got %v with the name %q, want %s", member, err, got.Name, want)
		}
	}
}

func TestNilAndZeroRegistriesAreEmpty(t *testing.T) {
	for _, r := range []*settings.Registry{nil, {}} {
		port := 80
		must(t, r.Decode("/Port", &port))
		if port != 80 || compact(r) != "{}" || len(r.Keys("")) > 0 || r.Origins("") != nil {
			t.Errorf("got port %d in %s", port, compact(r))
		}
		if err := r.Decode("Port", &port); !errors.Is(err, settings.BadPointer) {
			t.Errorf("a pointer with no slash gave %v", err)
		}
	}
}

func TestTheMergedDocumentLoadsBackExactly(t *testing.T) {
	var r, loaded settings.Registry
	must(t, r.Set("/a", map[string]any{"$import": "x", "id": uint64(1<<64 - 1), "none": nil, "wait": time.Second}))
	data, err := r.MarshalJSON()
	must(t, err)
	must(t, loaded.UnmarshalJSON(data))
	if got, want := compact(&loaded), `{"a":{"$import":"x","id":18446744073709551615,"none":null,"wait":"1s"}}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestManyGoroutinesShareARegistry(t *testing.T) {
	var r settings.Registry
	var group sync.WaitGroup
	for i := range 32 {
		group.Go(func() {
			var all map[string]int
			if err := errors.Join(r.Set(fmt.Sprint("/", i), i), r.Decode("", &all)); err != nil || all[fmt.Sprint(i)] != i {
				t.Errorf("%d read %v, %v", i, all, err)
			}
		})
	}
	group.Wait()
}

func FuzzMerge(f *testing.F) {
	f.Add(`{"a": {"$import": {"filename": "b.setregpatch", "patch": 1}, "c": [{"$import": "x"}],}}`, `[{"op": "copy", "from": "", "path": "/a"}]`)
	f.Add(`{"a": [1, {"b": null}]}`, `[{"op": "move", "from": "/a/1", "path": ""}]`)
	f.Add(`{}`, `[{"op": "replace", "path": "", "value": 1}]`)
	f.Fuzz(func(t *testing.T, merged, patch string) {
		r, _ := merge(files{"R/a.setreg": merged, "R/b.setregpatch": patch})
		data, err := r.MarshalJSON()
		must(t, err)
		var loaded settings.Registry
		if err := loaded.UnmarshalJSON(data); err != nil && !strings.Contains(err.Error(), "nested") {
			t.Errorf("%s does not load back: %v", data, err)
		}
	})
}

func TestADurationIsSecondsOrText(t *testing.T) {
	r, _ := merge(files{"R/a.setreg": `{"Waits": [2, 25e-2, "1m30s"]}`})
	var got [3]time.Duration
	if must(t, r.Decode("/Waits", &got)); got != [3]time.Duration{2 * time.Second, 250 * time.Millisecond, 90 * time.Second} {
		t.Errorf("got %v", got)
	}
}
