package goplugin

import (
	"debug/buildinfo"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"unicode"

	"github.com/facet-engine/facet/gem/internal/libfile"
)

// requireCommands returns those that take a go.mod from one version of a module to another.
func requireCommands(to, from *debug.Module) (commands []string) {
	switch r := to.Replace; {
	case !strings.HasPrefix(to.Version, "v"): // the host's own module
		return []string{"go mod edit -replace " + to.Path + "=THE_PROGRAMS_FOLDER"}
	case r != nil && strings.HasPrefix(r.Version, "v"):
		commands = append(commands, "go mod edit -replace "+quote(to.Path+"="+r.Path+"@"+r.Version))
	case r != nil && filepath.IsAbs(r.Path):
		commands = append(commands, "go mod edit -replace "+quote(to.Path+"="+r.Path))
	case r != nil:
		commands = append(commands, "go mod edit -replace "+quote(to.Path+"="+filepath.Join("THE_PROGRAMS_FOLDER", r.Path)))
	case from.Replace != nil:
		commands = append(commands, "go mod edit -dropreplace "+quote(to.Path))
	}
	return append(commands, "go get "+quote(to.Path+"@"+to.Version))
}

// buildCommand returns the command that builds a plugin as its host was built.
func buildCommand(host, plugin *buildinfo.BuildInfo, path string) string {
	words := []string{"go", "build", "-buildmode=plugin"}
	if host.GoVersion != plugin.GoVersion {
		words = slices.Insert(words, 0, "GOTOOLCHAIN="+quote(strings.Fields(host.GoVersion)[0]))
	}
	for _, flag := range []string{"-trimpath", "-race", "-tags", "-gcflags"} {
		if value := libfile.Setting(host, flag); value == "true" {
			words = append(words, flag)
		} else if value != "" {
			words = append(words, quote(flag+"="+value))
		}
	}
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	main := plugin.Path
	if main == "command-line-arguments" { // it was built from a list of files
		main = "."
	}
	return strings.Join(append(words, "-o", quote(path), quote(main)), " ")
}

// quote makes text one word for a shell.
func quote(text string) string {
	plain := func(r rune) bool {
		return unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("-_./=@,+", r)
	}
	if strings.TrimFunc(text, plain) == "" {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
