package shipment

import (
	"debug/buildinfo"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/facet-engine/facet/internal/atomicfile"
)

// What a shipped program has no use for, in lower case.
var (
	unshippedFolders = []string{"testdata", "node_modules", "__pycache__"}
	unshippedNames   = []string{
		"project.json", "gem.json", "engine.json", "go.mod", "go.sum", "go.work", "go.work.sum",
		"cargo.toml", "cargo.lock", "cmakelists.txt", "cmakepresets.json", "cmakeuserpresets.json", "makefile",
		"thumbs.db", "desktop.ini",
	}
	unshippedExtensions = []string{
		".go", ".s", ".c", ".h", ".cc", ".cpp", ".cxx", ".hh", ".hpp", ".inl", ".m", ".mm", ".rs", ".cmake",
		".a", ".o", ".so", ".dylib", ".dll", ".exe",
	}
	// toolPrefixes start the hidden names that well-known tools keep in a project.
	toolPrefixes = []string{
		".facet", ".git", ".hg", ".svn", ".jj", ".p4", ".lfsconfig", ".mailmap", ".keep",
		".ds_store", "._", ".#", ".editorconfig", ".idea", ".vs", ".zed", ".devcontainer", ".env", ".direnv", ".tool-versions",
		".ci", ".circleci", ".travis", ".docker", ".pre-commit", ".golangci", ".goreleaser", ".clang", ".prettier", ".eslint", ".luarc",
	}
)

// isAssetName reports whether a file of that name is shipped without being asked for.
func isAssetName(name string) bool {
	name = strings.ToLower(name)
	if strings.HasPrefix(name, "vendor/") || strings.HasSuffix(name, "~") ||
		slices.Contains(unshippedNames, path.Base(name)) || slices.Contains(unshippedExtensions, path.Ext(name)) {
		return false
	}
	return !slices.ContainsFunc(strings.Split(name, "/"), func(element string) bool {
		return slices.Contains(unshippedFolders, element) || belongsToTool(element)
	})
}

// isSettings finds the files that are shipped only as part of the merged settings.
func isSettings(name string) bool {
	return slices.Contains([]string{".setreg", ".setregpatch"}, strings.ToLower(path.Ext(name)))
}

func belongsToTool(element string) bool {
	return strings.HasPrefix(element, ".") && (atomicfile.IsTemp(element) || path.Ext(element) == ".swp" ||
		slices.ContainsFunc(toolPrefixes, func(prefix string) bool { return strings.HasPrefix(element, prefix) }))
}

// hiddenPart returns a name as far as its first hidden element, or "" if it has none.
func hiddenPart(name string) string {
	elements := strings.Split(name, "/")
	i := slices.IndexFunc(elements, func(element string) bool { return element != "." && strings.HasPrefix(element, ".") })
	return strings.Join(elements[:i+1], "/")
}

// isGoProgram finds what go build or go test -c left in the project.
func isGoProgram(file string) bool {
	if info, err := os.Stat(file); err != nil || info.Mode()&0o111 == 0 {
		return false
	}
	_, err := buildinfo.ReadFile(file)
	return err == nil
}
