package editor

import (
	"path"

	"github.com/facet-engine/facet/gem"
	"github.com/facet-engine/facet/internal/format/assets"
)

// Assets returns the names of the files that a property can refer to, for a
// picker. They are those of the host's project and Gems or, if its assets come
// from elsewhere, those in dir. A folder that cannot be read offers nothing.
// Each file is listed once, and the output of facet build is left out.
//
// It reads the disk, and any goroutine may call it.
func Assets(host gem.Host, dir string) []string {
	folders, ok := host.Assets.(*assets.FS)
	if !ok {
		folders = assets.New(dir)
	}
	files, _ := folders.Files()
	var names []string
	listed := assets.Built(assets.Builds(files)) // a build's copies stand for files that are listed
	for _, f := range files {
		if !f.Shadowed && !listed[f.Path] && path.Base(f.Name) != assets.BuildRecord {
			names, listed[f.Path] = append(names, f.Name), f.Path != ""
		}
	}
	return names
}
