package scaffold

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/facet-engine/facet/internal/atomicfile"
	"github.com/facet-engine/facet/internal/cli/build"
)

// journalFile is in a project only while a change is under way, or after one was killed.
const journalFile = ".facet-change.json"

// A journal lists the steps of a change. Each is saved before it is taken.
type journal struct {
	Dir   string // of the project
	Steps []step
}

// A step makes a folder, creates a file, or takes a file from one content to another.
type step struct {
	Path            string
	Folder, Created bool
	Old, New        []byte
}

func (j *journal) path() string { return filepath.Join(j.Dir, journalFile) }

func (j *journal) add(s step) error {
	j.Steps = append(j.Steps, s)
	text, err := json.Marshal(j)
	if err != nil {
		return err
	}
	return atomicfile.Write(j.path(), text)
}

// end keeps the steps that were taken.
func (j *journal) end() error { return remove(j.path()) }

// undo takes back the steps. It can itself be killed and run again.
func (j *journal) undo() (err error) {
	for _, s := range slices.Backward(j.Steps) {
		atomicfile.RemoveLeftovers(s.Path)
		switch now, _ := os.ReadFile(s.Path); {
		case s.Folder:
			_ = os.Remove(s.Path) // one that has gained other files stays
		case s.Created:
			err = errors.Join(err, remove(s.Path))
		case !bytes.Equal(now, s.Old):
			err = errors.Join(err, atomicfile.Write(s.Path, s.Old))
		}
	}
	return errors.Join(err, j.end())
}

// builtOn reports whether one of the files holds what the change neither found
// nor wrote there.
func (j *journal) builtOn() bool {
	return slices.ContainsFunc(j.Steps, func(s step) bool {
		now, err := os.ReadFile(s.Path)
		return !s.Folder && !slices.ContainsFunc(j.Steps, func(known step) bool {
			if known.Path != s.Path || err != nil {
				return known.Path == s.Path && known.Created
			}
			return bytes.Equal(now, known.New) || !known.Created && bytes.Equal(now, known.Old)
		})
	})
}

// undoKilled undoes the change that a killed command left in the project. If
// someone has edited its files since, or moved the project, all of it is kept.
func undoKilled(dir string) error {
	here := journal{Dir: dir}
	atomicfile.RemoveLeftovers(here.path())
	text, err := os.ReadFile(here.path())
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	var left journal
	if json.Unmarshal(text, &left) != nil || !build.SameFile(left.Dir, dir) || left.builtOn() {
		return here.end()
	}
	if err := left.undo(); err != nil {
		return fmt.Errorf("undoing what a killed command left in %s: %w", dir, err)
	}
	return nil
}

func remove(path string) error {
	if !exists(path) {
		return nil
	}
	return os.Remove(path)
}
