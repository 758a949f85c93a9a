package editor

import (
	"fmt"

	"github.com/facet-engine/facet/geom"
	"github.com/facet-engine/facet/prefab"
)

// Enter opens the prefab of the innermost instance that holds an entity, in place:
// its world poses are those of that instance, without the overrides. Until the new
// document is closed, d keeps its unsaved work and its history, can be read and
// drawn, and refuses edits with [ErrEntered]. Then call [Document.Refresh].
func (d *Document) Enter(key Key) (*Document, error) { return d.enter(key, false) }

// ResumeEntered is [Document.Enter] with the work on offer, as [Resume] is to [Open].
func (d *Document) ResumeEntered(key Key) (*Document, error) { return d.enter(key, true) }

func (d *Document) enter(key Key, resume bool) (*Document, error) {
	if err := d.idle(); err != nil {
		return nil, err
	}
	n := d.level.find(key)
	switch {
	case n == nil:
		return nil, d.level.notFound(key)
	case !n.inInstance() || n.data.Instance.Container == nil:
		return nil, fmt.Errorf("%w: entity %q is not part of a prefab instance", ErrInvalid, n.label())
	}
	in := n.data.Instance
	inner, err := newDocument(d.app, prefab.Ref(in.Source), d.journal.options)
	if err != nil {
		return nil, err
	}
	inner.site = new(d.level.find(Key(in.Container.Path)).world)
	if err := inner.open(resume); err != nil {
		return nil, err
	}
	d.inner = inner
	return inner, nil
}

// standAt puts the whole level where its container has a pose.
func (l *level) standAt(site geom.Transform) {
	if l.top.world = site; l.containerKey() != "" {
		if local := l.find(l.containerKey()).data.Local; local.Scale != 0 {
			l.top.world = site.Mul(local.Inverse())
		}
	}
	l.placeInWorld(l.top.children())
}

// stagedLocal returns the pose of n's entity in its parent's. The top is no entity.
func (n *node) stagedLocal() geom.Transform {
	if n.Parent.Parent == nil && n.Parent.world != geom.Identity() {
		return n.world
	}
	return n.data.Local
}
