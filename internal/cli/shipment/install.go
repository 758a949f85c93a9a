package shipment

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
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
)

// recordFile lists what has been installed in its folder.
const recordFile = ".facet-build.json"

// ErrInTheWay reports a file in the output folder that a build may not replace.
var ErrInTheWay = errors.New("it is in the way")

// A record holds the SHA-256 of each file, by build and then by name.
type record map[string]map[string]string

func readRecord(dir string) (record, error) {
	r, file := record{}, filepath.Join(dir, recordFile)
	text, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		return r, nil
	} else if err != nil {
		return nil, err
	}
	if err := json.Unmarshal(text, &r); err != nil || r == nil {
		return nil, fmt.Errorf("%s is not a list of builds; remove the folder, or build into another", file)
	}
	return r, nil
}

// Install puts the files in dir, in place of the earlier build of that name.
// It replaces or removes a file only if that build made it and it is unchanged.
// Where any other is in the way, it fails and changes nothing.
func (files Files) Install(dir, build string) (err error) {
	builds, err := readRecord(dir)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	staging, err := os.MkdirTemp(dir, ".facet-build-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(staging)) }()

	names, sums := files.names(), map[string]string{}
	staged := func(i int) string { return filepath.Join(staging, fmt.Sprint(i)) }
	for i, name := range names {
		if sums[name], err = files[name].write(staged(i)); err != nil {
			return err
		}
		if err := builds.checkRoom(dir, build, name, sums[name]); err != nil {
			return err
		}
	}
	if err := removeStale(dir, builds[build], sums); err != nil {
		return err
	}
	for i, name := range names {
		to := filepath.Join(dir, filepath.FromSlash(name))
		if err := os.MkdirAll(filepath.Dir(to), 0o755); err != nil {
			return err
		}
		if err := os.Rename(staged(i), to); err != nil {
			return err
		}
	}
	builds[build] = sums
	text, err := json.MarshalIndent(builds, "", "    ")
	if err != nil {
		return err
	}
	return atomicfile.Write(filepath.Join(dir, recordFile), text)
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
	case sum == newSum: // as after an install that was cut short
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
