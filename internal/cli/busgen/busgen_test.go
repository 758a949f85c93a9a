package busgen

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

const other = "package door\nimport \"game/entity\"\nvar Other = entity.NewBus[func()](\"Other\")\n"

// game is a Go module that holds a small engine too. Its Report says, of each bus,
// whether it has a proxy that is one of its handlers.
var game = map[string]string{
	"go.mod": "module game\ngo 1.26\nrequire game/far v0.0.0\nreplace game/far => ./elsewhere",
	"entity/entity.go": `package entity
		import "reflect"
		type ID uint64
		type AnyBus interface{ Describe() (string, reflect.Type) }
		type named[H any] struct{ name string }
		func (b named[H]) Describe() (string, reflect.Type) { return b.name, reflect.TypeFor[H]() }
		type Bus[H any] = KeyedBus[ID, H]
		type KeyedBus[K comparable, H any] struct{ named[H] }
		type WorldBus[H any] struct{ named[H] }
		func (b KeyedBus[K, H]) WithOrder(int) KeyedBus[K, H] { return b }
		func (b KeyedBus[K, H]) ConnectTo(int, K, H) error { return nil }
		func (b WorldBus[H]) Connect(int, H) error { return nil }
		func NewBus[H any](name string) (b Bus[H]) { b.name = name; return }
		func NewWorldBus[H any](name string) (b WorldBus[H]) { b.name = name; return }
		func NewKeyedBus[K comparable, H any](name string) (b KeyedBus[K, H]) { b.name = name; return }`,
	"behavior/behavior.go": `package behavior
		import ("fmt"; "reflect"; "game/entity")
		type Forward func(string, []any, ...any)
		type proxied struct{ entity.AnyBus; proxy any }
		func WithProxy(b entity.AnyBus, f func(Forward) any) entity.AnyBus { return proxied{b, f(nil)} }
		type Report struct{}
		func (Report) WithBuses(buses ...entity.AnyBus) {
			for _, b := range buses {
				name, handler := b.Describe()
				if p, ok := b.(proxied); ok && reflect.TypeOf(p.proxy).Implements(handler) {
					name += "+"
				}
				fmt.Print(name, " ")
			}
		}`,
	"elsewhere/go.mod":   "module game/far\ngo 1.26",
	"elsewhere/far.go":   "package far\ntype Roll int\ntype Roller interface{ Roll() }\nfunc NewBus[H any](string) int { return 0 }",
	"far/go.mod":         "module unused",
	"far/far.go":         "package far\ntype Roller interface{ Roll(int) }",
	"api/v1/api.go":      "package v1\nimport \"game/api\"\ntype Teller interface{ api.Asker; Tell(secret) }\ntype secret int",
	"api/api.go":         "package api\ntype Asker interface{ Ask() string }",
	"door/internal/k.go": "package key\ntype Key int\ntype Turner interface{ Turn(Key) }",
	"door/door.go": `package door
		import (
			"fmt"
			"io"
			ecs "game/entity"
			"game/api/v1"
			"game/api"
			"game/door/internal"
			"game/far"
		)
		type any interface{}
		type comparable interface{ Less() }
		const size = 2

		type Knock struct{}
		type secret int
		type opener interface{ Open(by, with ecs.ID, knocks ...Knock) (ok bool, err error) }
		type Requests interface {
			opener
			Open(by, with ecs.ID, knocks ...Knock) (bool, error)
			Count(map[string][size]*Knock, []interface{}, map[secret]struct{}, func(...int), <-chan far.Roll, key.Key) (_ Generic[any], _ (int))
		}
		type Same = Requests
		type Generic[T interface{}] interface{ Take(T) []T }

		var (
			Main, Alias = ecs.NewBus[Requests]("Main").WithOrder(1), (ecs.NewKeyedBus[secret, Same]("Alias"))
			Inline     = ecs.NewWorldBus[interface{ Shut() }]("Inline")
			Instance   = ecs.NewBus[Generic[secret]]("Instance")
			Standard   = ecs.NewBus[interface{ error; fmt.Stringer; io.Closer; any }]("Standard")
			Near       = ecs.NewBus[interface{ v1.Teller; api.Asker; key.Turner }]("Near")
			Typed ecs.Bus[opener] = ecs.NewBus[opener]("Typed")

			Func    = ecs.NewBus[func(secret)]("Func")
			Pointer = ecs.NewBus[*Knock]("Pointer")
			Empty   = ecs.NewBus[any]("Empty")
			Far     = ecs.NewBus[far.Roller]("Far")
			Reader  = ecs.NewBus[interface{ opener; io.Reader }]("Reader")
			Sealed  = ecs.NewBus[interface{ seal() }]("Sealed")

			private  = ecs.NewBus[Requests]("private")
			Impostor = far.NewBus[Requests]("Impostor")
			Hidden interface{} = ecs.NewBus[Requests]("Hidden")
		)
		const _ = ` + "`\n//go:build text\n`",
	"door/dot.go":          "package door\nimport . \"game/entity\"\nvar Dotted = NewBus[opener](\"Dotted\")",
	"door/zdoc.go":         "package documentation",
	"door/door_test.go":    other,
	"door/door_plan9.go":   other,
	"door/_door.go":        other,
	"door/tagged.go":       "//go:build !gc\n\n" + other,
	"door/tagged_bom.go":   "\ufeff//go:build !gc\r\n\r\n" + other,
	"door/tagged_tab.go":   " //go:build\t!gc\n\n" + other,
	"door/tagged_older.go": "// +build !gc\n\n" + other,
	"door/cgo.go":          strings.Replace(other, "import", "import \"C\"\nimport", 1),
}

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
}

func TestExportedBusesAreOfferedWithTheProxiesThatCanBeWritten(t *testing.T) {
	root := t.TempDir()
	for name, text := range game {
		write(t, filepath.Join(root, name), text)
	}
	door := filepath.Join(root, "door")
	outside, inside := Generate(door, "m", "game"), Generate(door, "", "game")
	const source = "package %s\nimport (\nreport \"game/behavior\"\n%s)\nfunc init() { report.Report{}%s }\n%s\n"
	write(t, filepath.Join(door, "buses.go"), fmt.Sprintf(source, inside.Package, inside.Imports, inside.With, inside.Proxies))
	write(t, filepath.Join(root, "main.go"), fmt.Sprintf(source, "main", "m \"game/door\"\n"+outside.Imports, outside.With, outside.Proxies+"func main() {}"))

	run := exec.Command("go", "run", ".")
	run.Dir, run.Env = root, append(os.Environ(), "CGO_ENABLED=0", "GOWORK=off", "GOFLAGS=")
	const want = "Main+ Alias+ Inline+ Instance+ Standard+ Near+ Typed+ Func Pointer Empty Far Reader Sealed Dotted+ "
	if got, err := run.CombinedOutput(); string(got) != want+want {
		t.Errorf("%v: got\n%s\nwant twice\n%s", err, got, want)
	}
}

func TestAPackageWithNoBusThatCanBeReadGetsNoCode(t *testing.T) {
	dir := t.TempDir()
	write(t, filepath.Join(dir, "broken.go"), other+"func {")
	if code := Generate(dir, "m", "game"); code != (Code{}) {
		t.Errorf("it wrote %v", code)
	}
}
