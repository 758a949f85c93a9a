package settings_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/facet-engine/facet/settings"
)

func list(n int, item func(i int) string) string {
	items := make([]string, n)
	for i := range items {
		items[i] = item(i)
	}
	return strings.Join(items, ",")
}

func times(n int, item string) string { return list(n, func(int) string { return item }) }

// doubling is a patch that puts a value in an array, and doubles that n times.
func doubling(name, value string, n int) string {
	return fmt.Sprintf(`[{"op": "add", "path": "/%s", "value": [%s]}, %s]`, name, value,
		times(n, fmt.Sprintf(`{"op": "copy", "from": "/%s", "path": "/%[1]s/-"}`, name)))
}

func TestSmallFilesCannotMakeHugeSettings(t *testing.T) {
	long := strings.Repeat("x", 100_000)
	members := list(1000, func(i int) string { return fmt.Sprintf(`"%d": 0`, i) })
	manyPatches, manyImporters := files{}, files{"big.json": `"` + long + `"`}
	for i := range 4 {
		manyPatches[fmt.Sprintf("R/z%d.setregpatch", i)] = doubling(fmt.Sprint("Big", i), `"`+long+`"`, 8)
		manyImporters[fmt.Sprintf("R/z%d.setreg", i)] = fmt.Sprintf(`{"Big%d": [%s]}`, i, times(200, `{"$import": "../big.json"}`))
	}
	for name, c := range map[string]struct {
		files files
		want  error
	}{
		"a string, copied":      {files{"R/z.setregpatch": doubling("Big", `"`+long+`"`, 18)}, settings.FailedPatch},
		"a key, copied":         {files{"R/z.setregpatch": doubling("Big", `{"`+long+`": 0}`, 18)}, settings.FailedPatch},
		"a number, copied":      {files{"R/z.setregpatch": doubling("Big", "0."+strings.Repeat("1", 100_000), 18)}, settings.FailedPatch},
		"escapes, copied":       {files{"R/z.setregpatch": doubling("Big", `"`+strings.Repeat("<", 100_000)+`"`, 8)}, settings.FailedPatch},
		"copies in many files":  {manyPatches, settings.OverLimit},
		"imports in many files": {manyImporters, settings.OverLimit},
		"copies in many imports": {files{
			"R/z.setreg": `{"Big": [` + times(100, `{"$import": "../p.setregpatch"}`) + `]}`, "p.setregpatch": doubling("Big", `"`+long+`"`, 7),
		}, settings.FailedPatch},
		"many small values imported": {files{
			"R/z.setreg": `{"Big": [` + times(1000, `{"$import": "../zeros.json"}`) + `]}`, "zeros.json": "[" + times(30_000, "0") + "]",
		}, settings.OverLimit},
		"a long key over many values": {files{"R/z.setreg": `{"` + long + `": {` + members + `}}`}, settings.OverLimit},
		"many values moved under a long key": {files{
			"R/z.setregpatch": `[{"op": "add", "path": "/A", "value": {` + members + `}}, {"op": "move", "from": "/A", "path": "/` + long + `"}]`,
		}, settings.OverLimit},
		"deep indentation": {files{"R/z.setreg": `{"A": ` + strings.Repeat("[", 250) + times(100_000, "0") + strings.Repeat("]", 250) + "}"}, settings.OverLimit},
	} {
		c.files["R/a.setreg"] = `{"Kept": 1}`
		r, problems := merge(c.files)
		if !errors.Is(problems, c.want) || !strings.Contains(problems.Error(), "over the limit") {
			t.Errorf("%s: got %.300v, want %v", name, problems, c.want)
		}
		size := 0
		for _, o := range r.Origins("") {
			size += len(o.Pointer) + len(o.Value)
		}
		if _, kept := r.JSON("/Kept"); !kept || size > 64<<20 {
			t.Errorf("%s: the settings have %d bytes, and the earlier file's value is there: %v", name, size, kept)
		}
	}
}

func TestWhatIsReplacedNoLongerCounts(t *testing.T) {
	tree := files{"big.json": `"` + strings.Repeat("x", 8<<20) + `"`}
	for i := range 10 {
		tree[fmt.Sprintf("R/%d.setreg", i)] = `{"Big": {"$import": "../big.json"}}`
	}
	if _, problems := merge(tree); problems != nil {
		t.Error(problems)
	}
}
