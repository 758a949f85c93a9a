package editor

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"

	"github.com/facet-engine/facet/app"
	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gem"
	"github.com/facet-engine/facet/geom"
	"github.com/facet-engine/facet/internal/format/jsondoc"
	"github.com/facet-engine/facet/internal/format/prefabdoc"
	"github.com/facet-engine/facet/prefab"
	"github.com/facet-engine/facet/problem"
)

// Options say where a document may write.
type Options struct {
	// Dir is the project's folder. Nothing is saved outside it, even through a
	// symbolic link. If it is empty, the document writes no file at all.
	Dir string
	// RecoveryDir holds unsaved work. By default it is .facet/recovery in Dir or,
	// if that cannot be written, a folder in the user's cache.
	RecoveryDir string
}

// A Document is an open level or prefab. Its entities are in the application's
// main world until it is closed.
type Document struct {
	app    *app.App
	source string
	files  projectFiles
	content
	stage   stage
	history history
	journal journal
	play    *Play
	closed  bool
	site    *geom.Transform // where its container stands, if it is edited in place
	inner   *Document       // the prefab that was last entered

	// These describe the edit under way.
	depth   int
	label   string
	created []Key
	moved   []*node
	staging bool
}

type digest = [sha256.Size]byte

// Open opens a level or prefab from the assets of a, which must be of kind
// [gem.Editor]. Mistakes that leave the file readable are in [Document.Problems].
//
// If the file has a component in the wrong list, say because a Gem has changed
// what it requires, putting that right is the document's first undo step.
func Open(a *app.App, ref prefab.Ref, o Options) (*Document, error) { return open(a, ref, o, false) }

// Resume is [Open], but starts from the work that [Document.Recovery] would offer.
// It does not need the file, which may be damaged or gone.
func Resume(a *app.App, ref prefab.Ref, o Options) (*Document, error) { return open(a, ref, o, true) }

func open(a *app.App, ref prefab.Ref, o Options, resume bool) (*Document, error) {
	d, err := newDocument(a, ref, o)
	if err == nil {
		err = d.open(resume)
	}
	if err != nil {
		return nil, err
	}
	return d, nil
}

func newDocument(a *app.App, ref prefab.Ref, o Options) (*Document, error) {
	if !a.World().Editing() {
		return nil, fmt.Errorf("%s cannot be edited: start the application with the kind gem.Editor", ref)
	}
	d := &Document{
		app: a, source: prefabdoc.Clean(string(ref)), files: projectFiles{gem.HostOf(a.World()).Assets, o.Dir},
		stage: stage{world: a.World(), keys: map[entity.ID]Key{}, wrappers: map[entity.Type]entity.Type{}},
	}
	d.journal = newJournal(o, cmp.Or(d.files.locate(d.source), d.source))
	return d, nil
}

func (d *Document) open(resume bool) error {
	load := d.readFile
	if resume {
		load, d.history.saved = d.readOffer, never
	}
	c, repairs, err := load()
	if err != nil {
		return err
	}
	if len(repairs) > 0 {
		d.history.push(step{label: "Repair on opening", ops: repairs})
	}
	d.exchange(&c, false)
	return nil
}

// Create writes an empty level or prefab in the project's folder, and opens it.
// The path gets the extension .prefab if it lacks that, and the spelling of the
// folders that exist. If the project or a Gem has a file there, the error is
// [fs.ErrExist].
func Create(a *app.App, ref prefab.Ref, o Options) (*Document, error) {
	files := projectFiles{gem.HostOf(a.World()).Assets, o.Dir}
	source := files.newName(ref)
	empty, err := emptyLevel(prefabdoc.NewLoader(files.assets, nil), source)
	if err != nil {
		return nil, err
	}
	if _, err := files.create(source, empty.bytes()); err != nil {
		return nil, err
	}
	return Open(a, prefab.Ref(source), o)
}

func emptyLevel(loader *prefabdoc.Loader, source string) (*level, error) {
	l, _, err := newLevel(loader, source, []byte("{}"))
	if err != nil {
		return nil, err
	}
	l.file = &jsondoc.Document{Root: jsondoc.NewObject()}
	_, err = l.parentNamed("")
	return l, err
}

// repair stores what loading made of an invalid file: components in the lists
// where they belong, and no parent for the entities that were their own ancestors.
func (l *level) repair() error {
	for _, n := range l.top.tree()[1:] {
		l.storeStates(n)
	}
	if err := l.read(); err != nil {
		return err
	}
	for _, n := range l.top.children() {
		if l.find(storedParent(n.data)) != nil {
			l.setParent(n, "")
		}
	}
	return nil
}

// Ref returns the document's path among the assets.
func (d *Document) Ref() prefab.Ref { return prefab.Ref(d.level.source) }

// Problems returns what was wrong with the file, and those it places, on opening.
func (d *Document) Problems() problem.List { return d.problems }

// Bytes returns what saving would write. What no edit touched is as in the file.
func (d *Document) Bytes() []byte { return d.level.bytes() }

// Save writes the document to its file, all or nothing. It is refused with
// [ErrChangedOnDisk] if something else has changed the file, and with
// [ErrOutsideProject] if the file is not within [Options.Dir].
func (d *Document) Save() error { return d.save(false) }

// Overwrite is [Document.Save], whatever the file now holds.
func (d *Document) Overwrite() error { return d.save(true) }

func (d *Document) save(overwrite bool) error {
	unlock, err := d.files.lock(d.level.source)
	if err != nil {
		return err
	}
	defer unlock()
	if !overwrite && d.ChangedOnDisk() {
		return fmt.Errorf("%s was not saved: %w", d.level.source, ErrChangedOnDisk)
	}
	if err := d.idle(); err != nil && !errors.Is(err, ErrPlaying) && !errors.Is(err, ErrEntered) {
		return err
	}
	data := d.Bytes()
	if err := d.files.replace(d.level.source, data); err != nil {
		return err
	}
	d.onDisk, d.history.saved = sha256.Sum256(data), d.history.cursor
	d.journal.end()
	d.restartJournal(data, false)
	return nil
}

// ChangedOnDisk reports whether the file is not as it was when it was last opened
// or saved. It reads the file.
func (d *Document) ChangedOnDisk() bool {
	data, err := d.files.read(d.level.source)
	return err != nil || sha256.Sum256(data) != d.onDisk
}

// Close stops play and removes the document's entities from the world. Unsaved
// work stays on disk, for [Document.Recovery]; to drop it, call [Document.Discard].
func (d *Document) Close() {
	if d.closed {
		return
	}
	if d.inner != nil {
		d.inner.Close()
	}
	if d.play != nil {
		d.play.Stop()
	}
	for _, n := range slices.Backward(d.level.top.tree()[1:]) {
		d.stage.remove(n)
	}
	d.journal.release()
	d.closed = true
}

// Discard is [Document.Close], but drops the unsaved work for good.
func (d *Document) Discard() {
	d.journal.end()
	d.Close()
}

var errBusy = errors.New("the document is in the middle of an edit")

func (d *Document) editable() error {
	switch {
	case d.closed:
		return ErrClosed
	case d.staging:
		return errBusy
	case d.play != nil:
		return ErrPlaying
	case d.inner != nil && !d.inner.closed:
		return ErrEntered
	}
	return nil
}

// idle is editable for what cannot be part of a batch.
func (d *Document) idle() error {
	if d.depth > 0 {
		return errBusy
	}
	return d.editable()
}
