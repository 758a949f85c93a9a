package vm

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/fnv"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/parse"
)

// MaxSource is the size of the largest file, in bytes.
const MaxSource = 4 << 20

// BuiltIn begins the name of a file that is not the user's, and so is not named in errors.
const BuiltIn = "(built in)/"

// A Program is a compiled file. It never changes.
type Program struct {
	File string
	// Digest sums up the code. Comments and layout do not count.
	Digest uint64
	entry  uint64 // the reach of [EntryPoint]

	main *lua.FunctionProto
	// functions holds each function by a key that edits elsewhere in the file leave
	// alone, such as "/Door.OnActivate/Facet.After(close)".
	functions map[string]*lua.FunctionProto
	constants map[string]bool
}

// Compile reads the text of a file.
func Compile(file string, text []byte) (*Program, *Error) {
	fail := func(line int, format string, args ...any) (*Program, *Error) {
		return nil, &Error{File: file, Line: line, Message: fmt.Sprintf(format, args...)}
	}
	text = bytes.TrimPrefix(text, []byte("\uFEFF"))
	switch {
	case len(text) > MaxSource:
		return fail(0, "it is over %d MiB, which is the limit; split it, and use require", MaxSource>>20)
	case bytes.HasPrefix(text, []byte("\x1bLua")):
		return fail(0, "it is compiled Lua; use its source")
	case bytes.HasPrefix(text, []byte{0xFF, 0xFE}), bytes.HasPrefix(text, []byte{0xFE, 0xFF}), bytes.IndexByte(text[:min(len(text), 4)], 0) >= 0:
		return fail(0, "it is UTF-16 or UTF-32; save it as UTF-8")
	case bytes.HasPrefix(text, []byte("#")): // Lua passes over such a first line
		text = slices.Concat([]byte("--"), text)
	}
	chunk, err := parse.Parse(bytes.NewReader(plainEscapes(text)), file)
	if e, ok := errors.AsType[*parse.Error](err); ok {
		if e.Pos.Line == parse.EOF {
			return fail(1+bytes.Count(bytes.TrimSpace(text), []byte("\n")), "%s at the end of the file; is an end, a quote or a bracket missing?", e.Message)
		}
		return fail(e.Pos.Line, "%s near %.40q%s", e.Message, e.Token, hint(text, e))
	} else if err != nil {
		return fail(0, "%v", err)
	}
	r := rewriter{names: map[site][]string{}}
	if chunk = r.chunk(chunk); r.tooDeep > 0 {
		return fail(r.tooDeep, "it nests more than %d deep; split it up", maxSyntaxDepth)
	}
	main, err := lua.Compile(chunk, file)
	if e, ok := errors.AsType[*lua.CompileError](err); ok {
		return fail(e.Line, "%s", e.Message)
	} else if err != nil {
		return fail(0, "%v", err)
	}
	mend(main)
	p := &Program{File: file, main: main, functions: map[string]*lua.FunctionProto{}, constants: map[string]bool{}}
	p.index(main, "", r.names)
	p.Digest, p.entry = digest(main), p.reach(EntryPoint)
	return p, nil
}

// hint explains the mistakes that the token alone does not.
func hint(text []byte, e *parse.Error) string {
	switch {
	case e.Token == "!":
		return "; write ~= or not"
	case slices.Contains([]string{"/", "&", "|", "~", "<", ">"}, e.Token):
		return "; this is Lua 5.1, which has no //, &, |, ~, <<, >> or <const>"
	case e.Token != "" && e.Token[0] >= 0x80 && !bytes.ContainsRune(text, 0):
		return "; outside strings and comments, use only ASCII spaces, quotes and letters"
	default:
		return ""
	}
}

// index names the functions inside one, and puts the hooks in place of their constants.
func (p *Program) index(f *lua.FunctionProto, key string, names map[site][]string) {
	p.functions[key] = f
	for i, constant := range f.Constants {
		if s, ok := constant.(lua.LString); ok {
			if hook := hooks[string(s)]; hook != nil {
				f.Constants[i] = hook
			} else {
				p.constants[string(s)] = true
			}
		}
	}
	own, total, seen := make([]string, len(f.FunctionPrototypes)), map[string]int{}, map[string]int{}
	for i, inner := range f.FunctionPrototypes {
		at := site{inner.LineDefined, strings.Count(key, "/")}
		if left := names[at]; len(left) > 0 {
			own[i], names[at] = left[0], left[1:]
		}
		total[own[i]]++
	}
	for i, inner := range f.FunctionPrototypes {
		name := key + "/" + own[i]
		if seen[own[i]]++; total[own[i]] > 1 { // with the total, one more cannot shift the others unnoticed
			name += fmt.Sprintf("#%d of %d", seen[own[i]], total[own[i]])
		}
		p.index(inner, name, names)
	}
}

// Mentions reports whether the code names a global, or a file as require would.
func (p *Program) Mentions(name string) bool {
	plain := func(name string) string {
		return strings.ReplaceAll(strings.TrimSuffix(strings.ToLower(name), ".lua"), ".", "/")
	}
	name = plain(name)
	for constant := range p.constants {
		if plain(constant) == name {
			return true
		}
	}
	return false
}

// shape sums up a function without its constants and the code of those inside it. A call
// under way can go on in another function of the same shape.
func shape(f *lua.FunctionProto) uint64 { return sumCode(f, instruction.withoutConstants) }

func sumCode(f *lua.FunctionProto, part func(instruction) instruction) uint64 {
	data := append(make([]byte, 0, 4*len(f.Code)+64), f.NumParameters, f.IsVarArg)
	for _, word := range f.Code {
		data = binary.LittleEndian.AppendUint32(data, uint32(part(instruction(word))))
	}
	for _, inner := range f.FunctionPrototypes {
		data = append(data, inner.NumUpvalues)
	}
	return sum(append(data, strings.Join(f.DbgUpvalues, ",")...))
}

func digest(f *lua.FunctionProto) uint64 {
	data := binary.LittleEndian.AppendUint64(make([]byte, 0, 256), sumCode(f, func(i instruction) instruction { return i }))
	for _, constant := range f.Constants {
		if !isReference(constant) {
			data = append(append(data, constant.String()...), byte(constant.Type()))
		}
	}
	for _, inner := range f.FunctionPrototypes {
		data = binary.LittleEndian.AppendUint64(data, digest(inner))
	}
	return sum(data)
}

func sum(data []byte) uint64 {
	hash := fnv.New64a()
	hash.Write(data)
	return hash.Sum64()
}

// reach sums up the code of a file's functions of one name, and of those that they
// name in turn. While it stays the same, an edit has not changed what they do.
func (p *Program) reach(name string) uint64 {
	byName := map[string][]*lua.FunctionProto{}
	for key, f := range p.functions {
		if strings.Count(key, "/") == 1 {
			short, _, _ := strings.Cut(key[strings.LastIndexAny(key, "/.")+1:], "#")
			byName[short] = append(byName[short], f)
		}
	}
	var total uint64
	for todo := []string{name}; len(todo) > 0; todo = todo[1:] {
		for _, f := range byName[todo[0]] {
			total += digest(f)
			todo = append(todo, f.DbgUpvalues...)
			for _, constant := range f.Constants {
				todo = append(todo, lua.LVAsString(constant))
			}
		}
		delete(byName, todo[0])
	}
	return total
}
