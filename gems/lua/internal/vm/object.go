package vm

import (
	"slices"

	lua "github.com/yuin/gopher-lua"
)

// An Object is a userdata. All that it holds is numbers and Lua values, so one piece
// of code saves, measures and copies those of every class.
type Object struct {
	data  lua.LUserData
	Class *Class
	N     [8]float64
	Refs  []lua.LValue
}

// A Class is a kind of [Object].
type Class struct {
	Name string
	// Numbers is how many of N its objects use, and Fields names the first of those.
	Numbers int
	Fields  []string
	// Refs is how many Refs its objects have at least.
	Refs int
	// Plain says that an object is only a value, so a copy can stand for it.
	Plain bool
	// Get and Set, if not nil, serve the keys that are neither fields nor methods. They
	// return nil and false for one that the class lacks.
	Get func(l *lua.LState, o *Object, key lua.LValue) lua.LValue
	Set func(l *lua.LState, o *Object, key, value lua.LValue) bool

	meta *lua.LTable
}

// Record is the class of the host's own data, which scripts never see.
var Record = &Class{Name: "(record)", Numbers: 4}

// Class adds a class. Its funcs are methods and static functions alike; those whose
// names begin with __ are metamethods. One named "new" makes the class a global,
// which calls it.
func (lib *Library) Class(c *Class, funcs Funcs) {
	meta, methods := map[string]lua.LValue{}, Funcs{}
	for name, f := range funcs {
		if len(name) > 2 && name[:2] == "__" {
			meta[name] = Func(f)
		} else if name != "new" {
			methods[name] = f
		}
	}
	members := lib.membersOf(c.Name, methods)
	meta["__index"] = Func(func(l *lua.LState) int { return Return(l, c.index(l, members)) })
	meta["__newindex"] = Func(c.assign)
	c.meta, lib.classes[c.Name] = metatable(meta), c
	if create := funcs["new"]; create != nil {
		lib.Set("_G", c.Name, NewNamespace(c.Name, members, Func(func(l *lua.LState) int {
			l.Remove(1)
			return create(l)
		})))
	}
}

func (c *Class) index(l *lua.LState, methods *lua.LTable) lua.LValue {
	o, key := ObjectOf(l.Get(1)), l.Get(2)
	if name, ok := key.(lua.LString); ok {
		if i := slices.Index(c.Fields, string(name)); i >= 0 {
			return lua.LNumber(o.N[i])
		}
		if method := methods.RawGetString(string(name)); method != lua.LNil {
			return method
		}
	}
	if c.Get != nil {
		if v := c.Get(l, o, key); v != nil {
			return v
		}
	}
	l.RaiseError("%s has no member %s", c.Name, Of(l).plainText(key))
	return nil
}

func (c *Class) assign(l *lua.LState) int {
	o, key := ObjectOf(l.Get(1)), l.Get(2)
	name, _ := key.(lua.LString)
	if i := slices.Index(c.Fields, string(name)); i >= 0 {
		o.N[i] = float64(l.CheckNumber(3))
	} else if c.Set == nil || !c.Set(l, o, key, l.Get(3)) {
		l.RaiseError("%s has no member %s that can be set", c.Name, Of(l).plainText(key))
	}
	return 0
}

// New returns an object whose numbers are zero.
func (c *Class) New(refs ...lua.LValue) *Object {
	o := &Object{Class: c, Refs: refs}
	o.data.Value, o.data.Metatable = o, c.meta
	return o
}

// Make returns an object of some numbers.
func (c *Class) Make(numbers ...float64) lua.LValue {
	o := c.New()
	copy(o.N[:c.Numbers], numbers)
	return o.Value()
}

// Of returns the object that v is, if it is of this class, or else nil.
func (c *Class) Of(v lua.LValue) *Object {
	if o := ObjectOf(v); o != nil && o.Class == c {
		return o
	}
	return nil
}

// Check returns an argument, which must be of this class.
func (c *Class) Check(l *lua.LState, n int) *Object {
	o := c.Of(l.Get(n))
	if o == nil {
		l.ArgError(n, c.Name+" expected, got "+TypeName(l.Get(n)))
	}
	return o
}

// ObjectOf returns the object that v is, or nil.
func ObjectOf(v lua.LValue) *Object {
	if data, ok := v.(*lua.LUserData); ok {
		o, _ := data.Value.(*Object)
		return o
	}
	return nil
}

// Value returns the object as scripts have it.
func (o *Object) Value() lua.LValue { return &o.data }

// Clone returns a shallow copy.
func (o *Object) Clone() *Object {
	clone := o.Class.New(slices.Clone(o.Refs)...)
	clone.N = o.N
	return clone
}

// Equal reports whether two values are the same, or are plain objects that hold the same.
func Equal(a, b lua.LValue) bool {
	p, q := ObjectOf(a), ObjectOf(b)
	if a == b || p == nil || q == nil {
		return a == b
	}
	return p.Class == q.Class && p.Class.Plain && p.N == q.N && slices.EqualFunc(p.Refs, q.Refs, Equal)
}

// TypeName returns the name of a value's class, or else of its Lua type.
func TypeName(v lua.LValue) string {
	if o := ObjectOf(v); o != nil {
		return o.Class.Name
	}
	return v.Type().String()
}

// ID is the class of 64-bit ids. The host names it, and gives it methods.
var ID = &Class{Name: "EntityId", Numbers: 2}

// ID returns the one object for an id, so that ids can be the keys of a table.
func (m *Machine) ID(id uint64) lua.LValue {
	v, ok := m.ids[id]
	if !ok {
		v = ID.Make(float64(id>>32), float64(uint32(id)))
		m.ids[id] = v
	}
	return v
}

// IDOf is the inverse of [Machine.ID].
func IDOf(v lua.LValue) (id uint64, ok bool) {
	if o := ID.Of(v); o != nil {
		return uint64(o.N[0])<<32 | uint64(o.N[1]), true
	}
	return 0, false
}
