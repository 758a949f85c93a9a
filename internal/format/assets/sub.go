package assets

import "io/fs"

// Sub returns an FS over one folder of a file system, such as an embedded one.
func Sub(files fs.FS, dir string) (*FS, error) {
	files, err := fs.Sub(files, dir)
	return &FS{folders: []folder{{files: files}}}, err
}
