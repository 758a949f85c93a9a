// Package dirlock lets processes take turns to change a folder. The system
// releases a lock when its process ends, so one that is killed blocks nobody.
package dirlock

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"sync"
)

// Lock waits until nobody else has the folder's lock, or until ctx ends. The
// lock is advisory, is not re-entrant, and puts no file in the folder.
func Lock(ctx context.Context, dir string) (unlock func(), err error) {
	type result struct {
		unlock func()
		err    error
	}
	taken := make(chan result)
	go func() {
		unlock, err := lock(dir)
		select {
		case taken <- result{unlock, err}:
		case <-ctx.Done():
			if err == nil {
				unlock()
			}
		}
	}()
	select {
	case r := <-taken:
		if r.err != nil {
			return nil, r.err
		}
		return sync.OnceFunc(r.unlock), nil
	case <-ctx.Done():
		return nil, fmt.Errorf("another command is still changing %s: %w", dir, ctx.Err())
	}
}

// LockOwner locks the project that holds a file or, if there is none, the
// nearest folder. Whoever edits a project's file holds this lock from before
// reading it until after writing it. The file need not exist.
func LockOwner(ctx context.Context, file string) (unlock func(), err error) {
	existing, err := filepath.Abs(file)
	if err != nil {
		return nil, err
	}
	for !exists(existing) && existing != filepath.Dir(existing) {
		existing = filepath.Dir(existing)
	}
	nearest, err := filepath.EvalSymlinks(existing)
	if err != nil {
		return nil, err
	}
	if info, err := os.Stat(nearest); err == nil && !info.IsDir() {
		nearest = filepath.Dir(nearest)
	}
	for dir := nearest; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if exists(filepath.Join(dir, "project.json")) {
			return Lock(ctx, dir)
		}
	}
	return Lock(ctx, nearest)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
