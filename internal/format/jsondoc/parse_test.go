package jsondoc_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/facet-engine/facet/internal/format/jsondoc"
	"github.com/facet-engine/facet/problem"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func parse(t testing.TB, text string) *jsondoc.Node {
	t.Helper()
	n, err := jsondoc.Parse("f", []byte(text), lenient)
	must(t, err)
	return n
}

func TestFilesAsPeopleSaveThemReadLikeCleanOnes(t *testing.T) {
	const want = `{"z":18446744073709551615,"a":[1.50,"http://x/*y*/,]"]}`
	for name, text := range map[string]string{
		"clean":           want,
		"byte order mark": "\uFEFF" + want,
		"CRLF and tabs":   "{\r\n\t\"z\": 18446744073709551615,\r\n\t\"a\": [1.50, \"http://x/*y*/,]\"]\r\n}\r\n",
		"comments":        "/* \" */" + strings.Replace(want, ",", ", // it's \"\n", 1) + "// end",
		"trailing commas": strings.Replace(want, `"]}`, `",/**/],}`, 1),
		"trailing text":   want + "} and more",
		"repeated name":   `{"a":0,` + want[1:],
	} {
		if got := parse(t, text).String(); got != want {
			t.Errorf("%s: got %s", name, got)
		}
	}
	if got := parse(t, "\"caf\xe9\"").Text(); got != "caf\xe9" {
		t.Errorf("invalid UTF-8 became %q", got)
	}
}

func TestUnreadableFilesAreNamedForWhatTheyAre(t *testing.T) {
	for _, c := range []struct {
		text string
		code problem.Code
		want string
	}{
		{" \n", jsondoc.EmptyFile, "f: the file is empty"},
		{"version https://git-lfs.github.com/spec/v1\noid sha256:00\n", jsondoc.LFSPointer, "git lfs pull"},
		{"{\n<<<<<<< HEAD\n\"a\": 1\n=======\n>>>>>>> b\n}", jsondoc.MergeConflict, "f:2:1: "},
		{"\xff\xfe{\x00}\x00", jsondoc.WrongEncoding, "save it as UTF-8"},
		{"\x00{\x00}", jsondoc.WrongEncoding, "UTF-16"},
		{strings.Repeat("[", 100_000), jsondoc.TooDeep, "f:1:257: "},
		{"{\n  // why\n}", jsondoc.InvalidJSON, "f:2:3: this kind of file cannot have comments"},
		{"\uFEFF[1,\n]", jsondoc.InvalidJSON, "f:1:3: there is a comma before"},
		{`{"a": 1,}`, jsondoc.InvalidJSON, "f:1:8: there is a comma before"},
		{"{}\r\n}", jsondoc.InvalidJSON, "f:2:1: there is text after"},
		{`{"a": [1`, jsondoc.InvalidJSON, "the file ends before"},
		{`{"a": "C:\Data"}`, jsondoc.InvalidJSON, "write a backslash"},
		{"{\"a\": 1\n \"b\": 2}", jsondoc.InvalidJSON, "f:2:2: invalid JSON"},
	} {
		_, err := jsondoc.Parse("f", []byte(c.text), jsondoc.Options{})
		if !errors.Is(err, c.code) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.30q: got %v, want %s with %q", c.text, err, c.code, c.want)
		}
	}
	for _, text := range []string{"[,]", "[1,,]", `{"a":,}`, "[1 /* open"} {
		if _, err := jsondoc.Parse("f", []byte(text), lenient); !errors.Is(err, jsondoc.InvalidJSON) {
			t.Errorf("%q: got %v", text, err)
		}
	}
}

func TestReadFileRefusesAHugeFileUnread(t *testing.T) {
	path := filepath.Join(t.TempDir(), "huge")
	if _, err := jsondoc.ReadFile(nil, path, "f"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("an absent file gave %v", err)
	}
	must(t, os.WriteFile(path, nil, 0o600))
	must(t, os.Truncate(path, jsondoc.MaxSize+1))
	if _, err := jsondoc.ReadFile(nil, path, "f"); !errors.Is(err, jsondoc.TooLarge) {
		t.Errorf("got %v", err)
	}
}

func TestValuesRememberTheirFileThroughAMerge(t *testing.T) {
	patch, err := jsondoc.Parse("patch", []byte("{\"a\":\r\n {\"c\": 3}}"), lenient)
	must(t, err)
	a := jsondoc.Merge(parse(t, `{"a": {"b": 1, "c": 2}}`), patch).Clone().Get("a")
	for got, want := range map[problem.Position]string{
		a.Get("b").Position(): "f:1:13", a.Get("c").Position(): "patch:2:8", a.Get("c").NamePosition(): "patch:2:3",
	} {
		if got.String() != want {
			t.Errorf("got %v, want %s", got, want)
		}
	}
}

func TestFloatsAreWrittenAsO3DEWritesThem(t *testing.T) {
	for v, want := range map[float64]string{
		2: "2.0", float64(float32(0.1)): "0.10000000149011612", 9.5367431640625e-7: "9.5367431640625e-7", -1e30: "-1e30",
	} {
		if got := jsondoc.NewFloat(v).Text(); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{"\uFEFF{\"a\": [1, 2,], // c\r\n\"a\": {/**/}} x", `["\ud83d", -0.1e5, null]`, "<<<<<<< a"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		doc, err := jsondoc.ParseDocument("f", data, lenient)
		if err != nil {
			if p, ok := errors.AsType[*problem.Problem](err); !ok || p.Cure == "" {
				t.Fatalf("the error has no cure: %v", err)
			}
			return
		}
		if got := doc.Bytes(); string(got) != string(data) {
			t.Fatalf("saving gave %q", got)
		}
		if doc.Root.Len() > 0 {
			doc.Root.RemoveAt(0)
			if saved := doc.Bytes(); parse(t, string(saved)).String() != doc.Root.String() {
				t.Fatalf("after a removal, saving gave %q", saved)
			}
		}
	})
}
