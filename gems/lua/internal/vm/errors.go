package vm

import (
	"fmt"
	"strings"

	lua "github.com/yuin/gopher-lua"
)

// An Error is a mistake in a script, or a spent budget.
type Error struct {
	File    string
	Line    int // zero if it is about the whole file
	Message string
	// Overgrown says that the owner holds too much memory, which the host should free.
	Overgrown bool
}

func (e *Error) Error() string {
	if e.Line == 0 {
		return e.File + ": " + e.Message
	}
	return fmt.Sprintf("%s:%d: %s", e.File, e.Line, e.Message)
}

// A failure is a value that was thrown, and where.
type failure struct {
	fault *Error
	value lua.LValue
}

func (m *Machine) caught(thrown any) *failure {
	var value lua.LValue
	switch thrown := thrown.(type) {
	case *failure:
		return thrown
	case *lua.ApiError:
		value = withoutAddress(thrown.Object)
	default:
		value = lua.LString(fmt.Sprint(thrown))
	}
	e := m.errorHere(m.plainText(value))
	e.Message = strings.TrimSpace(strings.TrimPrefix(e.Message, m.prefix(1)))
	if e.Message == "attempt to call a non-function object" {
		e.Message = m.notAFunction(e.Message)
	}
	if e.Message == "stack overflow" {
		e.Message += fmt.Sprintf(": calls nest more than %d deep; is there an endless recursion?", m.running.state.Options.CallStackSize)
	}
	if m.missing.name != "" && uint(m.missing.fuel-m.fuel) <= 1 {
		e.Message += fmt.Sprintf("; no global or bus is named %s", m.missing.name)
	}
	return &failure{e, value}
}

// withoutAddress cuts the address from the one error of gopher-lua's that has one, and
// has it only as text. A script could keep that, and no two runs would agree.
func withoutAddress(thrown lua.LValue) lua.LValue {
	text, _ := thrown.(lua.LString)
	if _, key, found := strings.Cut(string(text), ") with key '"); found && strings.Contains(key, ": 0x") {
		return text[:len(text)-len(key)+strings.Index(key, ": 0x")] + "'"
	}
	return thrown
}

// Where returns the line of a user's script that is running.
func (m *Machine) Where() (file string, line int) {
	for t := range m.threads {
		if t.about != nil {
			return t.about.SourceName, t.about.LineDefined
		}
		for frame := range frames(t.state) {
			if file, line = place(t.state, frame); line > 0 && !strings.HasPrefix(file, BuiltIn) {
				return file, line
			}
		}
	}
	return m.owner.File, 0
}

// Attribute puts an error of the running call, which runs no Lua, down to a function.
func (m *Machine) Attribute(f lua.LValue) {
	if f, ok := f.(*lua.LFunction); ok {
		m.running.about = f.Proto
	}
}

// prefix returns what Lua puts before the text of an error, for the function at a level.
func (m *Machine) prefix(level int) string {
	l := m.running.state
	for frame := range frames(l) {
		if file, line := place(l, frame); line > 0 {
			if level--; level <= 0 {
				return fmt.Sprintf("%s:%d: ", file, line)
			}
		}
	}
	return ""
}

func (m *Machine) errorHere(message string) *Error {
	file, line := m.Where()
	return &Error{File: file, Line: line, Message: message}
}
