package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"strings"
	"testing"
)

const released = `package p
type World struct{ Name string; Spare int }
func (w *World) Create(name string) int { return 0 }
func (w World) Len() int { return 0 }
type Handler interface{ OnTick(dt float64) }
func Define[T any](each func(value T)) error { return nil }
func Undocumented() {}
const Limit = 10
`

const documented = `# A comment
p.Define func[T any](func(T)) error
p.Handler type interface{OnTick(float64)}
p.Limit const untyped int
p.World type struct
p.World.Create *method(string) int
p.World.Len method() int
p.World.Name field string
`

func TestOnlyABreakOfAListedNameFails(t *testing.T) {
	for _, c := range []struct{ change, from, to, want string }{
		{"none", "", "", ""},
		{"an unlisted func is removed", "func Undocumented() {}", "", ""},
		{"an unlisted field is removed", "; Spare int", "", ""},
		{"a parameter is renamed", "func(value T)", "func(v T)", ""},
		{"options are added", "(name string)", "(name string, options ...int)", ""},
		{"a pointer's method moves to the value", "(w *World)", "(w World)", ""},
		{"a value's method moves to the pointer", "(w World)", "(w *World)", "p.World.Len has changed"},
		{"a parameter is added", "(name string)", "(name string, n int)", "p.World.Create has changed"},
		{"a func is renamed", "Define", "Declare", "api.txt:2: p.Define is gone"},
		{"a constraint narrows", "T any", "T comparable", "p.Define has changed"},
		{"a field changes type", "Name string", "Name []byte", "now field []byte"},
		{"an interface grows", "float64) }", "float64); OnEnd() }", "p.Handler has changed"},
		{"a constant becomes a variable", "const Limit", "var Limit", "p.Limit has changed"},
	} {
		files := token.NewFileSet()
		file, err := parser.ParseFile(files, "p.go", strings.Replace(released, c.from, c.to, 1), 0)
		if err != nil {
			t.Fatal(err)
		}
		pkg, err := new(types.Config).Check("p", files, []*ast.File{file}, nil)
		if err != nil {
			t.Fatal(err)
		}
		got := strings.Join(breaks(parseList(documented), map[string]*types.Package{"p": pkg}), "\n")
		if (got == "") != (c.want == "") || !strings.Contains(got, c.want) {
			t.Errorf("%s: got %q, want %q", c.change, got, c.want)
		}
	}
}

func TestAMissingPackageBreaksAllItsNames(t *testing.T) {
	list := parseList(documented)
	if got := breaks(list, nil); len(got) != 7 {
		t.Errorf("got %q", got)
	}
}
