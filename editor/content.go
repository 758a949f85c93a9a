package editor

import (
	"crypto/sha256"
	"os"
	"slices"

	"github.com/facet-engine/facet/problem"
)

// content is all that loading a file or recovering work replaces.
type content struct {
	level    *level
	problems problem.List
	onDisk   digest // of the file when it was last read or written
	// aside is the recovery file that has it while the document shows another.
	aside string
}

// Reload reads the file again, as an undo step. Unsaved work is not lost: undoing
// brings it back, and until then it is on offer from [Document.Recovery]. After an
// error the document is as it was.
func (d *Document) Reload() (Change, error) {
	return d.replace("Load the file", d.readFile, true)
}

// replace makes an undo step of putting other content in the document.
func (d *Document) replace(label string, read func() (content, []op, error), isFile bool) (Change, error) {
	if err := d.idle(); err != nil {
		return Change{}, err
	}
	c, repairs, err := read()
	if err != nil {
		return Change{}, err
	}
	unsaved := d.Dirty()
	if d.history.push(step{label: label, other: &c}); isFile {
		if d.history.saved = d.history.cursor; len(repairs) > 0 {
			d.history.saved = never
		}
	}
	return d.exchange(&c, unsaved), nil
}

func (d *Document) readFile() (content, []op, error) {
	data, err := d.files.read(d.source)
	if err != nil {
		return content{}, nil, err
	}
	return d.parse(data, sha256.Sum256(data))
}

// parse also returns the ops that made an invalid file valid.
func (d *Document) parse(data []byte, onDisk digest) (_ content, repairs []op, _ error) {
	s := d.newSources()
	l, problems, err := newLevel(s.loader, d.source, data)
	if err != nil {
		return content{}, nil, err
	}
	if l.sources, l.reread = s, nil; d.level != nil {
		l.random = d.level.random
	}
	if err = l.repair(); err == nil {
		err = l.finish(0)
	}
	if err != nil {
		d.app.World().Logger().Warn("the level could not be repaired", "error", err)
		if err := l.replay(reversed(l.log), -1); err != nil {
			return content{}, nil, err
		}
		l.log = nil
	}
	if repairs, l.log = condensed(l.log), nil; d.site != nil {
		l.standAt(*d.site)
	}
	return content{level: l, problems: problems, onDisk: onDisk}, repairs, nil
}

// exchange swaps the document's content with other. If the present one is unsaved,
// its recovery file stays on offer.
func (d *Document) exchange(other *content, unsaved bool) Change {
	var removed []Key
	if d.level != nil {
		for _, n := range slices.Backward(d.level.top.tree()[1:]) {
			if d.stage.remove(n); other.level.find(n.key) == nil {
				removed = append(removed, n.key)
			}
		}
	}
	if d.aside = ""; unsaved {
		d.aside = d.journal.name
		d.journal.release()
	}
	d.journal.end()
	d.content, *other = *other, d.content
	if d.restartJournal(d.Bytes(), d.Dirty()); d.aside != "" && d.journal.file != nil {
		_ = os.Remove(d.aside) // at worst, the work is offered again
	}
	for _, n := range d.level.top.tree()[1:] {
		d.level.touch(n, true)
	}
	change := d.publish()
	change.Removed, change.Replaced = removed, true
	return change
}
