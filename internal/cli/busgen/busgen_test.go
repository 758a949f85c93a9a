package busgen

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// What the generated code is checked against, by import path.
var packages = map[string]string{
	"engine/entity": `package entity
		type ID uint64
		type Bus[H any] struct{}
		func (b Bus[H]) WithOrder(int) Bus[H] { return b }
		func NewBus[H any](string) (b Bus[H]) { return }
		func NewKeyedBus[K, H any](string) (b Bus[H]) { return }`,
	"engine/behavior":   "package behavior\ntype Forward func(string, []any, ...any)\nfunc WithProxy(any, func(Forward) any) any { return nil }",
	"far/dice/v2":       "package dice\ntype Roll int\ntype Roller interface{ Roll() }\nfunc NewBus[H any](string) int { return 0 }",
	"game/internal/key": "package key\ntype Key int",
	"game/door": `package door
		import (
			ecs "engine/entity"
			"far/dice/v2"
			"game/internal/key"
		)
		type declaration struct{}
		func (declaration) WithBuses(...any) any { return nil }
		var Gem declaration

		type Knock struct{}
		type secret int
		type opener interface{ Open(by, with ecs.ID, knocks ...Knock) (ok bool, err error) }
		type Requests interface {
			opener
			Open(by, with ecs.ID, knocks ...Knock) (bool, error)
			Count(map[string][2]*Knock, []interface{})
		}
		type Same = Requests
		type Generic[T any] interface{ Take(T) }

		var (
			Bus, Alias = ecs.NewBus[Requests]("").WithOrder(1), ecs.NewKeyedBus[string, Same]("")
			Inline     = ecs.NewBus[interface{ Shut() }]("")

			Func       = ecs.NewBus[func(secret)]("")
			Foreign    = ecs.NewBus[dice.Roller]("")
			Instance   = ecs.NewBus[Generic[int]]("")
			Hidden     = ecs.NewBus[interface{ Pick(dice.Roll, secret) }]("")
			Internal   = ecs.NewBus[interface{ Turn(key.Key) }]("")
			Sealed     = ecs.NewBus[interface{ seal() }]("")

			private  = ecs.NewBus[Requests]("")
			Impostor = dice.NewBus[Requests]("")
		)`,
}

type importer struct{ checked map[string]*types.Package }

func (i importer) Import(path string) (p *types.Package, err error) {
	if i.checked[path] == nil {
		i.checked[path], err = i.check(path, packages[path])
	}
	return i.checked[path], err
}

func (i importer) check(path, source string) (*types.Package, error) {
	positions := token.NewFileSet()
	f, err := parser.ParseFile(positions, path, source, 0)
	if err != nil {
		return nil, err
	}
	return (&types.Config{Importer: i}).Check(path, positions, []*ast.File{f}, nil)
}

func TestExportedBusesAreOfferedWithTheProxiesThatCanBeWritten(t *testing.T) {
	dir, other := t.TempDir(), "package door\nimport \"engine/entity\"\nvar Other = entity.NewBus[func()](\"\")\n"
	for name, text := range map[string]string{
		"door.go": packages["game/door"], "door_test.go": other, "door_windows.go": other, "_door.go": other,
		"tagged.go": "//go:build !ship\n\n" + other, "broken.go": other + "func {", "cgo.go": strings.Replace(other, "import", "import \"C\"\nimport", 1),
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	code := Generate(dir, "m", "engine")
	offered := regexp.MustCompile(`mimport\d\.|, func.*\)|\s`).ReplaceAllString(code.With, "")
	if want := ".WithBuses(WithProxy(m.Bus,WithProxy(m.Alias,WithProxy(m.Inline,m.Func,m.Foreign,m.Instance,m.Hidden,m.Internal,m.Sealed,)"; offered != want {
		t.Errorf("got  %s\nwant %s", offered, want)
	}
	launcher := "package main\nimport (\nm \"game/door\"\n" + code.Imports + ")\nvar _ = m.Gem" + code.With + "\n" + code.Proxies +
		"\nvar _, _ m.Requests = &mproxyBus{}, &mproxyAlias{}"
	if _, err := (importer{map[string]*types.Package{}}).check("main", launcher); err != nil {
		t.Errorf("%v, in\n%s", err, launcher)
	}
	if code := Generate(t.TempDir(), "m", "engine"); code != (Code{}) {
		t.Errorf("with no buses it wrote %v", code)
	}
}
