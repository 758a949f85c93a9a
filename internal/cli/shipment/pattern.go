package shipment

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// A pattern is a line of a .gitignore file, or an entry of facet.ship.
type pattern struct {
	glob                 string
	negated, foldersOnly bool
}

type patterns []pattern

// parsePatterns reads lines as gitignore(5) has them.
func parsePatterns(lines []string) (list patterns) {
	for _, line := range lines {
		line = strings.TrimSuffix(line, "\r")
		glob := strings.TrimRight(line, " ")
		if strings.HasSuffix(glob, `\`) && glob != line {
			glob += " "
		}
		var p pattern
		glob, p.negated = strings.CutPrefix(glob, "!")
		glob, p.foldersOnly = strings.CutSuffix(glob, "/")
		if glob == "" || line[0] == '#' {
			continue
		}
		if !strings.Contains(glob, "/") {
			glob = "**/" + glob
		}
		if strings.HasSuffix(glob, "/**") {
			glob += "/*" // what is in the folder, and not the folder itself
		}
		p.glob = literalBraces.Replace(strings.TrimPrefix(glob, "/"))
		list = append(list, p)
	}
	return list
}

var (
	literalBraces = strings.NewReplacer(`\\`, `\\`, `\{`, `\{`, `\}`, `\}`, "{", `\{`, "}", `\}`)
	literal       = strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`)
)

// patternFor returns the pattern that matches only the given name.
func patternFor(name string) string {
	if !strings.Contains(strings.TrimSuffix(name, "/"), "/") || name[0] == '!' || name[0] == '#' {
		name = "/" + name
	}
	return literal.Replace(name)
}

// decide returns the last pattern that matches the name itself.
func (list patterns) decide(name string, isDir bool) (pattern, bool) {
	for _, p := range slices.Backward(list) {
		if matched, _ := doublestar.Match(p.glob, name); matched && (isDir || !p.foldersOnly) { // a malformed one matches nothing
			return p, true
		}
	}
	return pattern{}, false
}

// cover reports whether the patterns take in a file, or a folder that holds it.
func (list patterns) cover(name string) bool {
	for isDir := false; name != "." && name != "/"; name, isDir = path.Dir(name), true {
		if p, ok := list.decide(name, isDir); ok {
			return !p.negated
		}
	}
	return false
}

// single reports whether a pattern picks the file out by its own name, rather
// than by a wildcard or its folder.
func (list patterns) single(name string) bool {
	p, ok := list.decide(name, false)
	return ok && !p.negated && path.Base(p.glob) == literalBraces.Replace(literal.Replace(path.Base(name)))
}
