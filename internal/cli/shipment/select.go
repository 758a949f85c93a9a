package shipment

import (
	"debug/buildinfo"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/facet-engine/facet/internal/format/assets"
)

// What a shipped program has no use for, in lower case. Its settings are merged,
// so the files that they come from are among these.
var (
	unshippedFolders = []string{"testdata", "node_modules"}
	unshippedNames   = []string{
		"project.json", "gem.json", "engine.json", "go.mod", "go.sum", "go.work", "go.work.sum",
		"cargo.toml", "cargo.lock", "cmakelists.txt", "cmakepresets.json", "makefile",
	}
	unshippedExtensions = []string{
		".go", ".s", ".c", ".h", ".cc", ".cpp", ".cxx", ".hh", ".hpp", ".inl", ".m", ".mm", ".rs", ".cmake",
		".a", ".o", ".so", ".dylib", ".dll", ".exe",
		".setreg", ".setregpatch",
	}
)

// Assets returns those of a project's files that a build needs.
func Assets(all []assets.File) (shipped []assets.File) {
	built := map[string]bool{}
	for _, f := range all {
		if path.Base(f.Name) != recordFile || f.Path == "" {
			continue
		}
		dir := filepath.Dir(f.Path)
		builds, _ := readRecord(dir) // one that cannot be read hides nothing
		for _, files := range builds {
			for name := range files {
				built[filepath.Join(dir, filepath.FromSlash(name))] = true
			}
		}
	}
	for _, f := range all {
		if !f.Shadowed && !built[f.Path] && isAssetName(f.Name) && !isGoProgram(f.Path) {
			shipped = append(shipped, f)
		}
	}
	return shipped
}

func isAssetName(name string) bool {
	name = strings.ToLower(name)
	if strings.HasPrefix(name, "vendor/") || slices.Contains(unshippedNames, path.Base(name)) || slices.Contains(unshippedExtensions, path.Ext(name)) {
		return false
	}
	return !slices.ContainsFunc(strings.Split(name, "/"), func(element string) bool {
		return strings.HasPrefix(element, ".") || slices.Contains(unshippedFolders, element)
	})
}

// isGoProgram finds what go build or go test -c left in the project.
func isGoProgram(file string) bool {
	if info, err := os.Stat(file); err != nil || info.Mode()&0o111 == 0 {
		return false
	}
	_, err := buildinfo.ReadFile(file)
	return err == nil
}
