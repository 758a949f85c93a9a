package vm

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	lua "github.com/yuin/gopher-lua"
)

func (lib *Library) openStrings() {
	lib.name("(gmatch)", Func(nextMatch))
	lib.SetFuncs("string", Funcs{
		"rep": repeat, "sub": substring, "format": format, "gsub": substitute, "byte": codes,
		"len":     func(l *lua.LState) int { return Return(l, lua.LNumber(len(checkText(l, 1)))) },
		"find":    func(l *lua.LState) int { return find(l, true) },
		"match":   func(l *lua.LState) int { return find(l, false) },
		"upper":   changeBytes(func(b []byte) { shift(b, 'a', 'A') }),
		"lower":   changeBytes(func(b []byte) { shift(b, 'A', 'a') }),
		"reverse": changeBytes(slices.Reverse[[]byte]),
		"gmatch": func(l *lua.LState) int {
			return Return(l, Of(l).bind("(gmatch)", Record.New(lua.LString(checkText(l, 1)), lua.LString(checkText(l, 2))).Value()))
		},
	})
}

// checkText is CheckString, but writes a number as tostring does.
func checkText(l *lua.LState, arg int) string {
	if n, ok := l.Get(arg).(lua.LNumber); ok {
		return numberText(float64(n))
	}
	return l.CheckString(arg)
}

// part returns a copy of a piece of a string, which would otherwise keep all of that alive.
func (m *Machine) part(s string) lua.LValue {
	m.Allocate(len(s))
	return lua.LString(strings.Clone(s))
}

func changeBytes(change func([]byte)) lua.LGFunction {
	return func(l *lua.LState) int {
		b := []byte(checkText(l, 1))
		Of(l).Allocate(len(b))
		Of(l).Spend(len(b) / 16)
		change(b)
		return Return(l, lua.LString(b))
	}
}

func shift(b []byte, from, to byte) {
	for i, c := range b {
		if c-from < 26 {
			b[i] = c - from + to
		}
	}
}

func repeat(l *lua.LState) int {
	s, separator := checkText(l, 1), l.OptString(3, "")
	count := math.Floor(float64(l.CheckNumber(2)))
	if !(count > 0) || s+separator == "" {
		return Return(l, lua.LString(""))
	}
	Of(l).Allocate(int(min(count*float64(len(s)+len(separator)), math.MaxInt32)))
	return Return(l, lua.LString(strings.Repeat(s+separator, int(count)-1)+s))
}

// position returns the argument as a place in s, counted from 1, or from the end if negative.
func position(l *lua.LState, arg int, s string, usual float64) int {
	at := usual
	if !IsNil(l.Get(arg)) {
		at = float64(l.CheckNumber(arg))
	}
	if at < 0 {
		at += float64(len(s) + 1)
	}
	if !(at > 0) {
		return 0
	}
	return int(min(at, float64(len(s)+2)))
}

func substring(l *lua.LState) int {
	s := checkText(l, 1)
	last := min(position(l, 3, s, -1), len(s))
	return Return(l, Of(l).part(s[min(max(position(l, 2, s, 1), 1)-1, last):last]))
}

func codes(l *lua.LState) int {
	s := checkText(l, 1)
	first := position(l, 2, s, 1)
	last := min(position(l, 3, s, float64(first)), len(s))
	s = s[min(max(first, 1)-1, last):last]
	Of(l).Spend(len(s))
	for i := range len(s) {
		l.Push(lua.LNumber(s[i]))
	}
	return len(s)
}

func find(l *lua.LState, places bool) int {
	s, pattern := checkText(l, 1), checkText(l, 2)
	from := max(position(l, 3, s, 1), 1) - 1
	if from > len(s) {
		return Return(l, lua.LNil)
	}
	if places && l.ToBool(4) {
		Of(l).Spend(len(s) / bytesPerInstruction)
		if i := strings.Index(s[from:], pattern); i >= 0 {
			return Return(l, lua.LNumber(from+i+1), lua.LNumber(from+i+len(pattern)))
		}
		return Return(l, lua.LNil)
	}
	x := newMatcher(l, s, pattern)
	switch start, end := x.search(from); {
	case start < 0:
		return Return(l, lua.LNil)
	case places && len(x.captures) == 0:
		return Return(l, lua.LNumber(start+1), lua.LNumber(end))
	case places:
		return Return(l, lua.LNumber(start+1), lua.LNumber(end)) + Return(l, x.values(start, end)...)
	default:
		return Return(l, x.values(start, end)...)
	}
}

func nextMatch(l *lua.LState) int {
	state := ObjectOf(bound(l))
	x := newMatcher(l, state.Refs[0].String(), state.Refs[1].String())
	start, end := x.search(int(state.N[0]))
	if start < 0 {
		return Return(l, lua.LNil)
	}
	state.N[0] = float64(max(end, start+1))
	return Return(l, x.values(start, end)...)
}

// A text is a string being built, at the running call's expense.
type text struct {
	strings.Builder
	m *Machine
}

func (t *text) add(s string) {
	if t.Len()+len(s) > t.m.Limits.Memory {
		t.m.Allocate(t.Len() + len(s))
	}
	t.m.Allocate(len(s))
	t.WriteString(s)
}

func substitute(l *lua.LState) int {
	s := checkText(l, 1)
	l.CheckTypes(3, lua.LTString, lua.LTNumber, lua.LTTable, lua.LTFunction)
	x, out := newMatcher(l, s, checkText(l, 2)), text{m: Of(l)}
	count, copied := 0, 0
	for from, limit := 0, l.OptInt(4, math.MaxInt32); count < limit && (count == 0 || !x.anchored); count++ {
		start, end := x.search(from)
		if start < 0 {
			break
		}
		out.add(s[copied:start])
		x.replace(&out, l.Get(3), start, end)
		copied, from = end, max(end, start+1)
	}
	out.add(s[copied:])
	return Return(l, lua.LString(out.String()), lua.LNumber(count))
}

func (x *matcher) replace(out *text, with lua.LValue, start, end int) {
	switch with.(type) {
	case *lua.LTable:
		with = x.l.GetTable(with, x.values(start, end)[0])
	case *lua.LFunction:
		with = call(x.l, with, x.values(start, end)...)
	default:
		x.expand(out, x.m.plainText(with), start, end)
		return
	}
	switch {
	case lua.LVIsFalse(with):
		out.add(x.subject[start:end])
	case lua.LVCanConvToString(with):
		out.add(x.m.plainText(with))
	default:
		x.l.RaiseError("invalid replacement value (a %s)", TypeName(with))
	}
}

func (x *matcher) expand(out *text, template string, start, end int) {
	for {
		before, rest, _ := strings.Cut(template, "%")
		if out.add(before); rest == "" {
			return
		}
		x.m.Spend(1)
		switch c := rest[0]; {
		case c == '0':
			out.add(x.subject[start:end])
		case c < '1' || c > '9':
			out.add(rest[:1])
		case int(c-'1') < max(len(x.captures), 1):
			out.add(x.m.plainText(x.values(start, end)[c-'1']))
		default:
			x.l.RaiseError("invalid capture index %%%c in the replacement", c)
		}
		template = rest[1:]
	}
}

func format(l *lua.LState) int {
	template, out := checkText(l, 1), text{m: Of(l)}
	for arg := 2; ; {
		before, rest, found := strings.Cut(template, "%")
		if out.add(before); !found {
			return Return(l, lua.LString(out.String()))
		}
		out.m.Spend(8)
		flags := rest[:len(rest)-len(strings.TrimLeft(rest, "-+ #0"))]
		sizes := rest[len(flags) : len(rest)-len(strings.TrimLeft(rest[len(flags):], "0123456789."))]
		width, precision, _ := strings.Cut(sizes, ".")
		verb := len(flags) + len(sizes)
		if verb == len(rest) || len(width) > 2 || len(precision) > 2 {
			l.RaiseError("invalid format %.12q", "%"+rest)
		}
		if template = rest[verb+1:]; rest[verb] == '%' {
			out.add("%")
		} else {
			out.add(formatOne(l, arg, "%"+rest[:verb], rest[verb]))
			arg++
		}
	}
}

// quoted escapes a string for %q.
var quoted = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", "\\\n", "\r", `\r`, "\x00", `\000`)

func formatOne(l *lua.LState, arg int, spec string, verb byte) string {
	if n, ok := l.Get(arg).(lua.LString); ok && verb != 's' && verb != 'q' && !IsNil(numberOf(l, n, 10)) {
		l.Replace(arg, numberOf(l, n, 10))
	}
	switch verb {
	case 'd', 'i', 'u':
		return fmt.Sprintf(spec+"d", int64(l.CheckNumber(arg)))
	case 'o', 'x', 'X':
		return fmt.Sprintf(spec+string(verb), uint64(int64(l.CheckNumber(arg))))
	case 'c':
		return string([]byte{byte(l.CheckInt(arg))})
	case 'e', 'E', 'f', 'F', 'g', 'G':
		if n := float64(l.CheckNumber(arg)); math.IsInf(n, 0) || math.IsNaN(n) {
			width, _, _ := strings.Cut(spec, ".")
			return formatBytes(width, numberText(n))
		}
		if !strings.Contains(spec, ".") {
			spec += ".6"
		}
		return fmt.Sprintf(spec+string(verb), float64(l.CheckNumber(arg)))
	case 's':
		return formatBytes(spec, Text(l, l.CheckAny(arg)))
	case 'q':
		return `"` + quoted.Replace(checkText(l, arg)) + `"`
	default:
		l.RaiseError("invalid format %q", spec+string(verb))
		return ""
	}
}

// formatBytes is %s with sizes in bytes, where Go counts letters.
func formatBytes(spec, s string) string {
	width, precision, cut := strings.Cut(strings.TrimLeft(spec, "%-+ #0"), ".")
	if most, _ := strconv.Atoi(precision); cut {
		s = s[:min(len(s), most)]
	}
	least, _ := strconv.Atoi(width)
	padding := strings.Repeat(" ", max(0, least-len(s)))
	if strings.Contains(spec, "-") {
		return s + padding
	}
	return padding + s
}
