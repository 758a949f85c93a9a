package vm

import (
	"iter"
	"sync"

	lua "github.com/yuin/gopher-lua"
)

// frames yields the calls on a thread, innermost first. gopher-lua counts a level
// for each tail call, so the calls outside a long chain of those are left out.
func frames(l *lua.LState) iter.Seq[*lua.Debug] {
	return func(yield func(*lua.Debug) bool) {
		for level := range 2 * callFrames {
			if frame, ok := l.GetStack(level); !ok || !yield(frame) {
				return
			}
		}
	}
}

func functionOf(l *lua.LState, frame *lua.Debug) *lua.LFunction {
	f, _ := l.GetInfo("f", frame, lua.LNil)
	function, _ := f.(*lua.LFunction)
	return function
}

// place returns no line for a function written in Go.
func place(l *lua.LState, frame *lua.Debug) (file string, line int) {
	if _, err := l.GetInfo("Sl", frame, lua.LNil); err != nil || frame.CurrentLine < 0 {
		return "", 0
	}
	if frame.CurrentLine == 0 {
		return frame.Source, frame.LineDefined
	}
	return frame.Source, frame.CurrentLine
}

// registers yields the locals and temporaries of a call, numbered from 1.
func registers(l *lua.LState, frame *lua.Debug) iter.Seq2[int, lua.LValue] {
	return func(yield func(int, lua.LValue) bool) {
		for i := 1; ; i++ {
			name, v := l.GetLocal(frame, i)
			if v == nil {
				v = lua.LNil
			}
			if name == "" || !yield(i, v) {
				return
			}
		}
	}
}

// Args returns a call's arguments from a position on.
func Args(l *lua.LState, from int) []lua.LValue {
	args := make([]lua.LValue, max(0, l.GetTop()-from+1))
	for i := range args {
		args[i] = l.Get(from + i)
	}
	return args
}

// Return pushes the results of a function written in Go, and returns their number.
func Return(l *lua.LState, results ...lua.LValue) int {
	for _, v := range results {
		l.Push(v)
	}
	return len(results)
}

// Must raises a Lua error if err is not nil.
func Must(l *lua.LState, err error) {
	if err != nil {
		l.RaiseError("%v", err)
	}
}

// pending returns the place after the instruction that a call of a Lua function is in,
// and that instruction. gopher-lua tells only the line, so it is given code whose
// lines are the places.
func pending(l *lua.LState, frame *lua.Debug) (pc int, call instruction) {
	f := functionOf(l, frame)
	code, numbered := f.Proto, *f.Proto
	if numbered.DbgSourcePositions = commonPlaces(); len(code.Code) > len(numbered.DbgSourcePositions) {
		numbered.DbgSourcePositions = places(len(code.Code))
	}
	f.Proto = &numbered
	_, pc = place(l, frame)
	f.Proto = code
	return pc, instruction(code.Code[pc-1])
}

var commonPlaces = sync.OnceValue(func() []int { return places(4096) })

func places(n int) []int {
	all := make([]int, n)
	for i := range all {
		all[i] = i + 1
	}
	return all
}

// An instruction is one of gopher-lua's, whose opcode.go tells the layout.
type instruction uint32

func encode(op, a, b, c int) uint32 { return uint32(op<<26 | a<<18 | c<<9 | b) }

func (i instruction) op() int { return int(i >> 26) }
func (i instruction) a() int  { return int(i>>18) & 0xff }
func (i instruction) b() int  { return int(i) & 0x1ff }
func (i instruction) c() int  { return int(i>>9) & 0x1ff }
func (i instruction) bx() int { return int(i) & 0x3ffff }

// withoutConstants clears the numbers of the constants that i uses. Equal constants share
// one, so an edit of a constant can renumber the others.
func (i instruction) withoutConstants() instruction {
	const isConstant = 0x100
	switch op := i.op(); {
	case op == lua.OP_LOADK, op == lua.OP_GETGLOBAL, op == lua.OP_SETGLOBAL:
		return i - instruction(i.bx())
	case op == lua.OP_GETTABLE, op == lua.OP_GETTABLEKS, op == lua.OP_SETTABLE, op == lua.OP_SETTABLEKS, op == lua.OP_SELF,
		op >= lua.OP_ADD && op <= lua.OP_POW, op >= lua.OP_EQ && op <= lua.OP_LE:
		return instruction(encode(op, i.a(), min(i.b(), isConstant), min(i.c(), isConstant)))
	}
	return i
}

const jumpBias = 1<<17 - 1

// target is the inverse of jump.
func (i instruction) target(from int) int { return from + 1 + i.bx() - jumpBias }

func jump(from, to int) uint32 { return uint32(lua.OP_JMP<<26 | (to - from - 1 + jumpBias)) }

// notAFunction names what the running code has failed to call, which gopher-lua does not.
func (m *Machine) notAFunction(otherwise string) string {
	l := m.running.state
	if frame, ok := l.GetStack(0); ok && !functionOf(l, frame).IsG {
		pc, _ := pending(l, frame)
		for _, call := range functionOf(l, frame).Proto.DbgCalls {
			if call.Pc == pc-1 && call.Name != "?" {
				return "attempt to call " + call.Name + ", which is not a function"
			}
		}
	}
	return otherwise
}
