package dirlock

import (
	"context"
	"errors"
	"path/filepath"
	"testing"
	"time"

	"github.com/facet-engine/facet/internal/testenv"
)

func TestAProjectsFilesShareItsLock(t *testing.T) {
	dir := testenv.Tree(t, map[string]string{"game/project.json": "", "game/Levels/a.prefab": "", "loose/b.prefab": ""})
	unlock, err := Lock(t.Context(), filepath.Join(dir, "game"))
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range []string{"game/Levels/a.prefab", "game/New/c.prefab"} {
		ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
		if _, err := LockOwner(ctx, filepath.Join(dir, file)); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("locking %s gave %v", file, err)
		}
		cancel()
	}
	if _, err := LockOwner(t.Context(), filepath.Join(dir, "loose/b.prefab")); err != nil {
		t.Error(err)
	}
	unlock()
	if _, err := LockOwner(t.Context(), filepath.Join(dir, "game/Levels/a.prefab")); err != nil {
		t.Errorf("after those that gave up: %v", err)
	}
}
