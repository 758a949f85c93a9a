package watch

import (
	"path/filepath"
	"slices"
	"strings"
)

// An Input is a file or a folder that a version is built from. It need not
// exist. A file always matters; in a folder, those that [Supervisor.Matters] names do.
type Input struct {
	Path string
	// Shallow leaves out a folder's subfolders.
	Shallow bool
}

// IsCode reports whether a file takes part in building a project's modules.
func IsCode(path string) bool {
	name := filepath.Base(path)
	return slices.Contains([]string{"project.json", "gem.json", "go.mod", "go.sum", "modules.txt", "enabled_gems.cmake"}, name) ||
		!strings.HasSuffix(name, "_test.go") && !strings.HasPrefix(name, ".") && hasExtension(name,
			".go", ".s", ".syso", ".c", ".h", ".cc", ".cpp", ".cxx", ".m", ".hh", ".hpp", ".hxx", ".inc", ".inl", ".a", ".so", ".dylib", ".dll")
}

// IsCodeOrData is [IsCode], but also true of prefabs, bindings, settings, and the
// files beside those that they may import.
func IsCodeOrData(path string) bool {
	if name := filepath.Base(path); strings.HasPrefix(name, ".#") || strings.HasPrefix(name, "._") {
		return false // Emacs's locks, and the attributes that macOS writes
	}
	return IsCode(path) || hasExtension(path, ".prefab", ".setreg", ".setregpatch") || filepath.Base(path) == "input.json" ||
		hasExtension(path, ".json") && strings.Contains(filepath.ToSlash(path), "/Registry/")
}

// IsCodeOrAsset is [IsCodeOrData], but also true of the usual files of a game, for
// a build that has those inside it. A log that is written beside them is none.
func IsCodeOrAsset(path string) bool {
	return IsCodeOrData(path) || !strings.HasPrefix(filepath.Base(path), ".") &&
		hasExtension(path, ".png", ".jpg", ".jpeg", ".wav", ".ogg", ".mp3", ".ttf", ".otf", ".json", ".csv", ".lua")
}

func hasExtension(name string, extensions ...string) bool {
	return slices.Contains(extensions, strings.ToLower(filepath.Ext(name)))
}
