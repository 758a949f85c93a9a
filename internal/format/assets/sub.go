package assets

import "io/fs"

// Sub returns an FS over folders of a file system, such as an embedded one.
func Sub(files fs.FS, dirs ...string) (*FS, error) {
	f := new(FS)
	for _, dir := range dirs {
		sub, err := fs.Sub(files, dir)
		if err != nil {
			return nil, err
		}
		f.add(folder{files: sub})
	}
	return f, nil
}
