package editor

import (
	"cmp"
	_ "embed"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/facet-engine/facet/behavior"
	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gem"
	"github.com/facet-engine/facet/gems/lua"
)

// builtIn describes the names whose signatures Go cannot tell.
//
//go:embed builtin.lua
var builtIn string

const (
	libraryFolder = ".facet/lua"
	configuration = `{
    "runtime.version": "Lua 5.1",
    "runtime.builtin": {"io": "disable", "os": "disable", "debug": "disable"},
    "workspace.library": ["` + libraryFolder + `"]
}
`
)

// definitions describes what scripts can use, in the annotations of the Lua language server.
func definitions(w *entity.World) []gem.DefinitionFile {
	d := definer{names: map[reflect.Type]string{}, taken: map[string]bool{}}
	requests := map[string][]string{} // of O3DE's buses, which may also be Go's
	var order []string
	for _, g := range lua.Globals() {
		if d.taken[g.Name] = true; g.Bus {
			requests[g.Name], order = g.Members, append(order, g.Name)
		} else if g.Name != "Facet" {
			d.global(g)
		}
	}
	buses := map[string]*behavior.Bus{}
	for _, bus := range behavior.Buses(w) {
		if name := bus.Name + "Bus"; isName(name) {
			if buses[name] = bus; !d.taken[name] {
				d.taken[name], order = true, append(order, name)
			}
		}
	}
	for _, name := range order {
		_, ofO3DE := requests[name]
		d.bus(name, buses[name], requests[name], ofO3DE)
	}
	return []gem.DefinitionFile{
		{Name: libraryFolder + "/facet.lua", Text: builtIn + d.text.String() + d.structs.String()},
		{Name: ".luarc.json", Text: configuration, Keep: true, Advice: `its "workspace.library" must list "` + libraryFolder + `"`},
	}
}

type definer struct {
	text, structs strings.Builder
	names         map[reflect.Type]string // of the structs
	taken         map[string]bool         // by globals and classes
}

func (d *definer) line(format string, args ...any) { fmt.Fprintf(&d.text, format+"\n", args...) }

const anyFunc = "fun(...): any"

func (d *definer) global(g lua.Global) {
	if len(g.Members) == 0 && !g.Class {
		d.line("\n---@type any\n%s = nil", g.Name)
		return
	}
	d.line("\n---@class %s", g.Name)
	for _, name := range g.Fields {
		d.line("---@field %s number", name)
	}
	for _, name := range g.Members {
		d.line("---@field %s any", name)
	}
	if g.Class {
		d.line("---@overload fun(...): %s", g.Name)
	}
	d.line("%s = nil", g.Name)
}

// bus describes one of Go's, one of O3DE's with its requests, or one that is both.
func (d *definer) bus(name string, bus *behavior.Bus, requests []string, ofO3DE bool) {
	address, messages := "any", []*behavior.Message(nil)
	if bus != nil {
		messages = slices.DeleteFunc(slices.Clone(bus.Messages), func(m *behavior.Message) bool {
			return !isName(methodName(m)) || slices.Contains(requests, methodName(m))
		})
		if bus.Address != nil {
			address = d.typeOf(bus.Address)
		}
	}
	addressed := bus == nil || bus.Address != nil
	// O3DE's buses may have events that their declarations do not tell, as may one that is open.
	open := bus == nil && requests == nil || bus != nil && bus.Open
	senders := func(member, first string) {
		d.line("\n---@class %s.%s", name, member)
		for _, request := range requests {
			d.line("---@field %s %s", request, anyFunc)
		}
		for _, m := range messages {
			d.line("---@field %s %s", methodName(m), d.signature(m, first))
		}
		if open {
			d.line("---@field [string] %s", anyFunc)
		}
	}
	if senders("Broadcast", ""); addressed {
		senders("Event", "address: "+address)
	}
	if !ofO3DE { // whose handlers have other methods than Go's
		d.line("\n---@class %s.Handler", name)
		for _, m := range messages {
			d.line("---@field %s? %s", methodName(m), d.signature(m, "self: any"))
		}
	}
	d.line("\n---@class %s\n---@field Broadcast %[1]s.Broadcast", name)
	if addressed {
		d.line("---@field Event %s.Event\n---@field GetCurrentBusId fun(): %s", name, address)
	}
	if bus == nil || bus.Connectable() {
		d.line("---@field Connect fun(handler: table, address?: %s, order?: number): Connection", address)
		d.line("---@field CreateHandler fun(handler: table, address?: %s): Connection", address)
	}
	d.line("%s = nil", name)
	if !ofO3DE && !d.taken[bus.Name] && isName(bus.Name) && bus.Name[0] <= 'Z' { // Lua's own globals are in lower case
		d.line("%s = %s", bus.Name, name)
	}
}

func methodName(m *behavior.Message) string { return cmp.Or(m.Name, "On"+m.Bus.Name) }

// signature names each parameter after its type, since Go keeps no other name.
func (d *definer) signature(m *behavior.Message, first string) string {
	var params, results []string
	if first != "" {
		params = append(params, first)
	}
	for i, t := range m.Args {
		name := "value"
		if t.Go != nil && t.Go.PkgPath() != "" && isName(strings.ToLower(t.Go.Name())) {
			name = strings.ToLower(t.Go.Name())
		}
		if len(m.Args) > 1 {
			name += fmt.Sprint(i + 1)
		}
		params = append(params, name+": "+d.typeOf(t))
	}
	for _, t := range m.Results {
		results = append(results, d.typeOf(t))
	}
	return strings.TrimSuffix(fmt.Sprintf("fun(%s): %s", strings.Join(params, ", "), strings.Join(results, ", ")), ": ")
}

var typeNames = map[behavior.Kind]string{
	behavior.Bool: "boolean", behavior.Int: "number", behavior.Uint: "number", behavior.Float: "number", behavior.Duration: "number",
	behavior.String: "string", behavior.Bytes: "string", behavior.Entity: "EntityId", behavior.Opaque: "userdata",
	behavior.Vec2: "Vector2", behavior.Vec3: "Vector3", behavior.Quat: "Quaternion", behavior.Color: "Color", behavior.Transform: "Transform",
}

func (d *definer) typeOf(t *behavior.Type) string {
	switch {
	case t.Kind == behavior.List && t.Elem != nil && t.Go != reflect.TypeFor[[]byte]():
		return "(" + d.typeOf(t.Elem) + ")[]"
	case t.Kind == behavior.Map && t.Key != nil && t.Elem != nil:
		return "table<" + d.typeOf(t.Key) + ", " + d.typeOf(t.Elem) + ">"
	case t.Kind == behavior.Struct:
		return d.structOf(t)
	}
	choices := []string{cmp.Or(typeNames[t.Kind], "any")}
	for _, choice := range t.Names {
		if !plainText.MatchString(choice) {
			return typeNames[t.Kind] + "|string"
		}
		choices = append(choices, `"`+choice+`"`)
	}
	return strings.Join(choices, "|")
}

func (d *definer) structOf(t *behavior.Type) string {
	if name, ok := d.names[t.Go]; ok {
		return name
	}
	stem := "Struct"
	if t.Go.Name() != "" {
		stem, _, _ = strings.Cut(t.Go.String(), "[")
	}
	name := stem
	for n := 2; d.taken[name]; n++ {
		name = fmt.Sprint(stem, n)
	}
	d.names[t.Go], d.taken[name] = name, true
	lines := []string{"\n---@class " + name + "\n"}
	for _, f := range t.Fields {
		if isName(f.Name) {
			lines = append(lines, "---@field "+f.Name+" "+d.typeOf(f.Type)+"\n")
		}
	}
	d.structs.WriteString(strings.Join(lines, ""))
	return name
}

var (
	identifier = regexp.MustCompile(`^[A-Za-z_]\w*$`)
	plainText  = regexp.MustCompile(`^[\w .-]+$`)
	keywords   = strings.Fields("and break do else elseif end false for function goto if in local nil not or repeat return then true until while")
)

// isName reports whether a script can write name as it is. Any other is left out.
func isName(name string) bool {
	return identifier.MatchString(name) && !slices.Contains(keywords, name)
}
