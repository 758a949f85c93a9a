package editor

import (
	"bufio"
	"bytes"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"
)

// A Recovery is unsaved work that an earlier run left behind.
type Recovery struct {
	File string
	Time time.Time // of the last edit
	// FileChanged says that the level has changed on disk since the work began.
	// Saving the recovered work is then refused with [ErrChangedOnDisk].
	FileChanged bool
}

// Recovery returns the newest unsaved work on this document that another run
// left or this one set aside, if there is any. That of an editor which is still
// running is not offered. It stays on offer, whatever is edited or saved, until
// [Document.Recover] or [Document.DiscardRecovery] is called.
func (d *Document) Recovery() (Recovery, bool) {
	name, info := d.journal.left()
	if info == nil {
		return Recovery{}, false
	}
	r := Recovery{File: name, Time: info.ModTime()}
	if file, err := os.Open(name); err == nil { // Recover says what is wrong with it
		defer file.Close()
		line, _ := bufio.NewReader(file).ReadBytes('\n')
		_, onDisk, err := parseHeader(line)
		r.FileChanged = err == nil && onDisk != d.onDisk
	}
	return r, true
}

// Recover replaces the document's content with the work on offer, as an undo step.
// The document's own unsaved work goes on offer in its place. After an error the
// document and the offer are as they were.
func (d *Document) Recover() (Change, error) { return d.replace("Recover", d.readOffer, false) }

func (d *Document) readOffer() (content, []op, error) {
	name, info := d.journal.left()
	if info == nil {
		return content{}, nil, fmt.Errorf("unsaved work on %s: %w", d.source, ErrNotFound)
	}
	data, onDisk, err := d.readRecovery(name)
	if err != nil {
		return content{}, nil, fmt.Errorf("%s cannot be recovered: %w", name, err)
	}
	c, repairs, err := d.parse(data, onDisk)
	c.aside = name
	return c, repairs, err
}

// Secure makes sure that [Resume] would find the document as it is now, and reports
// whether it has to: there is unsaved work, or the file can no longer be opened.
// After an error, closing the document would lose that.
func (d *Document) Secure() (needed bool, _ error) {
	if !d.Dirty() && d.ChangedOnDisk() {
		if _, err := d.newSources().loader.Load(d.source); err != nil {
			d.history.saved = never
		}
	}
	if !d.Dirty() {
		return false, nil
	}
	if err := d.journal.begin(d.source, d.onDisk, d.Bytes()); err != nil {
		return true, fmt.Errorf("the unsaved work on %s cannot be kept in a recovery file: %w", d.source, err)
	}
	return true, nil
}

// DiscardRecovery deletes the work on offer, if there is any.
func (d *Document) DiscardRecovery() error {
	if name, info := d.journal.left(); info != nil {
		return os.Remove(name)
	}
	return nil
}

func parseHeader(line []byte) (h journalHeader, onDisk digest, _ error) {
	if err := json.Unmarshal(line, &h); err != nil {
		return h, onDisk, errDamaged
	}
	if h.Version != journalVersion {
		return h, onDisk, fmt.Errorf("it is of version %d, and this editor reads version %d; open it with the Facet that wrote it", h.Version, journalVersion)
	}
	sum, err := hex.DecodeString(h.OnDisk)
	if err != nil || len(sum) != len(onDisk) {
		return h, onDisk, errDamaged
	}
	return h, digest(sum), nil
}

// readRecovery returns the level that a recovery file describes.
func (d *Document) readRecovery(name string) (_ []byte, onDisk digest, _ error) {
	data, err := os.ReadFile(name)
	if err != nil {
		return nil, onDisk, err
	}
	line, data, _ := bytes.Cut(data, []byte("\n"))
	header, onDisk, err := parseHeader(line)
	if err != nil {
		return nil, onDisk, err
	}
	if header.Size < 0 || header.Size >= len(data) {
		return nil, onDisk, errDamaged
	}
	l, _, err := newLevel(d.newSources().loader, d.source, data[:header.Size])
	if err != nil {
		return nil, onDisk, errors.Join(errDamaged, err)
	}
	l.reread, l.drifted = nil, true // the sources may have changed since
	for line := range bytes.Lines(data[header.Size+1:]) {
		if !bytes.HasSuffix(line, []byte("\n")) {
			break
		}
		var entry []journalOp
		if err := json.Unmarshal(line, &entry); err != nil {
			return nil, onDisk, errDamaged
		}
		if err := l.replayLine(entry); err != nil {
			return nil, onDisk, err
		}
	}
	for _, n := range l.nodes {
		if n.data == nil && n.Parent != nil && !strings.Contains(string(n.key), "/") {
			return nil, onDisk, errDamaged
		}
	}
	l.reconcile(l.allNodes())
	return l.bytes(), onDisk, nil
}

// restartJournal begins a recovery file with the document's whole content. That
// is done on opening and saving, so that no edit has to.
func (d *Document) restartJournal(content []byte, unsaved bool) {
	err := d.journal.begin(d.level.source, d.onDisk, content)
	if err == nil && !unsaved {
		err = d.journal.add(nil)
	}
	d.noteJournal(err)
}

// record adds what was just done to the recovery file.
func (d *Document) record(ops []op) {
	j := &d.journal
	if len(j.dirs()) == 0 || j.file == nil && time.Since(j.tried) < journalRetry {
		return
	}
	if !j.hasRoom() {
		d.restartJournal(d.Bytes(), d.Dirty())
		return
	}
	err := j.add(ops)
	if err == nil && !d.Dirty() {
		err = j.add(nil)
	}
	d.noteJournal(err)
}

func (d *Document) noteJournal(err error) {
	if err != nil {
		d.journal.close() // nothing may follow a broken line
		d.app.World().Logger().Error("unsaved work cannot be kept for recovery; save often", "error", err)
	}
}
