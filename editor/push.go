package editor

import (
	"bytes"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/facet-engine/facet/internal/format/jsondoc"
	"github.com/facet-engine/facet/internal/format/prefabdoc"
)

// A rewrite is a change that a step made to a prefab other than the document.
type rewrite struct {
	source        string
	before, after []byte
}

// Push moves overrides, by their [Override.Path], into the prefab that the document
// places, so that every instance has them. The key is that of any entity of their
// instance. One that is [Override.Local] or has a problem is refused with [ErrFixed].
//
// The prefab's file is written at once. Undoing the step writes it back, unless
// something else has changed it since. It cannot be part of a batch.
func (d *Document) Push(key Key, paths ...string) (Change, error) {
	if err := d.idle(); err != nil {
		return Change{}, err
	}
	n := d.level.find(key)
	switch {
	case n == nil:
		return Change{}, entityNotFound(key)
	case !n.inInstance() || len(paths) == 0:
		return Change{}, fmt.Errorf("entity %q: overrides: %w", n.label(), ErrNotFound)
	case d.level.sources.changed():
		return Change{}, errors.New("a placed prefab has changed on disk; push again once the instances have been refreshed")
	}
	r, all := n.record, d.level.overridesOf(n.record)
	chosen, err := all.choose(n, paths)
	if err != nil {
		return Change{}, err
	}
	w, err := d.pushed(r, chosen)
	if err != nil {
		return Change{}, err
	}
	if err := d.files.rewrite(w.source, w.before, w.after); err != nil {
		return Change{}, err
	}
	cursor := d.history.cursor
	change, err := d.edit("Push to "+path.Base(w.source), func(l *level) error { return l.dropPushed(r, all, chosen, d.newSources()) })
	if err != nil {
		err = errors.Join(err, d.files.rewrite(w.source, w.after, w.before))
		_, again := d.refresh()
		return Change{}, errors.Join(err, again)
	}
	if d.history.cursor > cursor {
		d.history.steps[cursor].rewrite = w
	}
	d.restartJournal(d.Bytes(), true)
	return change, nil
}

// pushed works out what the source of r is with some of its differences.
func (d *Document) pushed(r *record, chosen []*difference) (_ *rewrite, err error) {
	l, w := d.level, &rewrite{source: r.instance().Source}
	if w.before, err = d.files.read(w.source); err != nil {
		return nil, err
	}
	source, _, err := newLevel(l.loader, w.source, w.before)
	if err != nil {
		return nil, err
	}
	source.random, source.reread = l.random, nil
	inSource := func(key Key) Key { return Key(strings.TrimPrefix(string(key), r.alias+"/")) }
	for _, o := range chosen {
		n, twin := l.find(o.Entity), source.find(inSource(o.Entity))
		switch described := l.withValues(r, o); {
		case described.Problem != "":
			return nil, fmt.Errorf("%s %w by an override that has no effect: %s", w.source, ErrFixed, described.Problem)
		case described.Local:
			return nil, fmt.Errorf("%s %w by the override of %q, which refers to an entity outside the instance", w.source, ErrFixed, n.label())
		case twin == nil && n != nil && !n.data.Container && n.data.Instance == r.instance():
			source.write(recordID{prefabdoc.EntitiesMember, n.data.Alias}, n.data.JSON.Clone())
		case twin == nil && n != nil:
			return nil, fmt.Errorf("%s %w by the override that adds %q; open that prefab, and add it there", w.source, ErrFixed, n.label())
		case twin == nil: // it went with another that was chosen
		case n == nil:
			source.remove(slices.DeleteFunc(twin.tree(), func(below *node) bool { return l.find(Key(r.alias)+"/"+below.key) != nil }))
		case o.Property != "" || len(o.patches) == 0:
			err = source.imitate(twin, n.data, o.Override, inSource)
		default:
			within := l.targetOf(r, o.patches[0]).within
			if i := slices.IndexFunc(within, func(step string) bool { return strings.Trim(step, "-0123456789") == "" }); i > 1 {
				within = within[:i] // the whole array, since its other patches shift the indices
			}
			source.put(twin, within, n.atHome(n.data.JSON, n.relocations(), true).Find(within), true)
		}
		if err = errors.Join(err, source.read()); err != nil {
			return nil, err
		}
	}
	if err := source.settle(); err != nil {
		return nil, err
	}
	for _, o := range chosen {
		if twin := source.find(inSource(o.Entity)); twin != nil && o.TypeName == prefabdoc.SortType.Name() {
			source.sortChildren(twin)
		}
	}
	err = source.finish(0)
	w.after = source.bytes()
	return w, err
}

// dropPushed reads the sources again, and removes the patches of r that its
// source now stands for.
func (l *level) dropPushed(r *record, all differences, chosen []*difference, fresh *sources) error {
	var dropped []prefabdoc.Override
	wanted := map[Key]*jsondoc.Node{} // for the entities whose patches are made afresh
	for _, o := range chosen {
		if dropped = append(dropped, o.patches...); o.Op == "remove" && o.Component == "" {
			dropped = append(dropped, all.trims...)
		}
		if len(o.patches) > 0 {
			continue
		}
		wanted[o.Entity], dropped = l.find(o.Entity).data.JSON.Clone(), append(dropped, all.structural[o.Entity]...)
		for _, other := range all.listed { // a component may have a new home
			if other.Entity == o.Entity && other.Component != "" && other.Problem == "" {
				dropped = append(dropped, other.patches...)
			}
		}
	}
	differed := map[string]bool{}
	for _, o := range all.listed {
		was := l.withValues(r, o)
		differed[o.Path] = !bytes.Equal(was.Old, was.New)
	}
	l.touch(r.nodes[0], false) // its overrides change, if nothing else does
	l.useSources(fresh)
	if err := l.dropPatches(r, dropped); err != nil {
		return err
	}
	for _, n := range r.nodes {
		json := wanted[n.key]
		if json == nil {
			continue
		}
		for _, h := range holders { // the source has made its own
			if it := n.stored(h.t); it != nil {
				list := json.Find(it.Pointer()).Get(h.list).Clone()
				putIn(json, it.Pointer(), it.Stored.Clone())
				putIn(json, append(it.Pointer(), h.list), list)
			}
		}
		l.update(n, json)
	}
	if err := l.read(); err != nil {
		return err
	}
	var met []prefabdoc.Override // as when the source has cleared a reference to what was removed
	for _, o := range l.overridesOf(r).listed {
		if now := l.withValues(r, o); differed[o.Path] && now.Property != "" && now.Problem == "" && bytes.Equal(now.Old, now.New) {
			met = append(met, o.patches...)
		}
	}
	if err := errors.Join(l.dropPatches(r, met), l.dropIdle(r, chosen)); err != nil {
		return err
	}
	return l.trimOrders(r)
}

// replayRewrite makes or takes back a step's change to another file. If that file
// has changed since, it is left alone, which loses nothing.
func (d *Document) replayRewrite(w *rewrite, sign int) error {
	from, to := w.before, w.after
	if sign < 0 {
		from, to = to, from
	}
	if now, err := d.files.read(w.source); sign > 0 && err == nil && bytes.Equal(now, to) {
		return nil
	}
	err := d.files.rewrite(w.source, from, to)
	if sign < 0 && errors.Is(err, ErrChangedOnDisk) {
		d.app.World().Logger().Warn("a prefab has changed since overrides were pushed to it, so it keeps them", "prefab", w.source)
		return nil
	}
	return err
}
