package level

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gem"
	"github.com/facet-engine/facet/snapshot"
	"github.com/facet-engine/facet/tick"
)

// A slot is a file of the user's data that holds one snapshot, with these labels.
const (
	extension = ".save"

	levelLabel  = "level"
	timeLabel   = "time"
	playedLabel = "played"
)

var validSlot = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9_-]{0,63}$`)

// Save writes the world, as it is when this frame ends, to a slot. The slot's
// name is up to 64 letters, digits, dashes and underscores, in any case.
//
// A crash leaves the earlier save whole. One that cannot be continued is kept
// under another name.
func Save(w *entity.World, slot string) { ask(w, Saved, slot) }

// Continue replaces the world with the one in a slot. A save that is missing or
// damaged, or that the game has no place for, is refused and left as it is: the
// game goes on, and [Bus] tells why.
func Continue(w *entity.World, slot string) { ask(w, Continued, slot) }

// A Slot describes a save.
type Slot struct {
	Name string
	// Level is the [Current] one when it was saved.
	Level string
	// Played is the world's time, without pauses.
	Played time.Duration
	// Time is when it was saved. It is real time, so show it and do not simulate with it.
	Time time.Time
	// Err says why it cannot be continued.
	Err error
}

// HasSave reports whether a slot holds a save that can be continued. It reads
// the file, so call it when a menu opens, rather than on every frame.
func HasSave(w *entity.World, slot string) bool {
	_, err := readSlot(w, slot)
	return err == nil
}

// Slots describes the saves, latest first. It reads them all.
func Slots(w *entity.World) ([]Slot, error) {
	files, err := gem.HostOf(w).UserData.Names(extension)
	var slots []Slot
	for _, file := range files {
		slot := Slot{Name: strings.TrimSuffix(file, extension)}
		var s *snapshot.Snapshot
		if s, slot.Err = readSlot(w, slot.Name); s != nil {
			// A snapshot from --save has no labels, and the fields stay zero.
			slot.Level = s.Labels[levelLabel]
			slot.Played, _ = time.ParseDuration(s.Labels[playedLabel])
			slot.Time, _ = time.Parse(time.RFC3339Nano, s.Labels[timeLabel])
		}
		slots = append(slots, slot)
	}
	slices.SortStableFunc(slots, func(a, b Slot) int { return b.Time.Compare(a.Time) })
	return slots, err
}

// DeleteSave empties a slot at once, if it holds anything.
func DeleteSave(w *entity.World, slot string) error {
	file, err := fileOf(slot)
	if err != nil {
		return err
	}
	if _, err := readSlot(w, slot); errors.Is(err, fs.ErrNotExist) { // reading it also puts it in a recording
		return nil
	}
	return gem.HostOf(w).UserData.Remove(file)
}

func fileOf(slot string) (string, error) {
	if !validSlot.MatchString(slot) {
		return "", fmt.Errorf("%q cannot name a slot; use up to 64 letters, digits, dashes and underscores", slot)
	}
	return strings.ToLower(slot) + extension, nil
}

// readSlot returns the snapshot with the error, if it is whole but does not fit the game.
func readSlot(w *entity.World, slot string) (*snapshot.Snapshot, error) {
	file, err := fileOf(slot)
	if err != nil {
		return nil, err
	}
	store := gem.HostOf(w).UserData
	data, err := store.Read(file)
	if err != nil {
		return nil, err
	}
	snapshots, err := snapshot.Read(bytes.NewReader(data))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", store.Locate(file), err)
	}
	if err := snapshots[0].Check(w.Registry()); err != nil {
		return snapshots[0], fmt.Errorf("%s: %w", store.Locate(file), err)
	}
	return snapshots[0], nil
}

func (s *state) writeSlot(slot string) error {
	w, store := s.world, gem.HostOf(s.world).UserData
	file, err := fileOf(slot)
	if err != nil {
		return err
	}
	taken, err := snapshot.Take(w)
	if err != nil {
		return err
	}
	taken.Labels = map[string]string{
		levelLabel: Current(w), playedLabel: tick.Now(w).Elapsed.String(), timeLabel: time.Now().UTC().Format(time.RFC3339Nano),
	}
	var data bytes.Buffer
	if err := snapshot.Write(&data, taken); err != nil {
		return err
	}
	if _, err := readSlot(w, slot); (err != nil || s.refused[file]) && !errors.Is(err, fs.ErrNotExist) {
		backup, err := store.Backup(file)
		if err != nil {
			return fmt.Errorf("the slot holds a save that cannot be used or copied, so it is not replaced: %w", err)
		}
		w.Logger().Warn("the slot held a save that cannot be continued, which has been kept", "as", store.Locate(backup))
	}
	delete(s.refused, file)
	return store.Write(file, data.Bytes())
}

// maxTries is how many frames a save waits for a world's queue to be empty.
const maxTries = 60

// mustWait reports whether a save that ended with err is to be tried in the next frame.
func (r *request) mustWait(w *entity.World, err error) bool {
	select {
	case <-w.Handle().Stopping():
		return false
	default:
		r.tries++
		return errors.Is(err, snapshot.ErrJobsWaiting) && r.tries < maxTries
	}
}

func (s *state) restoreSlot(slot string) error {
	saved, err := readSlot(s.world, slot)
	if err != nil {
		return err
	}
	file, _ := fileOf(slot) // readSlot has checked it
	problems, err := saved.Restore(s.world)
	if err != nil {
		s.refused[file] = true
		return fmt.Errorf("%s: %w", gem.HostOf(s.world).UserData.Locate(file), err)
	}
	for _, p := range problems {
		s.world.Logger().Warn("continuing: "+p.Error(), "code", string(p.Code))
	}
	return nil
}
