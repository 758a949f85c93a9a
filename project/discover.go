package project

import (
	"cmp"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"github.com/facet-engine/facet/problem"
)

// discover fills p.Known from the folders that are listed. It walks none.
func (p *Project) discover(options Options) error {
	p.visited = map[string]*Gem{}
	for _, given := range options.GemDirs {
		dir, err := filepath.Abs(given)
		if err != nil {
			return err
		}
		dirs := gemsAt(dir)
		if len(dirs) == 0 {
			p.warn(&problem.Problem{
				Position: problem.Position{File: given}, Code: NotAGem,
				Message: "there is no gem.json here or in a folder just inside", Cure: "name a Gem's folder, or a folder of Gems",
			})
		}
		p.visit(dirs)
	}
	p.visit(p.registered)
	p.visit(p.GemDirs)
	if p.Engine != nil {
		p.visit(p.Engine.gemDirs)
	}
	if options.BuiltIn == nil {
		return nil
	}
	manifests, err := fs.Glob(options.BuiltIn, "*/"+gemFile)
	if err != nil {
		return err
	}
	for _, manifest := range manifests {
		dir := path.Dir(manifest)
		files, err := fs.Sub(options.BuiltIn, dir)
		if err != nil {
			return err
		}
		p.add(&Gem{Dir: dir, Files: files, BuiltIn: true, shownDir: "(built in)/" + dir})
	}
	return nil
}

// gemsAt returns dir if it is a Gem, and otherwise the Gems directly inside it.
func gemsAt(dir string) (dirs []string) {
	if holdsGem(dir) {
		return []string{dir}
	}
	entries, _ := os.ReadDir(dir) // what cannot be listed holds none
	for _, entry := range entries {
		if inside := filepath.Join(dir, entry.Name()); holdsGem(inside) {
			dirs = append(dirs, inside)
		}
	}
	return dirs
}

func holdsGem(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, gemFile))
	return err == nil
}

// identity returns the one name of a folder that links may give several.
func identity(dir string) string {
	resolved, _ := filepath.EvalSymlinks(dir) // a folder that is absent has only the name given
	return cmp.Or(resolved, dir)
}

func (p *Project) visit(dirs []string) {
	for _, dir := range dirs {
		id := identity(dir)
		if p.visited[id] != nil || !holdsGem(dir) {
			continue
		}
		g := &Gem{Dir: dir, Files: os.DirFS(dir), shownDir: p.ShortPath(dir)}
		p.visited[id] = g
		p.add(g)
		p.visit(g.gemDirs)
	}
}

func (p *Project) add(g *Gem) {
	if err := g.read(); err != nil {
		p.unreadable = append(p.unreadable, readPartly(g.Files, g.Dir, err))
		return
	}
	p.Known = append(p.Known, g)
}
