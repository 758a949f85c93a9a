package assets

import (
	"encoding/json"
	"os"
	"path"
	"path/filepath"
)

// BuildRecord names the file in which facet build lists what it has put in a folder:
// each file's checksum, by build and then by name.
const BuildRecord = ".facet-build.json"

// Builds returns the folders among files that a build was put in.
func Builds(files []File) (dirs []string) {
	for _, f := range files {
		if path.Base(f.Name) == BuildRecord && f.Path != "" {
			dirs = append(dirs, filepath.Dir(f.Path))
		}
	}
	return dirs
}

// Built returns the paths of the files that builds have put in some folders. A record
// that cannot be read lists none.
func Built(dirs []string) map[string]bool {
	built := map[string]bool{}
	for _, dir := range dirs {
		var record map[string]map[string]string
		if text, err := os.ReadFile(filepath.Join(dir, BuildRecord)); err != nil || json.Unmarshal(text, &record) != nil {
			continue
		}
		for _, files := range record {
			for name := range files {
				built[filepath.Join(dir, filepath.FromSlash(name))] = true
			}
		}
	}
	return built
}
