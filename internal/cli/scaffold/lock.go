package scaffold

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/facet-engine/facet/internal/atomicfile"
	"github.com/facet-engine/facet/internal/cli/build"
	"github.com/facet-engine/facet/internal/dirlock"
)

// Lock waits for its turn to change the project in dir, and undoes what a killed
// command left half done there. Read the project only afterwards.
func Lock(ctx context.Context, dir string) (unlock func(), err error) {
	unlock, err = dirlock.Lock(ctx, dir)
	if errors.Is(err, fs.ErrNotExist) {
		return func() {}, nil // reading the project says so better
	} else if err != nil {
		return nil, err
	}
	atomicfile.RemoveLeftovers(filepath.Join(dir, "project.json"))
	if err := undoKilled(dir); err != nil {
		unlock()
		return nil, err
	}
	return unlock, nil
}

// lockNew is Lock for a folder that need not exist. Unlocking removes the folders
// that it made, if they are still empty.
func lockNew(dir string) (unlock func(), err error) {
	var made []string
	for missing := dir; !exists(missing) && missing != filepath.Dir(missing); missing = filepath.Dir(missing) {
		made = append(made, missing)
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	release, err := Lock(context.Background(), dir)
	if err != nil {
		return nil, err
	}
	return func() {
		for _, folder := range made {
			_ = os.Remove(folder) // it fails for one that is in use
		}
		release()
	}, nil
}

// lockShared also locks a Gem's folder, since other projects may use that Gem.
func lockShared(ctx context.Context, projectDir, gemDir string) (unlock func(), err error) {
	if build.SameFile(projectDir, gemDir) {
		return func() {}, nil
	}
	return dirlock.Lock(ctx, gemDir)
}
