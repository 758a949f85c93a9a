package launcher

import (
	"archive/zip"
	"fmt"
	"io"
	"io/fs"

	"github.com/facet-engine/facet/internal/host/plan"
)

// An archive is an embedded data folder. Its files are not compressed, so they
// are read where they lie, and can seek as those on disk can.
type archive struct {
	folders *zip.Reader
	bytes   io.ReaderAt
	files   map[string]*zip.File
}

func openArchive(embedded fs.FS) (fs.FS, error) {
	file, err := embedded.Open(plan.Archive)
	if err != nil {
		return nil, err
	}
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	bytes, ok := file.(io.ReaderAt)
	if !ok {
		return nil, fmt.Errorf("%s is not embedded; build the program with facet build", plan.Archive)
	}
	a := &archive{bytes: bytes, files: map[string]*zip.File{}}
	if a.folders, err = zip.NewReader(bytes, info.Size()); err != nil {
		return nil, fmt.Errorf("the embedded data is damaged: %w", err)
	}
	for _, f := range a.folders.File {
		a.files[f.Name] = f
	}
	return a, nil
}

func (a *archive) Open(name string) (fs.File, error) {
	f := a.files[name]
	if f == nil || f.FileInfo().IsDir() {
		return a.folders.Open(name)
	}
	offset, err := f.DataOffset()
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: name, Err: err}
	}
	return archivedFile{io.NewSectionReader(a.bytes, offset, f.FileInfo().Size()), f}, nil
}

type archivedFile struct {
	*io.SectionReader
	entry *zip.File
}

func (f archivedFile) Stat() (fs.FileInfo, error) { return f.entry.FileInfo(), nil }
func (archivedFile) Close() error                 { return nil }
