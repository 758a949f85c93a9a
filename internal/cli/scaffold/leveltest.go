package scaffold

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"slices"

	"github.com/facet-engine/facet/internal/cli/build"
)

const levelTestFile = "Levels/levels_test.go"

// addToLevelTest has the level's test load the Go module in dir, imported by name,
// so that its components run there. A test that was removed or rewritten is left alone.
func (s Scaffolder) addToLevelTest(c *change, dir, name string) error {
	p := goPackage{positions: token.NewFileSet()}
	f := goFile{path: filepath.Join(s.Project.Dir, levelTestFile)}
	f.text, _ = os.ReadFile(f.path) // no file parses as no list
	f.File, _ = parser.ParseFile(p.positions, f.path, f.text, parser.SkipObjectResolution)
	list := f.listOf("gem", "Declaration")
	if list == nil {
		return nil
	}
	path, err := build.ImportPath(dir)
	if err != nil {
		return err
	}
	imports := insert(f.Imports[len(f.Imports)-1].End(), fmt.Sprintf("\n%s %q", name, path))
	if !slices.ContainsFunc(f.Decls, func(d ast.Decl) bool { return d.Pos() < imports.from && imports.from < d.End() }) {
		return nil // the imports are no longer a group
	}
	text, err := p.splice(f, []splice{imports, p.addElement(list, name+".Gem")})
	if err != nil {
		return nil // a test that does not parse is the user's to mend
	}
	return c.write(f.path, text)
}

// listOf returns the file's first literal of a slice of one of the engine's types, or nil.
func (f goFile) listOf(pkg, name string) *ast.CompositeLit {
	for n := range ast.Preorder(f.File) {
		if literal, ok := n.(*ast.CompositeLit); ok {
			if slice, ok := literal.Type.(*ast.ArrayType); ok && f.refersTo(slice.Elt, pkg, name) {
				return literal
			}
		}
	}
	return nil
}
