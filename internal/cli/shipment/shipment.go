// Package shipment decides which of a project's files go into a build, and puts
// a build in its output folder without harming what else is there.
package shipment

import (
	"archive/zip"
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
)

// A File is a file to ship.
type File struct {
	From       fs.FS
	Name       string // in From
	Executable bool
}

// OnDisk returns the file at a path.
func OnDisk(path string) File {
	return File{From: os.DirFS(filepath.Dir(path)), Name: filepath.Base(path)}
}

func (f File) copyTo(w io.Writer) error {
	from, err := f.From.Open(f.Name)
	if err != nil {
		return err
	}
	defer from.Close()
	_, err = io.Copy(w, from)
	return err
}

// Files holds files by the slash-separated names that they are shipped under.
type Files map[string]File

func (files Files) names() []string { return slices.Sorted(maps.Keys(files)) }

// AddFolder adds all the files in a folder on disk.
func (files Files) AddFolder(dir string) error {
	from := os.DirFS(dir)
	return fs.WalkDir(from, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[name] = File{From: from, Name: name}
		}
		return err
	})
}

// Archive writes the files to a ZIP file, uncompressed and with no times, so
// that the same files give the same bytes. It lists the given folders even if
// they are empty.
func (files Files) Archive(to string, folders ...string) (err error) {
	out, err := os.Create(to)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, out.Close()) }()
	archive := zip.NewWriter(out)
	for _, folder := range folders {
		if _, err := archive.Create(folder + "/"); err != nil {
			return err
		}
	}
	for _, name := range files.names() {
		entry, err := archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Store})
		if err != nil {
			return err
		}
		if err := files[name].copyTo(entry); err != nil {
			return err
		}
	}
	return archive.Close()
}
