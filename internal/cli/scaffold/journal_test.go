package scaffold

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"testing"

	"github.com/facet-engine/facet/internal/testenv"
)

// killedAfter leaves a project as a command does that is killed after some steps.
func killedAfter(t *testing.T, steps int) (dir string, before map[string]string) {
	dir = testenv.Tree(t, map[string]string{"project.json": "old", "level": "old"})
	before = contentOf(t, dir)
	c, in := change{journal: journal{Dir: dir}}, func(name string) string { return filepath.Join(dir, name) }
	for _, take := range []func() error{
		func() error { return c.create(in("Gems/A/gem.go"), []byte("new")) },
		func() error { // as far as a write gets before its rename
			return errors.Join(c.journal.add(step{Path: in("Gems/A/b.go"), Created: true}), os.WriteFile(in("Gems/A/.b.go123456789012"), nil, 0o666))
		},
		func() error { return c.write(in("Gems/A/gem.go"), []byte("newer")) },
		func() error { return c.write(in("level"), []byte("new")) },
		func() error {
			return c.edit(in("project.json"), func() error { return os.WriteFile(in("project.json"), []byte("new"), 0o666) })
		},
	}[:steps] {
		if err := take(); err != nil {
			t.Fatal(err)
		}
	}
	return dir, before
}

func expectAfterLock(t *testing.T, dir string, want map[string]string) {
	t.Helper()
	unlock, err := Lock(t.Context(), dir)
	if err != nil {
		t.Fatal(err)
	}
	unlock()
	if got := contentOf(t, dir); !maps.Equal(got, want) {
		t.Errorf("the project holds %v, want %v", got, want)
	}
}

func TestAKilledChangeIsUndone(t *testing.T) {
	for steps := range 6 {
		dir, before := killedAfter(t, steps)
		expectAfterLock(t, dir, before)
	}
}

func TestAKilledChangeThatWasEditedSinceIsKept(t *testing.T) {
	for _, edited := range []string{"Gems/A/gem.go", "level"} {
		dir, _ := killedAfter(t, 4)
		if err := os.WriteFile(filepath.Join(dir, edited), []byte("mine"), 0o666); err != nil {
			t.Fatal(err)
		}
		want := contentOf(t, dir)
		delete(want, filepath.Join(dir, journalFile))
		expectAfterLock(t, dir, want)
	}
}
