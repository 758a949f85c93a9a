package shipment

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/facet-engine/facet/internal/atomicfile"
	"github.com/facet-engine/facet/internal/dirlock"
)

// stagingDir, in the output folder, holds a build's files until all are written.
const stagingDir = ".facet-build-staging"

// ErrInTheWay reports a file in the output folder that a build may not replace.
var ErrInTheWay = errors.New("it is in the way")

// Install puts the files in dir, in place of the earlier build of that name, which
// is its executable's. It replaces or removes a file only if that build made it
// and it is unchanged. Where any other is in the way, it fails and changes nothing.
//
// Installs into one folder take turns. One that is killed leaves no executable
// beside a mixture of old and new files, and nothing that stops the next.
func (files Files) Install(ctx context.Context, dir, build string) (err error) {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	unlock, err := dirlock.Lock(ctx, dir)
	if err != nil {
		return err
	}
	defer unlock()
	made, err := readRecord(dir)
	if err != nil {
		return err
	}
	made.settle(dir)
	atomicfile.RemoveLeftovers(filepath.Join(dir, recordFile))
	defer func() { err = errors.Join(err, os.RemoveAll(filepath.Join(dir, stagingDir))) }()
	steps, err := files.stage(ctx, dir, build, made)
	if err != nil {
		return err
	}
	for _, step := range steps {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

// stage writes the files aside, and returns the steps that put them in place.
func (files Files) stage(ctx context.Context, dir, build string, made record) (steps []func() error, err error) {
	staging := filepath.Join(dir, stagingDir)
	if err := errors.Join(os.RemoveAll(staging), os.Mkdir(staging, 0o700)); err != nil {
		return nil, err
	}
	sums, moves := map[string]string{}, map[string]func() error{}
	for i, name := range files.names() {
		from, to := filepath.Join(staging, fmt.Sprint(i)), filepath.Join(dir, filepath.FromSlash(name))
		if sums[name], err = files[name].write(from); err != nil {
			return nil, err
		}
		if err := cmp.Or(ctx.Err(), made.checkRoom(dir, build, name, sums[name])); err != nil {
			return nil, err
		}
		moves[name] = func() error { return cmp.Or(os.MkdirAll(filepath.Dir(to), 0o755), os.Rename(from, to)) }
	}
	steps = append(steps, func() error {
		made[build+unfinished] = sums
		return made.save(dir)
	})
	if len(files) > 1 {
		steps = append(steps, func() error { return removeIfThere(filepath.Join(dir, build)) })
	}
	steps = append(steps, func() error { return removeStale(dir, made[build], sums) })
	for _, name := range files.names() {
		if name != build {
			steps = append(steps, moves[name])
		}
	}
	return append(steps, moves[build], func() error {
		delete(made, build+unfinished)
		made[build] = sums
		return made.save(dir)
	}), nil
}

func (f File) write(to string) (sum string, err error) {
	mode := fs.FileMode(0o666)
	if f.Executable {
		mode = 0o777
	}
	out, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return "", err
	}
	hash := sha256.New()
	err = errors.Join(f.copyTo(io.MultiWriter(out, hash)), out.Close())
	return hex.EncodeToString(hash.Sum(nil)), err
}

// sumOf returns "" for anything but a regular file that can be read.
func sumOf(file string) string {
	hash := sha256.New()
	if info, err := os.Lstat(file); err != nil || !info.Mode().IsRegular() || OnDisk(file).copyTo(hash) != nil {
		return ""
	}
	return hex.EncodeToString(hash.Sum(nil))
}

// checkRoom returns an error unless a build may write the named file.
func (r record) checkRoom(dir, build, name, newSum string) error {
	file := filepath.Join(dir, filepath.FromSlash(name))
	refuse := func(why string) error {
		return fmt.Errorf("%s: %w, and %s; move it, or give -o another folder", file, ErrInTheWay, why)
	}
	if _, err := os.Lstat(file); errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return fmt.Errorf("%w; give -o another folder", err)
	}
	for _, other := range slices.Sorted(maps.Keys(r)) {
		if other != build && r[other][name] != "" {
			return refuse("belongs to the build of " + other)
		}
	}
	oldSum, made := r[build][name]
	switch sum := sumOf(file); {
	case sum == newSum:
		return nil
	case !made:
		return refuse("facet did not make it")
	case sum == "" || sum != oldSum:
		return refuse("was changed after facet made it")
	default:
		return nil
	}
}

// removeStale removes the unchanged files that only the earlier build has, and
// the folders that this leaves empty.
func removeStale(dir string, earlier, current map[string]string) error {
	for name, sum := range earlier {
		file := filepath.Join(dir, filepath.FromSlash(name))
		if current[name] != "" || !filepath.IsLocal(name) || sum == "" || sumOf(file) != sum {
			continue
		}
		if err := os.Remove(file); err != nil {
			return err
		}
		for folder := path.Dir(name); folder != "."; folder = path.Dir(folder) {
			folder := filepath.Join(dir, filepath.FromSlash(folder))
			if info, err := os.Lstat(folder); err != nil || !info.IsDir() || os.Remove(folder) != nil {
				break
			}
		}
	}
	return nil
}

func removeIfThere(file string) error {
	if err := os.Remove(file); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
