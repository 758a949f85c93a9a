package editor

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/facet-engine/facet/internal/atomicfile"
	"github.com/facet-engine/facet/internal/dirlock"
	"github.com/facet-engine/facet/internal/format/jsondoc"
	"github.com/facet-engine/facet/internal/format/prefabdoc"
)

// A journal keeps unsaved work in a recovery file. That is a line of JSON with a
// header, the bytes of a whole level, and then a line for each later edit. The
// first two are written atomically. A line that a crash cut short is ignored. An
// edit with no ops, as the last line, says that nothing is unsaved. The run that
// writes a file claims it, so that no other takes it for abandoned.
type journal struct {
	options Options
	prefix  string // of the names of one document's files
	name    string // of this run's file, if it has one
	file    *os.File
	room    int       // bytes that can be added before it is cheaper to start again
	tried   time.Time // when it was last begun
}

const (
	journalVersion   = 1
	journalExtension = ".recovery"
	minJournalRoom   = 4 << 20
	journalRetry     = 30 * time.Second // after a failure to write
	savedMark        = "\n[]\n"
)

type journalHeader struct {
	Version int    `json:"version"`
	Level   string `json:"level"`
	OnDisk  string `json:"onDisk"` // the SHA-256 of the file that the work began from
	Size    int    `json:"size"`   // of the level that follows
}

// A journalOp is an op in the forward direction. Without a section, it is a link.
type journalOp struct {
	Section string `json:"section,omitempty"`
	Alias   string `json:"alias,omitempty"`
	// JSON is bytes, because a level may hold text that is not UTF-8.
	JSON []byte `json:"json,omitempty"`

	Entity Key  `json:"entity,omitempty"`
	Parent *Key `json:"parent,omitempty"`
	Next   Key  `json:"next,omitempty"`
}

func newJournal(o Options, file string) journal {
	if real, err := realPath(file); err == nil {
		file = real
	}
	sum := sha256.Sum256([]byte(file))
	return journal{options: o, prefix: hex.EncodeToString(sum[:8]) + "-"}
}

// dirs returns where recovery files may be, in order of preference.
func (j *journal) dirs() []string {
	if j.options.RecoveryDir != "" {
		return []string{j.options.RecoveryDir}
	}
	if j.options.Dir == "" {
		return nil
	}
	dirs := []string{filepath.Join(j.options.Dir, ".facet", "recovery")}
	if cache, err := os.UserCacheDir(); err == nil {
		dirs = append(dirs, filepath.Join(cache, "facet", "recovery"))
	}
	return dirs
}

// begin starts a recovery file with a whole level, in place of the present one.
func (j *journal) begin(source string, onDisk digest, level []byte) error {
	if j.tried = time.Now(); len(j.dirs()) == 0 {
		return nil
	}
	header, err := json.Marshal(journalHeader{journalVersion, source, hex.EncodeToString(onDisk[:]), len(level)})
	if err != nil {
		return err
	}
	data := append(append(append(header, '\n'), level...), '\n')
	for i, dir := range j.dirs() {
		name, within := filepath.Join(dir, j.prefix+rand.Text()+journalExtension), dir
		if i == 0 && j.options.RecoveryDir == "" {
			within = j.options.Dir
		}
		if err = prepareWithin(within, name); err != nil {
			continue
		}
		if err = atomicfile.Write(name, data); err != nil {
			continue
		}
		j.end()
		j.name, j.room = name, max(4*len(data), minJournalRoom)
		if j.file, err = os.OpenFile(name, os.O_WRONLY|os.O_APPEND, 0); err == nil {
			dirlock.Claim(j.file)
		}
		if within != dir {
			ignoreInGit(filepath.Dir(dir))
		}
		break
	}
	return err
}

// ignoreInGit keeps a folder out of a repository, whatever that itself ignores.
func ignoreInGit(dir string) {
	if file, err := os.OpenFile(filepath.Join(dir, ".gitignore"), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666); err == nil {
		_, _ = file.WriteString("*\n") // at worst, git shows the folder
		_ = file.Close()
	}
}

// hasRoom reports whether the file can be added to. Someone may have deleted it.
func (j *journal) hasRoom() bool {
	_, err := os.Stat(j.name)
	return j.file != nil && j.room > 0 && err == nil
}

func (j *journal) add(ops []op) error {
	if j.file == nil {
		return nil
	}
	entry := make([]journalOp, len(ops))
	for i, o := range ops {
		entry[i] = journalOp{Section: o.record.section, Alias: o.record.alias, JSON: raw(o.after), Entity: o.node.keyOrNone(), Next: o.to.next.keyOrNone()}
		if o.to.parent != nil {
			entry[i].Parent = &o.to.parent.key
		}
	}
	line, err := json.Marshal(entry)
	if err == nil {
		_, err = j.file.Write(append(line, '\n'))
	}
	j.room -= len(line)
	return err
}

func (j *journal) close() {
	if j.file != nil {
		_ = j.file.Close() // every write has been checked
		j.file = nil
	}
}

// end removes the recovery file.
func (j *journal) end() {
	if j.close(); j.name != "" {
		_ = os.Remove(j.name) // at worst, the work is offered again
		j.name = ""
	}
}

// release leaves the recovery file for a later run, if it holds unsaved work.
func (j *journal) release() {
	if allSaved(j.name) {
		j.end()
	}
	j.close()
	j.name = ""
}

func allSaved(name string) bool {
	file, err := os.Open(name)
	if err != nil {
		return false
	}
	defer file.Close()
	var tail [len(savedMark)]byte
	if _, err := file.Seek(-int64(len(tail)), io.SeekEnd); err != nil {
		return false
	}
	_, err = io.ReadFull(file, tail[:])
	return err == nil && string(tail[:]) == savedMark
}

// left returns the newest recovery file that another run left, if there is one.
// It deletes those that hold nothing unsaved.
func (j *journal) left() (name string, newest os.FileInfo) {
	for _, dir := range j.dirs() {
		entries, _ := os.ReadDir(dir) // a folder that cannot be read offers nothing
		for _, entry := range entries {
			full := filepath.Join(dir, entry.Name())
			if !strings.HasPrefix(entry.Name(), j.prefix) || filepath.Ext(full) != journalExtension || full == j.name || dirlock.Claimed(full) {
				continue
			}
			if allSaved(full) {
				_ = os.Remove(full) // it is only clutter
				continue
			}
			if info, err := entry.Info(); err == nil && (newest == nil || info.ModTime().After(newest.ModTime())) {
				name, newest = full, info
			}
		}
	}
	return name, newest
}

var errDamaged = errors.New("it is damaged; discard it")

// replayLine applies one line of a recovery file.
func (l *level) replayLine(entry []journalOp) error {
	for _, stored := range entry {
		o := op{record: recordID{stored.Section, stored.Alias}}
		if stored.JSON != nil {
			var err error
			if o.after, err = jsondoc.Parse(l.source, stored.JSON, prefabdoc.Syntax()); err != nil {
				return fmt.Errorf("%w: %w", errDamaged, err)
			}
		}
		if stored.Section == "" {
			o.node, o.to = l.node(stored.Entity), l.position(stored)
			o.from.parent = o.node.Parent
			if o.to.next == o.node {
				return errDamaged
			}
		}
		l.apply(o, +1)
	}
	if err := l.read(); err != nil {
		return err
	}
	for _, r := range l.reread {
		r.node.reordered++ // the order in its record is as old as the run that wrote it
	}
	l.reread = nil
	return nil
}

func (l *level) position(o journalOp) (p position) {
	if o.Parent != nil {
		if p.parent = &l.top; *o.Parent != "" {
			p.parent = l.node(*o.Parent)
		}
	}
	if o.Next != "" {
		p.next = l.node(o.Next)
	}
	return p
}
