package project

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/facet-engine/facet/problem"
)

const cmakeFile = "CMakeLists.txt"

func holdsCMake(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, cmakeFile))
	return err == nil
}

// SharedWithO3DE reports whether O3DE may build the project too, as it names an
// engine or has a CMakeLists.txt. Edits then write only what O3DE's CMake accepts.
func (m *Manifest) SharedWithO3DE() bool { return m.engine.Name != "" || m.cmake }

// forCMake returns entries that O3DE's CMake can read, and that together say what
// r does. CMake takes all before the last operator for the name, so each entry has
// one clause, and "===", which ends in another operator, becomes "==".
func (r Requirement) forCMake() (entries []string) {
	for clause := range strings.SplitSeq(r.Versions, ",") {
		if clause = strings.TrimSpace(clause); clause != "" || r.Versions == "" {
			entries = append(entries, r.Name+strings.Replace(clause, "===", "==", 1))
		}
	}
	return entries
}

// listedFolders returns dirs with the folders that their Gems list, to any depth,
// and the Gems among them.
func (p *Project) listedFolders(dirs []string) (folders []string, gems []*Gem) {
	seen := map[string]bool{}
	for dirs = slices.Clone(dirs); len(dirs) > 0; dirs = dirs[1:] {
		dir := identity(dirs[0])
		if seen[dir] {
			continue
		}
		seen[dir], folders = true, append(folders, dirs[0])
		if g := p.visited[dir]; g != nil {
			gems, dirs = append(gems, g), append(dirs, g.gemDirs...)
		}
	}
	return folders, gems
}

// usableByO3DE returns the names of the Gems that O3DE would find and could enter.
// It enters those that the project or the engine lists whether or not they are active.
func (p *Project) usableByO3DE() map[string]bool {
	_, gems := p.listedFolders(p.GemDirs)
	if p.Engine != nil {
		_, shipped := p.listedFolders(p.Engine.gemDirs)
		gems = append(gems, shipped...)
	}
	_, registered := p.listedFolders(p.registered)
	names := map[string]bool{}
	for _, g := range append(gems, slices.DeleteFunc(registered, func(g *Gem) bool { return !holdsCMake(g.Dir) })...) {
		names[g.Name] = true
	}
	return names
}

// CheckO3DE returns what O3DE's CMake would stop at and [Project.Resolve] accepts.
// That is nothing unless the project has an engine and a CMakeLists.txt.
func (p *Project) CheckO3DE() problem.List {
	if !p.cmake || p.engine.Name == "" && p.Engine == nil {
		return nil
	}
	active, _ := p.Resolve()
	c := cmakeCheck{Project: p, usable: p.usableByO3DE()}
	folders, entered := p.listedFolders(p.GemDirs)
	for _, dir := range folders {
		c.folder(dir)
	}
	for _, r := range p.forO3DE {
		c.entry(r, "facet.gem_names")
	}
	_, registered := p.listedFolders(p.registered)
	for _, g := range registered {
		if isActive(g, active) && holdsCMake(g.Dir) && !slices.Contains(entered, g) {
			entered = append(entered, g)
		}
	}
	for _, g := range entered {
		for _, r := range g.forO3DE {
			c.dependency(r, isActive(g, active))
		}
	}
	return c.problems
}

func isActive(g *Gem, active []*Gem) bool {
	return slices.ContainsFunc(active, func(a *Gem) bool { return a.Dir == g.Dir })
}

// A cmakeCheck follows cmake/Subdirectories.cmake and cmake/Gems.cmake of O3DE.
type cmakeCheck struct {
	*Project
	usable   map[string]bool
	problems problem.List
}

func (c *cmakeCheck) stop(at problem.Position, what, cure string) {
	c.problems = append(c.problems, &problem.Problem{Position: at, Code: O3DEBuild, Message: "O3DE's CMake stops at " + what, Cure: cure})
}

func (c *cmakeCheck) folder(dir string) {
	at, shown := problem.Position{File: projectFile}, c.ShortPath(dir)
	switch _, err := os.Stat(dir); {
	case err != nil:
		c.stop(at, shown+", which is listed in external_subdirectories and does not exist", "take it off the list")
	case !holdsCMake(dir):
		c.stop(at, shown+", which is listed in external_subdirectories and has no "+cmakeFile, "add one, which may be empty")
	}
}

// entry checks one requirement. Own is the list beside it that only Facet reads.
func (c *cmakeCheck) entry(r Requirement, own string) {
	switch {
	case strings.Contains(r.Versions, ",") || strings.Contains(r.Versions, "==="):
		c.stop(r.Position, fmt.Sprintf("%q, as it takes all before the last operator for the name", r),
			fmt.Sprintf(`write "%s"`, strings.Join(r.forCMake(), `", "`)))
	case r.form == objectWithoutOptional:
		c.stop(r.Position, fmt.Sprintf(`the entry for %s, an object with no "optional"`, r.Name), fmt.Sprintf("write %q", r))
	case !r.Optional && !c.usable[r.Name] && c.isFacetOnly(r.Name):
		c.stop(r.Position, r.Name+", a Gem that only Facet can find or build", "move the entry to "+own)
	}
}

func (c *cmakeCheck) dependency(r Requirement, active bool) {
	const own = "facet.dependencies"
	switch {
	case r.form != plainText:
		c.stop(r.Position, fmt.Sprintf("the dependency on %s, as it reads only strings there", r.Name), "move the entry to "+own)
	case !active && c.Engine != nil && len(c.unreadable) == 0 && !c.knows(r.Name):
		c.stop(r.Position, fmt.Sprintf("the dependency on %s, which is not found, though this Gem is not active", r.Name),
			"add that Gem, or take this one out of external_subdirectories")
	default:
		c.entry(r, own)
	}
}

// isFacetOnly tells a Gem that is not O3DE's from one of O3DE's that was named
// with --gems, and that the machine which builds the project may have registered.
func (c *cmakeCheck) isFacetOnly(name string) bool {
	return c.knows(name) && !slices.ContainsFunc(c.Known, func(g *Gem) bool {
		return g.Name == name && !g.BuiltIn && g.Modules == Modules{} && holdsCMake(g.Dir)
	})
}

func (p *Project) knows(name string) bool {
	return slices.ContainsFunc(p.Known, func(g *Gem) bool { return g.Name == name })
}
