package vm

import (
	"strings"

	lua "github.com/yuin/gopher-lua"
)

const (
	maxCaptures     = 32
	maxPatternDepth = 200
)

// A matcher runs one of Lua's patterns. Unlike gopher-lua's, it pays for each step,
// so a pattern that backtracks for ever is stopped as a loop is.
type matcher struct {
	l                *lua.LState
	m                *Machine
	subject, pattern string
	anchored         bool
	captures         []capture
	depth            int
}

// A capture has an end, or one of two marks in its place.
type capture struct{ start, end int }

const (
	stillOpen  = -1
	onlyAPlace = -2
)

func newMatcher(l *lua.LState, subject, pattern string) *matcher {
	x := &matcher{l: l, m: Of(l), subject: subject}
	x.pattern, x.anchored = strings.CutPrefix(pattern, "^")
	return x
}

// search returns the first match at or after a place. Its start is negative if there is none.
func (x *matcher) search(from int) (start, end int) {
	for start = from; start <= len(x.subject) && (start == from || !x.anchored); start++ {
		x.captures = x.captures[:0]
		if end = x.match(start, x.pattern); end >= 0 {
			return start, end
		}
	}
	return -1, -1
}

// values returns the captures of the latest match, or all of it if it has none.
func (x *matcher) values(start, end int) (values []lua.LValue) {
	if len(x.captures) == 0 {
		return []lua.LValue{x.m.part(x.subject[start:end])}
	}
	for _, c := range x.captures {
		switch c.end {
		case stillOpen:
			x.l.RaiseError("the pattern has a ( with no )")
		case onlyAPlace:
			values = append(values, lua.LNumber(c.start+1))
		default:
			values = append(values, x.m.part(x.subject[c.start:c.end]))
		}
	}
	return values
}

// match returns where a match of p that starts at a place ends, or -1.
func (x *matcher) match(at int, p string) int {
	if x.depth++; x.depth > maxPatternDepth {
		x.l.RaiseError("the pattern is too complex")
	}
	for at >= 0 && p != "" {
		x.m.Spend(1)
		at, p = x.step(at, p)
	}
	x.depth--
	return at
}

// step matches the first item of p. It returns the place after that, or -1, and what is left to match.
func (x *matcher) step(at int, p string) (next int, rest string) {
	switch {
	case p == "$":
		return only(at == len(x.subject), at), ""
	case strings.HasPrefix(p, "()"):
		return x.open(capture{at, onlyAPlace}, p[2:]), ""
	case p[0] == '(':
		return x.open(capture{at, stillOpen}, p[1:]), ""
	case p[0] == ')':
		return x.close(at, p[1:]), ""
	case strings.HasPrefix(p, "%b"):
		if len(p) < 4 {
			x.l.RaiseError("the pattern needs two characters after %%b")
		}
		return x.balanced(at, p[2], p[3]), p[4:]
	case strings.HasPrefix(p, "%f["):
		set := x.class(p[2:])
		return only(!inClass(x.byteAt(at-1), set) && inClass(x.byteAt(at), set), at), p[2+len(set):]
	case len(p) > 1 && p[0] == '%' && p[1] >= '0' && p[1] <= '9':
		return x.again(at, int(p[1])-'1'), p[2:]
	default:
		return x.repetition(at, p)
	}
}

func only(matches bool, at int) int {
	if matches {
		return at
	}
	return -1
}

func (x *matcher) byteAt(at int) byte {
	if at < 0 || at >= len(x.subject) {
		return 0
	}
	return x.subject[at]
}

// repetition is step for a class, which *, +, - or ? may follow.
func (x *matcher) repetition(at int, p string) (next int, rest string) {
	class := x.class(p)
	fits := func(i int) bool {
		x.m.Spend(1 + len(class)/16)
		return i < len(x.subject) && inClass(x.subject[i], class)
	}
	if rest = p[len(class):]; rest == "" || !strings.ContainsAny(rest[:1], "*+-?") {
		return only(fits(at), at+1), rest
	}
	kind, rest := rest[0], rest[1:]
	if kind == '-' {
		for ; ; at++ {
			if end := x.match(at, rest); end >= 0 || !fits(at) {
				return end, ""
			}
		}
	}
	most := at
	for (kind != '?' || most == at) && fits(most) {
		most++
	}
	if kind == '+' {
		at++
	}
	for ; most >= at; most-- {
		if end := x.match(most, rest); end >= 0 {
			return end, ""
		}
	}
	return -1, ""
}

func (x *matcher) open(c capture, rest string) int {
	if len(x.captures) == maxCaptures {
		x.l.RaiseError("the pattern has too many captures")
	}
	x.captures = append(x.captures, c)
	end := x.match(c.start, rest)
	if end < 0 {
		x.captures = x.captures[:len(x.captures)-1]
	}
	return end
}

func (x *matcher) close(at int, rest string) int {
	for i := len(x.captures) - 1; i >= 0; i-- {
		if x.captures[i].end == stillOpen {
			x.captures[i].end = at
			end := x.match(at, rest)
			if end < 0 {
				x.captures[i].end = stillOpen
			}
			return end
		}
	}
	x.l.RaiseError("the pattern has a ) with no (")
	return -1
}

// again matches the text of an earlier capture.
func (x *matcher) again(at, index int) int {
	if index < 0 || index >= len(x.captures) || x.captures[index].end < 0 {
		x.l.RaiseError("invalid capture index %%%d in the pattern", index+1)
	}
	text := x.subject[x.captures[index].start:x.captures[index].end]
	x.m.Spend(len(text) / bytesPerInstruction)
	return only(strings.HasPrefix(x.subject[at:], text), at+len(text))
}

func (x *matcher) balanced(at int, left, right byte) int {
	if at == len(x.subject) || x.subject[at] != left {
		return -1
	}
	for open := 1; at+1 < len(x.subject); {
		x.m.Spend(1)
		switch at++; x.subject[at] {
		case right:
			if open--; open == 0 {
				return at + 1
			}
		case left:
			open++
		}
	}
	return -1
}

// class returns the start of p that stands for one character.
func (x *matcher) class(p string) string {
	end := 1
	switch p[0] {
	case '%':
		end = 2
	case '[':
		if strings.HasPrefix(p, "[^") {
			end++
		}
		for first := true; end < len(p) && (first || p[end] != ']'); end, first = end+1, false {
			if p[end] == '%' {
				end++
			}
		}
		end++
	}
	if end > len(p) {
		x.l.RaiseError("the pattern ends in the middle of %.20q", p)
	}
	return p[:end]
}

func inClass(c byte, class string) bool {
	switch class[0] {
	case '.':
		return true
	case '%':
		return inNamedClass(c, class[1])
	case '[':
		set, negated := strings.CutPrefix(class[1:len(class)-1], "^")
		return inSet(c, set) != negated
	default:
		return c == class[0]
	}
}

func inSet(c byte, set string) (found bool) {
	for set != "" && !found {
		switch {
		case set[0] == '%' && len(set) > 1:
			found, set = inNamedClass(c, set[1]), set[2:]
		case len(set) > 2 && set[1] == '-':
			found, set = set[0] <= c && c <= set[2], set[3:]
		default:
			found, set = c == set[0], set[1:]
		}
	}
	return found
}

// namedClasses gives the set for each letter that may follow %.
var namedClasses = [256]string{
	'a': "a-zA-Z", 'c': "\x00-\x1f\x7f", 'd': "0-9", 'g': "!-~", 'l': "a-z", 'p': "!-/:-@[-`{-~",
	's': "\t-\r ", 'u': "A-Z", 'w': "a-zA-Z0-9", 'x': "0-9a-fA-F", 'z': "\x00",
}

func inNamedClass(c, name byte) bool {
	if set := namedClasses[name|0x20]; set != "" {
		return inSet(c, set) == (name >= 'a') // a capital is the opposite
	}
	return c == name
}
