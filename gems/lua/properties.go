package lua

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gems/lua/internal/maths"
	"github.com/facet-engine/facet/gems/lua/internal/stored"
	"github.com/facet-engine/facet/gems/lua/internal/vm"
	"github.com/facet-engine/facet/property"
)

// maxGroups is how deeply groups of properties may nest.
const maxGroups = 16

// A declared is one entry of a script's Properties.
type declared struct {
	name string
	// usual is the default, and nil for a group.
	usual lua.LValue
	asset bool
	// table is the entry itself, if it is a group or has more than a default.
	table *lua.LTable
}

func (d declared) attribute(name string) lua.LValue {
	if d.table == nil || d.usual == nil {
		return lua.LNil
	}
	if v := d.table.RawGetString(name); v != lua.LNil {
		return v
	}
	return d.table.RawGetString(strings.ToUpper(name[:1]) + name[1:]) // as O3DE's manual writes them
}

func (d declared) number(name string, usual float64) float64 {
	if n, ok := d.attribute(name).(lua.LNumber); ok {
		return float64(n)
	}
	return usual
}

// declarations lists a group of properties by their order values, and then by name.
func (r *runtime) declarations(group lua.LValue) (all []declared) {
	t, ok := group.(*lua.LTable)
	if !ok {
		return nil
	}
	for _, e := range r.Entries(nil, t) {
		if name, ok := e.Key.(lua.LString); ok {
			all = append(all, r.declaration(string(name), e.Value))
		}
	}
	slices.SortStableFunc(all, func(a, b declared) int {
		return cmp.Compare(a.number("order", math.Inf(1)), b.number("order", math.Inf(1)))
	})
	return all
}

func (r *runtime) declaration(name string, v lua.LValue) declared {
	t, ok := v.(*lua.LTable)
	if !ok {
		return declared{name: name, usual: v}
	}
	d := declared{name: name, table: t, usual: t.RawGetString("default")}
	fields := 0
	t.ForEach(func(key, _ lua.LValue) {
		if key.Type() == lua.LTString && key != lua.LString("description") {
			fields++
		}
	})
	switch asset := t.RawGetString("asset"); {
	case d.usual != lua.LNil:
		d.asset = lua.LVAsBool(asset)
	case fields == 1 && asset.Type() == lua.LTString:
		d.usual, d.asset = lua.LString(""), true
	case fields == 1 && t.RawGetString("entity").Type() == lua.LTString:
		d.usual = r.id(0)
	case fields == 0:
		d.usual, d.table = t, nil
	default:
		d.usual = nil
	}
	return d
}

// given returns a component's Properties as a value that can be saved.
func given(m *vm.Machine, c *Component) lua.LValue {
	if len(c.Properties.Entities) == 0 {
		return lua.LString(c.Properties.JSON)
	}
	refs := []lua.LValue{lua.LString(c.Properties.JSON)}
	for _, id := range c.Properties.Entities {
		refs = append(refs, m.ID(uint64(id)))
	}
	return vm.Record.New(refs...).Value()
}

// values is the inverse of given. Do not change what it returns.
func (r *runtime) values(given lua.LValue) (stored.Object, error) {
	if record := vm.ObjectOf(given); record != nil {
		v := property.Verbatim[entity.ID]{JSON: record.Refs[0].String()}
		for _, ref := range record.Refs[1:] {
			id, _ := vm.IDOf(ref)
			v.Entities = append(v.Entities, entity.ID(id))
		}
		return stored.Read(v)
	}
	const mostKept = 1000
	values, ok := r.parsed[given.String()]
	if ok {
		return values, nil
	}
	values, err := stored.Read(property.Verbatim[entity.ID]{JSON: given.String()})
	if err == nil && len(r.parsed) < mostKept {
		r.parsed[given.String()] = values
	}
	return values, err
}

// properties makes self.Properties. A value that does not fit is logged, and gets its default.
func (in *instance) properties(script *lua.LTable, given lua.LValue) *lua.LTable {
	x := resolver{runtime: in.runtime}
	t := x.resolve(script, given)
	for _, text := range slices.Concat(x.wrong, x.unknown) {
		in.warn(in, "%s: %s", in.File, text)
	}
	return t
}

// A resolver lays stored values over a script's defaults.
type resolver struct {
	*runtime
	wrong, unknown []string
	open           []lua.LValue // the groups being read, since one may hold itself
}

func (x *resolver) resolve(script *lua.LTable, given lua.LValue) *lua.LTable {
	values, err := x.values(given)
	if err != nil {
		x.wrong = append(x.wrong, err.Error())
	}
	return x.group(script.RawGetString("Properties"), values, nil)
}

func (x *resolver) group(declarations lua.LValue, values stored.Object, path []string) *lua.LTable {
	all := x.declarations(declarations)
	t, used := vm.SizedTable(0, len(all)), 0
	x.Note(len(all))
	x.open = append(x.open[:len(path)], declarations)
	for _, d := range all {
		value, ok := values[d.name]
		if ok {
			used++
		}
		if d.usual != nil {
			t.RawSetString(d.name, x.property(d, value, path))
		} else if inner, _ := value.(stored.Object); len(path) < maxGroups && !slices.Contains(x.open[:len(path)+1], lua.LValue(d.table)) {
			t.RawSetString(d.name, x.group(d.table, inner, append(slices.Clip(path), d.name)))
		}
	}
	if used < len(values) {
		for _, name := range slices.Sorted(maps.Keys(values)) {
			if t.RawGetString(name) == lua.LNil {
				x.unknown = append(x.unknown, fmt.Sprintf("it has no property %s, so that value is ignored; remove it, or declare it in Properties", dotted(path, name)))
			}
		}
	}
	return t
}

func dotted(path []string, name string) string {
	return strings.Join(append(slices.Clip(path), name), ".")
}

func (x *resolver) property(d declared, value any, path []string) lua.LValue {
	if value != nil {
		v := x.convert(d.usual, value)
		n, isNumber := v.(lua.LNumber)
		low, high := d.number("min", math.Inf(-1)), d.number("max", math.Inf(1))
		switch {
		case v == nil:
			x.wrong = append(x.wrong, fmt.Sprintf("the value of %s is not a %s, as its default is; give one, or remove it", dotted(path, d.name), vm.TypeName(d.usual)))
		case isNumber && (float64(n) < low || float64(n) > high):
			x.wrong = append(x.wrong, fmt.Sprintf("%s is %v; give a number from %v to %v", dotted(path, d.name), n, low, high))
			return lua.LNumber(max(low, min(float64(n), high)))
		default:
			return v
		}
	}
	if _, ok := d.usual.(*lua.LTable); ok {
		return x.copyData(d.usual, map[lua.LValue]lua.LValue{})
	}
	return x.copyData(d.usual, nil)
}

// convert returns a stored value as one of the same kind as like, or nil. If like is
// Lua's nil, as for the items of an empty list, any kind will do.
func (x *resolver) convert(like lua.LValue, value any) (v lua.LValue) {
	switch value := value.(type) {
	case bool:
		v = lua.LBool(value)
	case json.Number:
		if n, err := value.Float64(); err == nil {
			v = lua.LNumber(n)
		}
	case entity.ID:
		v = x.id(value)
	case string:
		switch v = lua.LString(value); {
		case prefabRef.Of(like) != nil:
			v = prefabRef.New(v).Value()
		case maths.Crc32.Of(like) != nil:
			v = maths.NewCrc32(value)
		}
	case []any:
		v = x.convertList(like, value)
	}
	if v == nil || like != lua.LNil && vm.TypeName(v) != vm.TypeName(like) {
		return nil
	}
	return v
}

func (x *resolver) convertList(like lua.LValue, list []any) lua.LValue {
	o, item := vm.ObjectOf(like), lua.LValue(lua.LNumber(0))
	if t, ok := like.(*lua.LTable); ok {
		item = t.RawGetInt(1)
	} else if o == nil || o.Class.Fields == nil {
		return nil
	}
	items := make([]lua.LValue, len(list))
	for i, value := range list {
		if items[i] = x.convert(item, value); items[i] == nil {
			return nil
		}
	}
	if x.Note(len(items)); o == nil {
		return vm.List(items...)
	}
	if o.Class == maths.Color && len(items) == 3 {
		items = append(items, lua.LNumber(1))
	}
	if len(items) != o.Class.Numbers {
		return nil
	}
	o = o.Class.New()
	for i, item := range items {
		o.N[i] = float64(item.(lua.LNumber))
	}
	return o.Value()
}

// follow brings a live table up to date with a change from one version of its
// starting values to another, wherever the game has left the old value.
func (r *runtime) follow(live, from, to *lua.LTable, seen map[*lua.LTable]bool) {
	if seen[live] {
		return
	}
	seen[live] = true
	for _, e := range r.Entries(r.Entries(nil, from), to) {
		r.followField(live, e.Key, from.RawGet(e.Key), to.RawGet(e.Key), seen)
	}
}

func (r *runtime) followField(live *lua.LTable, key, from, to lua.LValue, seen map[*lua.LTable]bool) {
	now := live.RawGet(key)
	switch {
	case r.isData(now) && r.isData(from) && r.isData(to):
		r.follow(now.(*lua.LTable), from.(*lua.LTable), to.(*lua.LTable), seen)
	case vm.Equal(now, from) && !vm.Equal(from, to):
		live.RawSet(key, r.copyData(to, map[lua.LValue]lua.LValue{}))
	}
}
