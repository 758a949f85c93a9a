package lua

import (
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"math"
	"reflect"
	"strconv"

	lua "github.com/yuin/gopher-lua"

	"github.com/facet-engine/facet/behavior"
	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gems/lua/internal/maths"
	"github.com/facet-engine/facet/gems/lua/internal/stored"
	"github.com/facet-engine/facet/gems/lua/internal/vm"
	"github.com/facet-engine/facet/prefab"
	"github.com/facet-engine/facet/property"
	"github.com/facet-engine/facet/settings"
)

// A reading is a component's script, run outside any game to see its properties.
type reading struct {
	resolver
	script, values *lua.LTable
}

func read(from *sources, c *Component) (x reading, err *vm.Error) {
	w := entity.NewWorld(entity.Options{Logger: slog.New(slog.DiscardHandler), Registry: new(entity.Registry)})
	defer w.Close()
	limits, _ := readLimits(new(settings.Registry))
	x.runtime = newRuntime(w, from, limits, nil)
	ctx, _ := w.NewContext()
	in, _ := x.understudy(ctx, c, x.locate(string(c.Script)))
	x.rehearsal.outside = true
	if in.call(load); in.Fault != nil {
		return x, in.Fault
	}
	x.script = in.State.Refs[stateScript].(*lua.LTable)
	x.values = x.resolve(x.script, in.State.Refs[stateGiven])
	return x, nil
}

// Inspect returns what the editor shows: the script, and a field for each of its properties.
func (c *Component) Inspect(assets fs.FS) (form any, err error) {
	script, from := c.Script, newSources(assets)
	if c.Script != "" {
		script = property.Asset(from.locate(string(c.Script)))
	}
	fields := []formField{{`name:"Script" doc:"A .lua file"`, reflect.ValueOf(script)}}
	if c.Script != "" {
		if x, failed := read(from, c); failed != nil {
			err = failed
		} else {
			fields = append(fields, x.fields(x.script.RawGetString("Properties"), x.values, true)...)
			for _, text := range x.wrong {
				err = errors.Join(err, errors.New(text))
			}
		}
	}
	return structOf(fields).Addr().Interface(), err
}

// Assign sets a field of what Inspect returns.
func (c *Component) Assign(name string, value any) error {
	if name == "Script" {
		c.Script, _ = value.(property.Asset)
		return nil
	}
	return c.set(stored.PropertyName(name), value)
}

type formField struct {
	tag   string
	value reflect.Value
}

func structOf(fields []formField) reflect.Value {
	described := make([]reflect.StructField, len(fields))
	for i, f := range fields {
		described[i] = reflect.StructField{Name: "F" + strconv.Itoa(i), Type: f.value.Type(), Tag: reflect.StructTag(f.tag)}
	}
	v := reflect.New(reflect.StructOf(described)).Elem()
	for i, f := range fields {
		v.Field(i).Set(f.value)
	}
	return v
}

// fields leaves out the properties of a kind that cannot be stored, such as a function.
func (x *reading) fields(group lua.LValue, values *lua.LTable, top bool) (fields []formField) {
	for _, d := range x.declarations(group) {
		name, live := d.name, values.RawGetString(d.name)
		if top {
			name = stored.FieldName(name)
		}
		f := formField{tag: fmt.Sprintf("name:%q doc:%q", name, lua.LVAsString(d.attribute("description")))}
		if inner, ok := live.(*lua.LTable); ok && d.usual == nil {
			f.value = structOf(x.fields(d.table, inner, false))
		} else if d.usual != nil {
			f.value = x.fieldValue(d, live)
		}
		if !f.value.IsValid() || name == "" {
			continue
		}
		f.tag += d.bounds(f.value.Type())
		fields = append(fields, f)
	}
	return fields
}

// bounds returns the tags for a property's min and max, if its field can have them.
func (d declared) bounds(t reflect.Type) (tags string) {
	low, high := d.number("min", math.Inf(-1)), d.number("max", math.Inf(1))
	if t != reflect.TypeFor[float64]() && t != reflect.TypeFor[[]float64]() || !(low <= high) {
		return ""
	}
	if !math.IsInf(low, 0) {
		tags += fmt.Sprintf(` min:"%v"`, low)
	}
	if !math.IsInf(high, 0) {
		tags += fmt.Sprintf(` max:"%v"`, high)
	}
	return tags
}

func (x *reading) fieldValue(d declared, live lua.LValue) reflect.Value {
	list, ok := live.(*lua.LTable)
	if !ok {
		return x.scalar(live, d.asset)
	}
	like := lua.LValue(lua.LNumber(0))
	for _, from := range []lua.LValue{live, d.usual} {
		if t, ok := from.(*lua.LTable); ok && t.Len() > 0 {
			like = t.RawGetInt(1)
		}
	}
	first := x.scalar(like, d.asset)
	if !first.IsValid() {
		return first
	}
	items := reflect.MakeSlice(reflect.SliceOf(first.Type()), 0, list.Len())
	for i := range list.Len() {
		item := x.scalar(list.RawGetInt(i+1), d.asset)
		if !item.IsValid() || item.Type() != first.Type() {
			return reflect.Value{}
		}
		items = reflect.Append(items, item)
	}
	return items
}

func (x *reading) scalar(v lua.LValue, asset bool) reflect.Value {
	switch o := vm.ObjectOf(v); {
	case v.Type() == lua.LTTable, o != nil && o.Class == listClass, o != nil && o.Class == maths.Transform:
		return reflect.Value{}
	case o != nil && o.Class == maths.Vector4:
		return reflect.ValueOf([4]float64(o.N[:4]))
	case o != nil && o.Class == maths.Crc32:
		return reflect.ValueOf(lua.LVAsString(o.Refs[0]))
	case o != nil && o.Class == prefabRef && o.Refs[0] != lua.LString(""):
		return reflect.ValueOf(prefab.Ref(x.locate(o.Refs[0].String())))
	case o != nil && o.Class == prefabRef:
		return reflect.ValueOf(prefab.Ref(""))
	case asset && v.Type() == lua.LTString:
		return reflect.ValueOf(property.Asset(v.String()))
	}
	if value := x.toGo(nil, v); behavior.KindOf(value) != behavior.Opaque {
		return reflect.ValueOf(value)
	}
	return reflect.Value{}
}

// verbatim converts the Properties that a script gives to another script's component.
func verbatim(l *lua.LState, value any) behavior.Table {
	var plain func(value any) any
	plain = func(value any) any {
		switch value := value.(type) {
		case behavior.Table:
			object := map[string]any{}
			for _, e := range value {
				object[fmt.Sprint(e.Key)] = plain(e.Value)
			}
			return object
		case []any:
			for i, item := range value {
				value[i] = plain(item)
			}
		case native:
			if o := maths.Vector4.Of(value.value); o != nil {
				return o.N[:4]
			}
			l.RaiseError("a %s cannot be a script's property", vm.TypeName(value.value))
		}
		return value
	}
	converted, err := stored.Plain(plain(value))
	vm.Must(l, err)
	object, _ := converted.(stored.Object)
	v, err := stored.Write(object)
	vm.Must(l, err)
	ids := make([]any, len(v.Entities))
	for i, id := range v.Entities {
		ids[i] = id
	}
	return behavior.Table{{Key: "JSON", Value: v.JSON}, {Key: "Entities", Value: ids}}
}
