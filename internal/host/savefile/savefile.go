// Package savefile reads and writes the files of --restore and --save, so that
// the only copy of a world is never overwritten or dropped.
package savefile

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/facet-engine/facet/internal/atomicfile"
	"github.com/facet-engine/facet/snapshot"
)

// A Digest identifies a file's content. The empty one matches none.
type Digest string

func digestOf(r io.Reader) (Digest, error) {
	hash := sha256.New()
	_, err := io.Copy(hash, r)
	return Digest(hex.EncodeToString(hash.Sum(nil))), err
}

// DigestOf returns the digest of a file, or none if it cannot be read.
func DigestOf(path string) Digest {
	// Opening a pipe would wait, and reading it would empty it.
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	digest, err := digestOf(file)
	if err != nil {
		return ""
	}
	return digest
}

// IsSnapshot reports whether a file starts as a snapshot does, whole or not.
func IsSnapshot(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() == 0 {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	_, err = snapshot.Read(io.LimitReader(file, 16)) // too few to be read, and enough to be told apart
	return errors.Is(err, snapshot.ErrTruncated)
}

// Check returns an error if a snapshot could not be saved at path, or would
// take the place of some other kind of file.
func Check(path string) error {
	info, err := os.Stat(path)
	switch _, notLink := os.Readlink(path); {
	case err != nil && notLink == nil:
		return errors.New("it is a link to nothing; remove it, or name the file itself")
	case err != nil:
		if folder, err := os.Stat(filepath.Dir(path)); err != nil || !folder.IsDir() {
			return fmt.Errorf("there is no folder %s; create it first", filepath.Dir(path))
		}
		if !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	case info.IsDir():
		return errors.New("it is a folder; name a file")
	case !info.Mode().IsRegular():
		return errors.New("it is not a regular file; name one")
	case info.Mode()&0o222 == 0:
		return errors.New("the file is read-only; make it writable, or name another")
	case info.Size() > 0 && !IsSnapshot(path):
		return errors.New("the file exists and is not a snapshot; name another, or remove it")
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	probe, err := os.CreateTemp(filepath.Dir(path), ".facet-")
	if err != nil {
		return fmt.Errorf("its folder cannot be written to: %w", err)
	}
	return errors.Join(probe.Close(), os.Remove(probe.Name()))
}

// Write saves data at path. If the file there holds anything but data itself or
// the content that data supersedes, it is kept under the name returned.
//
// After an error the file is as it was, and the error says where data was put.
func Write(path string, data []byte, supersedes Digest) (kept string, err error) {
	if info, statErr := os.Stat(path); statErr == nil && info.Size() > 0 {
		own, _ := digestOf(bytes.NewReader(data)) // memory can be read
		if there := DigestOf(path); there == "" || there != supersedes && there != own {
			kept, err = keep(path, info.Mode().Perm())
		}
	}
	if err == nil {
		err = atomicfile.Write(path, data)
	}
	if err != nil {
		return kept, Rescue(path, data, err)
	}
	return kept, nil
}

func keep(path string, mode fs.FileMode) (string, error) {
	old, err := os.ReadFile(path)
	if err == nil {
		var kept string
		if kept, err = writeBeside(path, "old", old, mode); err == nil {
			return kept, nil
		}
	}
	return "", fmt.Errorf("%s was not replaced, because what it holds could not be kept: %w", path, err)
}

// Rescue writes data to a new file: beside path if it can, or else among the
// user's or the system's temporary files. It returns cause, with that file's name.
func Rescue(path string, data []byte, cause error) error {
	dirs := []string{filepath.Dir(path)}
	if cache, err := os.UserCacheDir(); err == nil {
		dirs = append(dirs, filepath.Join(cache, "facet", "rescued"))
	}
	var failures error
	for i, dir := range append(dirs, os.TempDir()) {
		if i > 0 {
			_ = os.MkdirAll(dir, 0o700) // writing meets the failure
		}
		name, err := writeBeside(filepath.Join(dir, filepath.Base(path)), "rescued", data, 0o600)
		if err == nil {
			return fmt.Errorf("%w\nwhat could be saved is in %s, which --restore opens", cause, name)
		}
		failures = errors.Join(failures, err)
	}
	return fmt.Errorf("%w\nnor could the state be put anywhere else:\n%w", cause, failures)
}

// writeBeside writes a new file, such as game.old-1.snapshot for game.snapshot.
// The extension stays last, so that the same patterns ignore both.
func writeBeside(path, tag string, data []byte, mode fs.FileMode) (string, error) {
	extension := filepath.Ext(path)
	for n := 1; ; n++ {
		name := fmt.Sprintf("%s.%s-%d%s", strings.TrimSuffix(path, extension), tag, n, extension)
		file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
		if errors.Is(err, fs.ErrExist) {
			continue
		} else if err != nil {
			return "", err
		}
		_, err = file.Write(data)
		if err = errors.Join(err, file.Sync(), file.Close()); err != nil {
			return "", errors.Join(err, os.Remove(name))
		}
		return name, nil
	}
}
