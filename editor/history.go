package editor

import (
	"cmp"
	"errors"
	"slices"
)

// A step is one entry of the history.
type step struct {
	label   string
	ops     []op
	rewrite *rewrite
	// other is set, in place of ops, for a step that replaced the whole content. It
	// holds whichever side of that step the document is not on.
	other *content
}

// history holds the steps. Those before the cursor are done.
type history struct {
	steps  []step
	cursor int
	saved  int // the cursor at which the file matches, or never
}

const never = -1

func (h *history) push(s step) {
	if h.saved > h.cursor {
		h.saved = never
	}
	h.steps, h.cursor = append(slices.Delete(h.steps, h.cursor, len(h.steps)), s), h.cursor+1
}

// Dirty reports whether the document differs from when it was opened or saved.
func (d *Document) Dirty() bool { return d.history.cursor != d.history.saved }

// UndoLabel names the step that [Document.Undo] would take back, or is empty.
func (d *Document) UndoLabel() string {
	if d.history.cursor == 0 {
		return ""
	}
	return d.history.steps[d.history.cursor-1].label
}

// RedoLabel names the step that [Document.Redo] would make again, or is empty.
func (d *Document) RedoLabel() string {
	if d.history.cursor == len(d.history.steps) {
		return ""
	}
	return d.history.steps[d.history.cursor].label
}

// Undo takes back the last step. It does nothing if there is none.
func (d *Document) Undo() (Change, error) {
	if err := d.idle(); err != nil || d.history.cursor == 0 {
		return Change{}, err
	}
	return d.travel(d.history.steps[d.history.cursor-1], -1)
}

// Redo makes the step that was last undone again. It does nothing if there is none.
func (d *Document) Redo() (Change, error) {
	if err := d.idle(); err != nil || d.history.cursor == len(d.history.steps) {
		return Change{}, err
	}
	return d.travel(d.history.steps[d.history.cursor], +1)
}

func (d *Document) travel(s step, sign int) (Change, error) {
	if s.other != nil {
		unsaved := d.Dirty()
		d.history.cursor += sign
		return d.exchange(s.other, unsaved), nil
	}
	ops := s.ops
	if sign < 0 {
		ops = reversed(ops)
	}
	if s.rewrite != nil {
		if err := d.replayRewrite(s.rewrite, sign); err != nil {
			return Change{}, err
		}
		d.level.useSources(d.newSources())
	}
	if err := d.level.replay(ops, sign); err != nil {
		return Change{}, errors.Join(err, d.level.replay(reversed(ops), -sign))
	}
	if d.history.cursor += sign; s.rewrite != nil {
		d.restartJournal(d.Bytes(), d.Dirty())
	} else {
		d.record(ops)
	}
	return d.publish(), nil
}

// Unsaved names the steps by which the document differs from its file, oldest first.
func (d *Document) Unsaved() (labels []string) {
	h := d.history
	for _, s := range h.steps[min(max(h.saved, 0), h.cursor):h.cursor] {
		labels = append(labels, s.label)
	}
	for _, s := range slices.Backward(h.steps[h.cursor:max(h.saved, h.cursor)]) {
		labels = append(labels, "Undo "+s.label)
	}
	return labels
}

// Batch makes one undo step of all the edits that f makes, and returns their
// change; they themselves return only [Change.Created]. If f fails, all are taken
// back. Batches nest, and the outermost gives the label.
func (d *Document) Batch(label string, f func() error) (Change, error) {
	return d.edit(label, func(*level) error { return f() })
}

// edit runs f as an edit, or as part of the one under way.
func (d *Document) edit(label string, f func(*level) error) (change Change, err error) {
	if err := d.editable(); err != nil {
		return Change{}, err
	}
	if d.depth == 0 {
		d.label, d.created = "", nil
	}
	d.label = cmp.Or(d.label, label)
	created := len(d.created)
	if err := d.attempt(f); err != nil {
		d.created = d.created[:created]
		return Change{}, err
	}
	made := slices.DeleteFunc(slices.Clone(d.created[created:]), func(key Key) bool { return d.level.find(key) == nil })
	if d.depth > 0 {
		d.placeInWorld()
		return Change{Created: made}, nil
	}
	ops := condensed(d.level.log)
	if d.level.log = nil; len(ops) == 0 {
		d.forgetTouched()
		return Change{}, nil
	}
	d.history.push(step{label: cmp.Or(d.label, "Edit"), ops: ops})
	d.record(ops)
	change = d.publish()
	change.Created = made
	return change, nil
}

// attempt takes back what f did unless all of it succeeds.
func (d *Document) attempt(f func(*level) error) (err error) {
	l, mark, done := d.level, len(d.level.log), false
	d.depth++
	defer func() { // deferred, as a batch's func may panic
		if d.depth--; done {
			return
		}
		err = errors.Join(err, l.replay(reversed(l.log[mark:]), -1))
		l.log = l.log[:mark]
		if d.placeInWorld(); d.depth == 0 {
			d.forgetTouched()
		}
	}()
	if err = f(l); err == nil {
		err = l.finish(mark)
	}
	done = err == nil
	return err
}

func (d *Document) editEntity(label string, key Key, f func(*level, *node) error) (Change, error) {
	return d.edit(label, func(l *level) error {
		if n := l.find(key); n != nil {
			return f(l, n)
		}
		return l.notFound(key)
	})
}

// placeInWorld brings world poses up to date with the ops since it last ran.
func (d *Document) placeInWorld() {
	d.moved = append(d.moved, d.level.placeInWorld(d.level.unplaced)...)
	d.level.unplaced = nil
}

func (d *Document) forgetTouched() {
	for _, n := range d.level.touched {
		n.touched, n.altered = false, false
	}
	d.level.touched, d.level.unplaced, d.moved = nil, nil, nil
}

// publish shows the edit in the world, and describes it.
func (d *Document) publish() (change Change) {
	d.placeInWorld()
	l := d.level
	for _, n := range l.touched {
		if (n.data != nil) != n.staged.Alive() { // what refers to it needs its new id, or none
			for _, from := range l.referrersOf(n) {
				l.touch(from, true)
			}
		}
	}
	var altered []*node
	for _, n := range parentsFirst(l.touched) {
		switch {
		case n.data != nil:
			change.Updated = append(change.Updated, n.key)
		case n.staged.Alive():
			change.Removed = append(change.Removed, n.key)
		}
		if n.altered {
			altered = append(altered, n)
		}
	}
	for _, n := range d.moved {
		if !n.touched && n.data != nil {
			l.touch(n, false)
			change.Moved = append(change.Moved, n.key)
		}
	}
	d.forgetTouched()
	d.staging = true
	defer func() { d.staging = false }()
	d.stage.show(l, altered)
	return change
}
