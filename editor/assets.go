package editor

import (
	"github.com/facet-engine/facet/gem"
	"github.com/facet-engine/facet/internal/format/assets"
)

// Assets returns the names of the files that a property can refer to, for a
// picker. They are those of the host's project and Gems or, if its assets come
// from elsewhere, those in dir. A folder that cannot be read offers nothing.
//
// It reads the disk, and any goroutine may call it.
func Assets(host gem.Host, dir string) []string {
	folders, ok := host.Assets.(*assets.FS)
	if !ok {
		folders = assets.New(dir)
	}
	files, _ := folders.Files()
	var names []string
	for _, f := range files {
		if !f.Shadowed {
			names = append(names, f.Name)
		}
	}
	return names
}
