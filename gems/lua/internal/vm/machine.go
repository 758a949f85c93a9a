// Package vm is Lua 5.1 on gopher-lua, made fit for a simulation. It adds what that
// library lacks:
//
//   - budgets of instructions and memory, for each [Owner];
//   - a standard library whose results follow from the scripts' data alone;
//   - saving and loading of all that data, closures included;
//   - swapping a file's code while its data stays.
//
// It knows nothing of worlds or entities.
package vm

import (
	"fmt"
	"time"

	lua "github.com/yuin/gopher-lua"
)

const (
	// maxNesting is how deeply calls from the host may nest, as events do.
	maxNesting = 100
	// maxThreads bounds the protected calls and coroutines that run inside each other.
	maxThreads = 200

	maxNamed = 20_000 // which are never freed

	callFrames      = 1000
	coroutineFrames = 200
	threadCost      = 1000 // in instructions

	// nestedBudgets is how many budgets one call may use up, with those inside it.
	nestedBudgets = 16
)

// Limits are what one owner may use.
type Limits struct {
	Instructions int // in one call
	Memory       int // in bytes, as estimated
}

// An Owner is one on whose behalf code runs.
type Owner struct {
	File string
	// State is all that the owner holds.
	State *Object
	// Fault, once set, ends the owner's calls. No pcall catches it.
	Fault *Error
	Host  any

	allocated int // since the last census
	overgrown bool
}

// A Host gives a machine what lies outside it.
type Host interface {
	// Program returns the compiled file.
	Program(file string) (*Program, *Error)
	// Global returns the value of a global that neither the library nor a script has
	// set, or nil. It must be one from [Machine.Named].
	Global(name string) lua.LValue
	// Resolve makes again a value that was given to [Machine.Named], or returns nil.
	Resolve(name string) lua.LValue
	// Owners lists the owners, in an order that repeats.
	Owners() []*Owner
}

// A Machine runs scripts that share their globals. It belongs to one goroutine at a time.
type Machine struct {
	Host    Host
	Limits  Limits
	library *Library
	heap

	base    *lua.LState // makes the threads, and runs nothing
	idle    *thread     // for protected calls
	running *thread     // the innermost
	owner   *Owner
	nesting int
	fuel    int // what is left of the call under way
	burnt   int // by the calls that have ended inside the outermost one

	named   map[string]lua.LValue
	names   map[lua.LValue]string
	found   *lua.LTable // the globals that the host has given
	missing missingGlobal
	loading module // the file whose top level is running
	encoder *encoder
}

// A missingGlobal is the latest global that was read and had no value.
type missingGlobal struct {
	name string
	fuel int
}

// New returns a machine in which nothing has run.
func New(library *Library, host Host, limits Limits) *Machine {
	m := &Machine{
		Host: host, Limits: limits, library: library, named: map[string]lua.LValue{}, names: map[lua.LValue]string{},
		base: lua.NewState(lua.Options{SkipOpenLibs: true, CallStackSize: 1, RegistrySize: 128, RegistryMaxSize: 1 << 16, RegistryGrowStep: 1024}),
	}
	m.base.G.MainThread = m.base
	m.found = NewTable()
	m.found.Metatable = metatable(map[string]lua.LValue{"__index": Func(findGlobal)})
	m.Named("(globals)", func() lua.LValue { return metatable(map[string]lua.LValue{"__index": m.found}) })
	m.Reset()
	return m
}

func findGlobal(l *lua.LState) int {
	m := Of(l)
	name, _ := l.Get(2).(lua.LString)
	v := m.Host.Global(string(name))
	if v == nil {
		m.missing = missingGlobal{string(name), m.fuel}
		return 0
	}
	m.found.RawSetString(string(name), v)
	return Return(l, v)
}

// Named returns the value with a name, which create makes on first use. Scripts must
// not be able to change it, since it is saved by its name alone.
func (m *Machine) Named(name string, create func() lua.LValue) lua.LValue {
	v, ok := m.named[name]
	if !ok {
		if len(m.named) > maxNamed && m.owner != nil {
			m.Overgrown("scripts have named more than %d buses and messages; send changing names as arguments", maxNamed)
		}
		v = create()
		m.named[name], m.names[v] = v, name
	}
	return v
}

func (m *Machine) nameOf(v lua.LValue) (string, bool) {
	if name, ok := m.library.names[v]; ok {
		return name, true
	}
	name, ok := m.names[v]
	return name, ok
}

// A thread is the context of one of gopher-lua's states. The interpreter asks it
// for Done before each instruction, which makes an exact budget.
type thread struct {
	*Machine
	state *lua.LState
	outer *thread // or the next, if it is idle
	depth int
	owner *Owner
	about *lua.FunctionProto // see [Machine.Attribute]
	// body is set for a coroutine.
	body    *lua.LFunction
	started bool
}

var closed = func() chan struct{} { c := make(chan struct{}); close(c); return c }()

func (t *thread) Done() <-chan struct{} {
	if t.fuel--; t.fuel >= 0 {
		return nil
	}
	return closed
}

func (t *thread) Err() error                { return t.exhausted() }
func (*thread) Deadline() (time.Time, bool) { return time.Time{}, false }
func (*thread) Value(any) any               { return nil }

func threadOf(l *lua.LState) *thread { return l.Context().(*thread) }

// Of returns the machine that runs l.
func Of(l *lua.LState) *Machine { return threadOf(l).Machine }

// Owner returns the one whose code is running, or nil.
func (m *Machine) Owner() *Owner { return m.owner }

func (m *Machine) newThread(frames int) *thread {
	m.base.Options.CallStackSize = frames
	l, _ := m.base.NewThread() // there is nothing to cancel
	t := &thread{Machine: m, state: l}
	l.SetContext(t)
	l.Panic = func(l *lua.LState) { panic(&lua.ApiError{Object: l.Get(-1)}) } // the default builds a costly trace
	return t
}

// Call runs f with a budget of its own. After an error it sets o.Fault.
func (m *Machine) Call(o *Owner, f lua.LValue, args ...lua.LValue) []lua.LValue {
	outer, left := m.owner, m.fuel
	m.owner, m.fuel = o, m.Limits.Instructions
	m.nesting++
	var results []lua.LValue
	switch {
	case outer == nil:
		m.burnt = 0
	case m.nesting > maxNesting:
		m.halt("events and spawns nest more than %d deep; is there an endless recursion?", maxNesting)
	case m.nesting > 2 && m.burnt > nestedBudgets*m.Limits.Instructions: // or a tree of runaways would never end
		m.fuel = -1
	}
	if o.Fault == nil {
		var failed *failure
		if results, failed = m.protect(f, args); failed != nil && o.Fault == nil {
			o.Fault = failed.fault
		}
	}
	m.nesting--
	used := m.Limits.Instructions - m.fuel
	m.owner, m.fuel = outer, left
	switch {
	case outer == nil:
	case outer.Fault != nil:
		m.fuel = -1
	case o.Fault == nil:
		m.fuel -= used
	default: // the caller does not pay for another's endless loop
		m.burnt += used
	}
	return results
}

// protect calls f on a thread of its own. On an error gopher-lua cuts every closure
// of a thread from the locals that it shares, even those outside a pcall.
func (m *Machine) protect(f lua.LValue, args []lua.LValue) (results []lua.LValue, failed *failure) {
	t := m.idle
	if t == nil {
		t = m.newThread(callFrames)
	}
	m.idle = t.outer
	m.enter(t)
	l := t.state
	outer, returned := t.outer, false
	defer func() {
		if !returned {
			failed = m.caught(recover()) // the thread is dropped, with its stack as it was
			m.fuel -= threadCost
			m.running = outer
		}
	}()
	l.Push(f)
	for _, arg := range args {
		l.Push(arg)
	}
	l.Call(len(args), lua.MultRet)
	if l.GetTop() > 0 {
		results = Args(l, 1)
		l.SetTop(0)
	}
	m.running, m.idle, t.outer, returned = outer, t, m.idle, true
	return results, nil
}

func (m *Machine) enter(t *thread) {
	t.outer, t.depth, t.owner, t.about = m.running, 0, m.owner, nil
	if m.running = t; t.outer != nil {
		if t.depth = t.outer.depth + 1; t.depth >= maxThreads {
			m.halt("protected calls and coroutines nest more than %d deep; is there an endless recursion?", maxThreads)
		}
	}
}

// threads yields those that are running, innermost first.
func (m *Machine) threads(yield func(*thread) bool) {
	for t := m.running; t != nil && yield(t); t = t.outer {
	}
}

// halt makes every further instruction of the owner fail.
func (m *Machine) halt(format string, args ...any) {
	if m.fuel = -1; m.owner.Fault == nil {
		m.owner.Fault = m.errorHere(fmt.Sprintf(format, args...))
	}
}

func (m *Machine) exhausted() *Error {
	m.halt("one call ran more than %d instructions; end the loop, or spread the work over several ticks", m.Limits.Instructions)
	return m.owner.Fault
}

// Spend charges the running call for work done in Go, as a number of instructions.
func (m *Machine) Spend(instructions int) {
	if m.fuel -= instructions; m.fuel < 0 && m.owner != nil {
		panic(&failure{m.exhausted(), lua.LNil})
	}
}
