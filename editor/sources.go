package editor

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/facet-engine/facet/internal/format/prefabdoc"
	"github.com/facet-engine/facet/prefab"
)

// sources is the assets as one loader sees them. It notes the state of each
// prefab as the loader looks for it, which is before that reads it.
type sources struct {
	fs.FS
	loader *prefabdoc.Loader
	own    string // the document's path, which is not a source
	seen   map[string]stamp
}

// A stamp tells versions of a file apart. It is zero for one that is missing.
type stamp struct {
	size     int64
	modified time.Time
}

func (d *Document) newSources() *sources {
	s := &sources{FS: d.files.assets, own: d.source, seen: map[string]stamp{}}
	s.loader = prefabdoc.NewLoader(s, d.app.World().Registry(), prefab.MemberType)
	s.loader.KeepMissing = true
	return s
}

// Locate is for the loader.
func (s *sources) Locate(name string) string {
	if _, ok := s.seen[name]; !ok && name != s.own {
		s.seen[name] = s.stamp(name)
	}
	return projectFiles{assets: s.FS}.locate(name)
}

func (s *sources) stamp(name string) stamp {
	info, err := fs.Stat(s.FS, name)
	if filepath.IsAbs(name) {
		info, err = os.Stat(name)
	}
	if err != nil {
		return stamp{}
	}
	return stamp{info.Size(), info.ModTime().UTC()}
}

func (s *sources) changed() bool {
	for name, was := range s.seen {
		if s.stamp(name) != was {
			return true
		}
	}
	return false
}

// Refresh updates the instances whose prefabs have changed on disk, come or gone.
// That is no edit: overrides, unsaved work and the history stay. It costs a look
// at each placed file, so call it about once a second. During play it does nothing.
func (d *Document) Refresh() (Change, error) {
	if d.idle() != nil || !d.level.sources.changed() {
		return Change{}, nil //nolint:nilerr // a later call catches up
	}
	return d.refresh()
}

func (d *Document) refresh() (Change, error) {
	if err := d.rereadSources(); err != nil {
		return Change{}, err
	}
	d.restartJournal(d.Bytes(), d.Dirty())
	return d.publish(), nil
}

// rereadSources leaves the instances as they were if a source is past a limit.
func (d *Document) rereadSources() error {
	l, old, fresh := d.level, d.level.sources, d.newSources()
	l.useSources(fresh)
	err := l.read()
	if err != nil {
		old.seen = fresh.seen // so that it is reported once
		l.useSources(old)
		_ = l.read() // it has been read with these
	}
	l.reread = nil
	l.reconcile(l.allNodes())
	return err
}

// useSources has the instances read again.
func (l *level) useSources(s *sources) {
	l.sources, l.loader, l.drifted = s, s.loader, true
	var instances []*record
	for id, r := range l.records {
		if id.section == prefabdoc.InstancesMember && r.json != nil {
			instances = append(instances, r)
		}
	}
	slices.SortFunc(instances, byAlias)
	for _, r := range instances {
		l.store(r.recordID, r.json)
	}
}

func (l *level) allNodes() []*node { return slices.SortedFunc(maps.Values(l.nodes), byKey) }

// reconcile puts nodes where their records have them, after ops that were worked
// out with other versions of the sources. It logs nothing.
func (l *level) reconcile(nodes []*node) {
	nodes = slices.Clone(nodes)
	for _, n := range nodes {
		if n.data == nil {
			nodes = append(nodes, n.children()...)
		}
		if n.data == nil && l.missingAt(n.key) != nil {
			n.record = nil // unseen again, so that what names it is kept
		}
	}
	var arriving []*node
	for _, n := range nodes {
		if n.Parent != nil {
			n.Parent.orderChecked = nil
		}
		if n.Parent != nil && (n.data == nil || n.Parent != l.parentFor(n)) {
			l.attach(n, nil, nil)
		}
		if n.data != nil && n.Parent == nil {
			arriving = append(arriving, n)
		}
	}
	sorted := map[*node]bool{}
	for _, n := range arriving {
		parent := l.parentFor(n)
		if parent.within(n) {
			parent = &l.top
		}
		if parent.reordered > 0 && parent != &l.top && !parent.inInstance() {
			l.attach(n, parent, l.listedAfter(parent, n))
		} else {
			l.attach(n, parent, nil)
			sorted[parent] = true
		}
		parent.orderChecked = nil
	}
	for _, n := range nodes {
		if n.data != nil && n.inInstance() {
			sorted[n] = true
		}
	}
	for parent := range sorted {
		l.attachInStoredOrder(parent)
	}
}

// attachInStoredOrder is [level.sortChildren] outside an edit.
func (l *level) attachInStoredOrder(parent *node) {
	if order := l.storedOrder(parent); !slices.Equal(order, parent.children()) {
		for _, child := range order {
			l.attach(child, parent, nil)
		}
	}
}

// listedAfter returns the first child that parent's stored order has after n, or nil.
func (l *level) listedAfter(parent, n *node) *node {
	passed := false
	for _, reference := range parent.data.Order() {
		key := resolve(parent.data, reference.Text())
		if next := l.find(key); passed && next != nil && next != n && next.Parent == parent {
			return next
		}
		passed = passed || key == n.key
	}
	return nil
}
