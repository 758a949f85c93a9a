package vm

import (
	"cmp"
	"maps"
	"reflect"
	"slices"

	lua "github.com/yuin/gopher-lua"
)

// Rough sizes in bytes. gopher-lua keeps no account of its own.
const (
	tableSize     = 200
	fieldsSize    = 800 // more, for a table that has keys besides 1 to n
	itemSize      = 24
	entrySize     = 120
	functionSize  = 160
	objectSize    = 160
	coroutineSize = 24 << 10

	bytesPerInstruction = 256
	spareIDs            = 4096
	// ownerAllowance is what each owner holds without counting towards the total.
	ownerAllowance = 16 << 10
	// totalLimits is how many times the limit all owners may hold together.
	totalLimits = 4
)

// A Meter decides when to take a census of the heap. Each way for a script to grow
// calls [Machine.Allocate], and a census follows once enough has been allocated.
type Meter struct {
	allocated int // since the last census
	size      int // at the last census
	// forgiven is shared data that scripts left behind when they were stopped.
	forgiven int
}

// litter is what a census clears away.
type litter struct {
	// deleted counts the keys that tables have lost, which gopher-lua never frees.
	deleted map[*lua.LTable]int
	maxIDs  int
	untidy  bool
}

// Allocate charges the running call for memory that it is about to take.
func (m *Machine) Allocate(bytes int) {
	o := m.owner
	m.allocated += bytes
	o.allocated += bytes
	if m.allocated > max(m.Limits.Memory/4, m.size/2) {
		m.census()
	}
	if o.overgrown || bytes > m.Limits.Memory {
		m.Overgrown("it uses too much memory, of which a script may hold %d MiB; let go of what it no longer needs", m.Limits.Memory>>20)
	}
	m.Spend(bytes / bytesPerInstruction)
}

// Overgrown stops the running owner for holding too much.
func (m *Machine) Overgrown(format string, args ...any) {
	m.halt(format, args...)
	e := m.owner.Fault
	e.Overgrown, m.owner.overgrown = true, false
	panic(&failure{e, lua.LNil})
}

// Tidy forgets the ids and serials that scripts can no longer reach, once there are
// many. Call it only while holding no value that the owners do not.
func (m *Machine) Tidy() {
	if m.owner == nil && (m.untidy || len(m.ids) > m.maxIDs) {
		m.census()
	}
}

// A tally adds up sizes.
type tally struct {
	*walk
	bytes int
}

func (m *Machine) newTally() *tally {
	t := &tally{walk: m.newWalk()}
	long := map[[2]uintptr]bool{}
	t.text = func(s lua.LString) {
		if len(s) > 64 { // one that many share counts once
			key := [2]uintptr{reflect.ValueOf(s).Pointer(), uintptr(len(s))}
			if long[key] {
				return
			}
			long[key] = true
		}
		t.bytes += len(s)
	}
	return t
}

// take returns the size of what was added, without what has been counted before.
func (t *tally) take() (bytes int) {
	t.run(func(v lua.LValue) {
		switch v := v.(type) {
		case *lua.LTable:
			t.bytes += t.measure(v)
		case *lua.LFunction:
			t.bytes += functionSize
		case *lua.LState:
			t.bytes += coroutineSize
		default:
			if o := ObjectOf(v); o != nil {
				t.bytes += objectSize + itemSize*len(o.Refs)
			}
		}
	})
	bytes, t.bytes = t.bytes, 0
	return bytes
}

func (t *tally) measure(table *lua.LTable) int {
	fields := 0
	table.ForEach(func(k, _ lua.LValue) {
		if !isIndex(k) {
			fields++
		}
	})
	if t.deleted[table] > fields {
		Refill(table, t.Entries(nil, table))
		delete(t.deleted, table)
	}
	return tableSize + itemSize*table.Len() + entrySize*fields + fieldsSize*min(fields, 1)
}

// census measures the heap, marks the owners that hold too much, and forgets what
// can no longer be reached.
func (m *Machine) census() {
	owners, t := m.Host.Owners(), m.newTally()
	// What an owner holds itself is its own even if a global refers to it. What several
	// hold goes to one that still runs.
	modules := m.foreign(nil)
	own := func(o *Owner) []lua.LValue {
		return slices.DeleteFunc(slices.Clone(o.State.Refs), func(v lua.LValue) bool { return !isReference(v) || modules[v] })
	}
	for _, o := range owners {
		for _, v := range own(o) {
			t.seen[v] = true
		}
	}
	shared, holder := t.takeShared()
	sizes := make(map[*Owner]int, len(owners))
	for _, stopped := range []bool{false, true} {
		for _, o := range owners {
			if (o.Fault != nil) == stopped {
				t.queue = append(t.queue, own(o)...)
				sizes[o] = t.take()
			}
		}
	}
	for running := range m.threads {
		t.addParts(running.state)
		sizes[running.owner] += t.take()
	}
	if shared > m.Limits.Memory+m.forgiven {
		m.blameShared(owners, holder)
		m.forgiven = shared - m.Limits.Memory/2
	}
	m.allocated, m.size = 0, shared
	m.blameLargest(owners, sizes)
	m.forget(t.seen)
}

// blameLargest marks the owners that are over the limit, and more if the total is.
func (m *Machine) blameLargest(owners []*Owner, sizes map[*Owner]int) {
	excess := 0
	for o, size := range sizes {
		m.size += size
		o.allocated, o.overgrown = 0, o.overgrown || size > m.Limits.Memory
		if o.Fault == nil {
			excess += max(0, size-ownerAllowance)
		}
	}
	if excess <= totalLimits*m.Limits.Memory {
		return
	}
	for _, o := range slices.SortedStableFunc(slices.Values(owners), func(a, b *Owner) int { return cmp.Compare(sizes[b], sizes[a]) }) {
		if o.Fault == nil && excess > totalLimits*m.Limits.Memory/2 {
			o.overgrown, excess = true, excess-max(0, sizes[o]-ownerAllowance)
		}
	}
}

func (m *Machine) forget(seen map[lua.LValue]bool) {
	maps.DeleteFunc(m.deleted, func(v *lua.LTable, _ int) bool { return !seen[v] })
	if m.owner != nil { // Go code on the stack may hold values that were not seen
		for v := range m.serials {
			m.untidy = m.untidy || !seen[v]
		}
		return
	}
	maps.DeleteFunc(m.ids, func(_ uint64, v lua.LValue) bool { return !seen[v] })
	maps.DeleteFunc(m.serials, func(v lua.LValue, _ uint64) bool { return !seen[v] })
	m.untidy, m.maxIDs = false, len(m.ids)+max(spareIDs, len(seen))
}

// takeShared measures the shared data, and names the file or the global that holds the most.
func (t *tally) takeShared() (bytes int, holder string) {
	most := 0
	t.seen[t.globals()] = true
	for _, e := range t.Entries(t.Entries(nil, t.modules), t.globals()) {
		t.add(e.Key)
		t.add(e.Value)
		size := entrySize + t.take()
		if bytes += size; size > most {
			most, holder = size, t.plainText(e.Key)
		}
	}
	t.measure(t.globals())
	t.addShared()
	return bytes + t.take(), holder
}

// blameShared marks every owner of one file: that which has allocated the most lately,
// among those that can name the holder.
func (m *Machine) blameShared(owners []*Owner, holder string) {
	allocated := map[string]int{}
	for _, o := range owners {
		allocated[o.File] += o.allocated
	}
	var worst string
	var named bool
	for _, file := range slices.Sorted(maps.Keys(allocated)) {
		p, _ := m.Host.Program(file)
		names := allocated[file] > 0 && (file == holder || p != nil && p.Mentions(holder))
		if names && !named || names == named && allocated[file] > allocated[worst] {
			worst, named = file, names
		}
	}
	for _, o := range owners {
		o.overgrown = o.overgrown || o.File == worst
	}
}

// Note counts entries of tables that the host has made, towards the next census.
func (m *Machine) Note(entries int) { m.allocated += entries * entrySize }
