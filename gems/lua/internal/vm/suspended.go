package vm

import (
	"slices"

	lua "github.com/yuin/gopher-lua"
)

// A suspended coroutine is a stack of Lua functions, each in the middle of a call. It is
// saved as their code, their places in it, and their registers.
//
// gopher-lua cannot push such a stack. So a load runs stand-ins, each of which jumps to
// the saved place and calls the next from there, until the last one yields. They then
// get the real code and registers.

// A stackFrame is one call on a suspended coroutine's stack.
type stackFrame struct {
	function  *lua.LFunction
	pc        int
	registers []lua.LValue
	// shared holds the upvalues through which closures reach the registers, by register.
	shared map[int]*lua.Upvalue
}

// stack returns the calls of a suspended coroutine, outermost first. It fails only after
// a very long chain of tail calls.
func stack(co *lua.LState) (calls []*lua.Debug, ok bool) {
	const mostTailCalls = 1 << 20
	var outermost *lua.Debug
	for level := range mostTailCalls {
		frame, more := co.GetStack(level)
		if !more {
			if outermost != nil {
				calls = append(calls, outermost)
			}
			slices.Reverse(calls)
			return calls, true
		}
		if _, _ = co.GetInfo("S", frame, lua.LNil); frame.What == "main" { // which also stands for each tail call
			outermost = frame
		} else {
			calls = append(calls, frame)
		}
	}
	return nil, false
}

// obstacle says why a suspended coroutine cannot be saved, or returns nil.
func (m *Machine) obstacle(co *lua.LState, calls []*lua.Debug) *Error {
	for _, frame := range calls {
		f := functionOf(co, frame).Proto
		_, current := m.functions[f]
		file, line := place(co, frame)
		switch {
		case !current:
			return &Error{File: file, Line: line, Message: "a coroutine waits in an earlier version of the file"}
		case slices.ContainsFunc(f.Code, func(i uint32) bool { return instruction(i).op() == lua.OP_VARARG }):
			return &Error{File: file, Line: line, Message: "a coroutine waits in a function that uses ..."}
		}
	}
	return nil
}

func (e *encoder) coroutine(t *thread) {
	co := t.state
	switch {
	case co.Dead:
		e.int(coroutineDead)
		return
	case !t.started:
		e.int(coroutineNew)
		e.value(t.body)
		return
	}
	calls, ok := stack(co)
	lost := e.obstacle(co, calls)
	if !ok {
		lost = &Error{File: "a script", Message: "a coroutine waits after more than a million tail calls"}
	}
	if lost != nil {
		e.int(coroutineDead)
		e.lost = append(e.lost, lost)
		return
	}
	e.int(coroutineSuspended)
	e.int(len(calls))
	for _, frame := range calls {
		f := functionOf(co, frame)
		pc, call := pending(co, frame)
		e.string(f.Proto.SourceName)
		e.string(e.functions[f.Proto])
		e.uint(shape(f.Proto))
		e.int(pc)
		e.int(len(f.Upvalues))
		for _, cell := range f.Upvalues {
			e.cell(cell)
		}
		e.int(call.a())
		for i := range call.a() {
			_, v := co.GetLocal(frame, i+1)
			e.value(v)
		}
		e.frames = append(e.frames, openFrame{co, frame, call.a()})
	}
}

// An openFrame is a call that has been saved.
type openFrame struct {
	co        *lua.LState
	frame     *lua.Debug
	registers int
}

// sharedRegisters lists the upvalues that are registers of the saved calls. An upvalue
// does not tell which, so each is set to a mark, which is then looked for.
func (e *encoder) sharedRegisters() {
	marks := map[lua.LValue]*lua.Upvalue{}
	for cell := range e.cells {
		if !cell.IsClosed() && len(e.frames) > 0 {
			mark := &lua.LUserData{Value: cell.Value()}
			marks[mark] = cell
			cell.SetValue(mark)
		}
	}
	for n, f := range e.frames {
		for i := range f.registers {
			if _, v := f.co.GetLocal(f.frame, i+1); marks[v] != nil {
				e.int(n + 1)
				e.int(i)
				e.int(e.cells[marks[v]])
			}
		}
	}
	e.int(0)
	for mark, cell := range marks {
		value, _ := mark.(*lua.LUserData).Value.(lua.LValue)
		cell.SetValue(value)
	}
	e.frames = nil
}

func (d *decoder) coroutine(t *thread) {
	switch d.uint() {
	case coroutineNew:
		t.body = d.value().(*lua.LFunction)
	case coroutineDead:
		t.started, t.state.Dead = true, true
	default:
		t.started = true
		calls := make([]*stackFrame, d.count())
		for i := range calls {
			calls[i] = d.frame(t)
		}
		d.frames, d.stacks = append(d.frames, calls...), append(d.stacks, savedStack{t, calls})
	}
}

type savedStack struct {
	*thread
	calls []*stackFrame
}

// frame ends the coroutine if the function has changed in more than its constants.
func (d *decoder) frame(t *thread) *stackFrame {
	file, key, saved := d.string(), d.string(), d.uint()
	f := &stackFrame{function: &lua.LFunction{Env: d.globals()}, pc: int(d.uint()), shared: map[int]*lua.Upvalue{}}
	if p, err := d.Host.Program(file); err == nil && p.functions[key] != nil && shape(p.functions[key]) == saved {
		f.function.Proto = p.functions[key]
	} else {
		t.state.Dead = true
		d.ended = append(d.ended, &Error{File: file, Message: "a saved coroutine waits in " + key[min(1, len(key)):] + ", which has been edited since"})
	}
	for range d.count() {
		f.function.Upvalues = append(f.function.Upvalues, d.cell())
	}
	for range d.count() {
		f.registers = append(f.registers, d.value())
	}
	return f
}

// resumeStacks builds the saved coroutines, once all that they hold has been read.
func (d *decoder) resumeStacks() {
	for n := d.uint(); n > 0; n = d.uint() {
		register := int(d.uint())
		d.frames[n-1].shared[register] = d.cells[d.uint()]
	}
	opened := map[*lua.Upvalue]*lua.Upvalue{}
	var functions []*lua.LFunction
	for _, s := range d.stacks {
		if !s.state.Dead && len(s.calls) > 0 {
			functions = append(functions, d.rebuild(s, opened)...)
		}
	}
	for _, v := range d.known {
		if f, ok := v.(*lua.LFunction); ok && len(opened) > 0 {
			functions = append(functions, f)
		}
	}
	for _, f := range functions {
		for i, cell := range f.Upvalues {
			if open := opened[cell]; open != nil {
				f.Upvalues[i] = open
			}
		}
	}
}

// rebuild returns the functions on the new stack, and notes the upvalues that replace the saved ones.
func (d *decoder) rebuild(s savedStack, opened map[*lua.Upvalue]*lua.Upvalue) (functions []*lua.LFunction) {
	functions = make([]*lua.LFunction, len(s.calls))
	next := Func(func(l *lua.LState) int { return l.Yield() })
	for i, call := range slices.Backward(s.calls) {
		functions[i] = standIn(call, next)
		next = functions[i]
	}
	s.state.RemoveContext() // no owner pays for this
	state, _, _ := d.base.Resume(s.state, next)
	s.state.SetContext(s.thread)
	frames, _ := stack(s.state)
	if state != lua.ResumeYield || len(frames) != len(s.calls) {
		panic(errCorrupt)
	}
	for i, call := range s.calls {
		closure := functions[i].Upvalues[0].Value().(*lua.LFunction)
		for j, register := range call.sharedInOrder() {
			opened[call.shared[register]] = closure.Upvalues[j]
		}
		*functions[i] = *call.function
		for register, v := range call.registers {
			s.state.SetLocal(frames[i], register+1, v)
		}
	}
	return functions
}

func (f *stackFrame) sharedInOrder() (registers []int) {
	for register := range f.registers {
		if f.shared[register] != nil {
			registers = append(registers, register)
		}
	}
	return registers
}

// standIn returns a function that calls next from a saved call's place. First it puts in its
// one upvalue a closure over the shared registers, which is the only way to get upvalues for them.
func standIn(f *stackFrame, next *lua.LFunction) *lua.LFunction {
	original, shared := f.function.Proto, f.sharedInOrder()
	call := instruction(original.Code[f.pc-1])
	code := make([]uint32, f.pc, f.pc+len(shared)+4)
	code[0], code[f.pc-1] = jump(0, f.pc), encode(lua.OP_CALL, call.a(), 1, call.c())
	code = append(code, encode(lua.OP_CLOSURE, call.a(), 0, 0))
	for _, register := range shared {
		code = append(code, encode(lua.OP_MOVE, 0, register, 0))
	}
	code = append(code, encode(lua.OP_SETUPVAL, call.a(), 0, 0), encode(lua.OP_LOADK, call.a(), 0, 0))
	code = append(code, jump(len(code), f.pc-1))
	return &lua.LFunction{Upvalues: []*lua.Upvalue{{}}, Proto: &lua.FunctionProto{
		Code: code, Constants: []lua.LValue{next}, NumUsedRegisters: original.NumUsedRegisters, DbgSourcePositions: places(len(code)),
		FunctionPrototypes: []*lua.FunctionProto{{NumUpvalues: uint8(len(shared))}},
	}}
}
