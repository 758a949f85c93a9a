package entity

import "sync"

// contexts is the part of a world that knows what each context owns.
type contexts struct {
	links     []link // the first is never used, so that 0 can mean none
	spareLink uint32 // the head of a list of the links that are not in use
	cuts      uint64
	revisions uint32
	holders   []holder
	cleanups  cleanups

	restarts   map[ID][]restart
	scopes     map[owner]*scope
	lastScope  owner
	goroutines sync.WaitGroup
}

// A chain is the links of an entity's contexts, or of a scope.
type chain struct {
	first uint32
	// revision changes whenever something starts or stops that a rewind cannot
	// copy back: a component, a connection or a goroutine.
	revision uint32
}

func (c *contexts) revise(links *chain) {
	c.revisions++
	links.revision = c.revisions
}

// A link ties something to the context that owns it. The links of all of an
// entity's contexts form one list, newest first. They are numbers in a pool
// rather than closures, so that connecting allocates nothing.
type link struct {
	next, previous uint32
	owner          owner
	holder         uint32 // an index in World.holders
	token          uint32 // tells the holder which of its things this is
}

// A holder keeps things that contexts own.
type holder interface {
	// release ends the thing whose link was just cut. It does not panic.
	release(w *World, token uint32)
}

// cleanupHolder is the index of World.cleanups among the holders.
const cleanupHolder = 0

func (w *World) addHolder(h holder) uint32 {
	w.holders = append(w.holders, h)
	return uint32(len(w.holders) - 1)
}

func (w *World) addLink(head *chain, o owner, holder, token uint32) uint32 {
	i, next := w.spareLink, head.first
	if i == 0 {
		i, w.links = uint32(len(w.links)), append(w.links, link{})
	}
	l := &w.links[i]
	w.spareLink = l.next
	l.next, l.previous, l.owner, l.holder, l.token = next, 0, o, holder, token
	if next != 0 {
		w.links[next].previous = i
	}
	head.first = i
	return i
}

// cut removes a link from its list and ends what it held.
func (w *World) cut(head *chain, i uint32) {
	l := &w.links[i]
	if l.holder != cleanupHolder {
		w.revise(head)
	}
	w.unlink(head, i, l)
	w.holders[l.holder].release(w, l.token)
}

// unlink moves l, the link numbered i, from its list to the spare ones.
func (w *World) unlink(head *chain, i uint32, l *link) {
	if l.previous != 0 {
		w.links[l.previous].next = l.next
	} else {
		head.first = l.next
	}
	if l.next != 0 {
		w.links[l.next].previous = l.previous
	}
	l.next, w.spareLink = w.spareLink, i
	w.cuts++
}

// endLinks cuts the links of one context, which must already count as ended.
func (w *World) endLinks(head *chain, o owner) {
	for i := head.first; i != 0; {
		l := &w.links[i]
		next := l.next
		if l.owner == o {
			w.unlink(head, i, l)
			cuts := w.cuts
			w.holders[l.holder].release(w, l.token)
			if w.cuts != cuts {
				next = head.first // a hook cut other links, perhaps the next one
			}
		}
		i = next
	}
}
