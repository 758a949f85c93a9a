package vm

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	lua "github.com/yuin/gopher-lua"
)

// openStandard takes from gopher-lua the functions that repeat exactly and cost
// little, and adds the rest.
func (lib *Library) openStandard() {
	donor := lua.NewState(lua.Options{SkipOpenLibs: true, CallStackSize: 4, RegistrySize: 128})
	for _, from := range []struct {
		table string
		open  lua.LGFunction
		names string
	}{
		{"_G", lua.OpenBase, "_VERSION getmetatable rawequal rawget select type unpack"},
		{"math", lua.OpenMath, "abs acos asin atan2 ceil cos cosh deg exp floor fmod frexp ldexp log10 max min pi pow rad sin sinh sqrt tan tanh"},
		{"string", lua.OpenString, "char"},
	} {
		opened := call(donor, Func(from.open)).(*lua.LTable)
		for name := range strings.FieldsSeq(from.names) {
			v := opened.RawGetString(name)
			if f, ok := v.(*lua.LFunction); ok {
				v = Func(f.GFunction)
				if name == "unpack" {
					v = spreading(f.GFunction)
				}
			}
			lib.Set(from.table, name, v)
		}
	}
	lib.SetFuncs("_G", Funcs{
		"assert": assert, "error": raise, "pcall": pcall, "xpcall": xpcall, "setmetatable": setMetatable, "tonumber": toNumber,
		"tostring":       func(l *lua.LState) int { return Return(l, lua.LString(Text(l, l.CheckAny(1)))) },
		"collectgarbage": func(l *lua.LState) int { return Return(l, lua.LNumber(0)) },
	})
	lib.SetFuncs("math", Funcs{"log": logarithm, "atan": arcTangent, "tointeger": toInteger, "modf": splitNumber})
	lib.Set("math", "huge", lua.LNumber(math.Inf(1)))
	lib.Set("math", "maxinteger", lua.LNumber(1<<53))
	lib.Set("math", "mininteger", lua.LNumber(-1<<53))
	lib.openTables()
	lib.openStrings()
	lib.openCoroutines()
}

// spreading charges for each result of a function that can have thousands.
func spreading(f lua.LGFunction) lua.LValue {
	return Func(func(l *lua.LState) int {
		results := f(l)
		Of(l).Spend(results)
		return results
	})
}

// Text is Lua's tostring.
func Text(l *lua.LState, v lua.LValue) string {
	if isReference(v) {
		if method := l.GetMetaField(v, "__tostring"); method != lua.LNil {
			v = call(l, method, v)
		}
	}
	return Of(l).plainText(v)
}

// plainText is [Text] with no call of a metamethod, and no address.
func (m *Machine) plainText(v lua.LValue) string {
	switch v := v.(type) {
	case lua.LString:
		return string(v)
	case lua.LNumber:
		return numberText(float64(v))
	}
	if !isReference(v) {
		return v.String()
	}
	r := m.rank(v)
	if r.name != "" {
		return TypeName(v) + ": " + r.name
	}
	return fmt.Sprintf("%s: 0x%08x", TypeName(v), r.n)
}

func numberText(n float64) string {
	switch {
	case math.IsInf(n, 0), math.IsNaN(n):
		return strings.ToLower(strings.TrimPrefix(fmt.Sprint(n), "+"))
	case n == math.Trunc(n) && math.Abs(n) <= 1<<53:
		return strconv.FormatInt(int64(n), 10)
	default:
		return strconv.FormatFloat(n, 'g', 14, 64)
	}
}

func toNumber(l *lua.LState) int { return Return(l, numberOf(l, l.CheckAny(1), l.OptInt(2, 10))) }

// numberOf is Lua's tonumber.
func numberOf(l *lua.LState, v lua.LValue, base int) lua.LValue {
	if _, ok := v.(lua.LNumber); ok && base == 10 {
		return v
	}
	text := strings.ToLower(strings.TrimSpace(lua.LVAsString(v)))
	Of(l).Spend(len(text) / 8)
	if sign, digits, isHex := strings.Cut(text, "0x"); isHex && len(sign) <= 1 && (base == 10 || base == 16) {
		text, base = sign+digits, 16
	}
	if base != 10 {
		if n, err := strconv.ParseInt(text, base, 64); err == nil && base != 0 {
			return lua.LNumber(n)
		}
	} else if n, err := strconv.ParseFloat(text, 64); err == nil && !strings.ContainsAny(text, "n_") { // Go also reads inf and nan
		return lua.LNumber(n)
	}
	return lua.LNil
}

// textArithmetic returns the operators of strings. gopher-lua's own would read "010" as octal.
func textArithmetic() map[string]lua.LValue {
	methods := map[string]lua.LValue{}
	for name, f := range map[string]func(x, y float64) float64{
		"__add": func(x, y float64) float64 { return x + y }, "__sub": func(x, y float64) float64 { return x - y },
		"__mul": func(x, y float64) float64 { return x * y }, "__div": func(x, y float64) float64 { return x / y },
		"__mod": func(x, y float64) float64 { return x - float64(math.Floor(x/y)*y) }, "__pow": math.Pow,
	} {
		methods[name] = Func(func(l *lua.LState) int {
			a, b := l.Get(1), l.Get(2)
			if method := l.GetMetaField(b, name); isReference(b) && !IsNil(method) {
				return Return(l, call(l, method, a, b))
			}
			x, ok := numberOf(l, a, 10).(lua.LNumber)
			y, both := numberOf(l, b, 10).(lua.LNumber)
			if !ok || !both {
				l.RaiseError("cannot do arithmetic on a %s and a %s; to join text, use ..", TypeName(a), TypeName(b))
			}
			return Return(l, lua.LNumber(f(float64(x), float64(y))))
		})
	}
	return methods
}

func assert(l *lua.LState) int {
	switch {
	case l.ToBool(1):
	case l.Get(2) == lua.LNil:
		l.RaiseError("assertion failed!")
	default:
		l.Error(l.Get(2), 0)
	}
	return l.GetTop()
}

func raise(l *lua.LState) int {
	value := l.Get(1)
	if text, ok := value.(lua.LString); ok && l.OptInt(2, 1) > 0 {
		Of(l).Allocate(len(text))
		value = lua.LString(Of(l).prefix(l.OptInt(2, 1))) + text
	}
	l.Error(value, 0)
	return 0
}

func pcall(l *lua.LState) int {
	results, failed := Of(l).protect(l.CheckAny(1), Args(l, 2))
	if failed != nil {
		return Return(l, lua.LFalse, failed.value)
	}
	return Return(l, lua.LTrue) + Return(l, results...)
}

func xpcall(l *lua.LState) int {
	handler := l.CheckFunction(2)
	results, failed := Of(l).protect(l.Get(1), Args(l, 3))
	if failed != nil {
		return Return(l, lua.LFalse, call(l, handler, failed.value))
	}
	return Return(l, lua.LTrue) + Return(l, results...)
}

// setMetatable takes only a table. gopher-lua's would also change every number or string.
func setMetatable(l *lua.LState) int {
	t := l.CheckTable(1)
	l.CheckTypes(2, lua.LTNil, lua.LTTable)
	if l.GetMetaField(t, "__metatable") != lua.LNil {
		l.RaiseError("cannot change a protected metatable")
	}
	t.Metatable = l.Get(2)
	return Return(l, t)
}

func logarithm(l *lua.LState) int {
	x := float64(l.CheckNumber(1))
	switch base := l.OptNumber(2, math.E); base {
	case math.E:
		return Return(l, lua.LNumber(math.Log(x)))
	case 2:
		return Return(l, lua.LNumber(math.Log2(x)))
	case 10:
		return Return(l, lua.LNumber(math.Log10(x)))
	default:
		return Return(l, lua.LNumber(math.Log(x)/math.Log(float64(base))))
	}
}

func arcTangent(l *lua.LState) int {
	return Return(l, lua.LNumber(math.Atan2(float64(l.CheckNumber(1)), float64(l.OptNumber(2, 1)))))
}

func splitNumber(l *lua.LState) int {
	whole, part := math.Modf(float64(l.CheckNumber(1)))
	if math.IsInf(whole, 0) {
		part = 0
	}
	return Return(l, lua.LNumber(whole), lua.LNumber(part))
}

func toInteger(l *lua.LState) int {
	if n, ok := l.Get(1).(lua.LNumber); ok && math.Mod(float64(n), 1) == 0 {
		return Return(l, n)
	}
	return Return(l, lua.LNil)
}
