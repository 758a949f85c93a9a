package scaffold

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/facet-engine/facet/gem"
	"github.com/facet-engine/facet/internal/cli/build"
	"github.com/facet-engine/facet/project"
)

const levelTestFile = "Levels/levels_test.go"

// A levelTest is the generated test of a project's level, which lists the modules to load.
type levelTest struct {
	goPackage
	goFile
	modules *ast.CompositeLit
}

// readLevelTest returns false for a test that was removed or rewritten, which is left alone.
func (s Scaffolder) readLevelTest() (t levelTest, ok bool) {
	t.positions, t.path = token.NewFileSet(), filepath.Join(s.Project.Dir, levelTestFile)
	t.text, _ = os.ReadFile(t.path) // no file parses as no list
	t.File, _ = parser.ParseFile(t.positions, t.path, t.text, parser.SkipObjectResolution)
	t.modules = t.listOf("gem", "Declaration")
	return t, t.modules != nil
}

func (t *levelTest) save(c *change, splices ...splice) error {
	text, err := t.splice(t.goFile, splices)
	if err != nil {
		return nil // a test that does not parse is the user's to mend
	}
	return c.write(t.path, text)
}

// importOf returns nil if the test does not import the package.
func (t *levelTest) importOf(path string) *ast.ImportSpec {
	if i := slices.IndexFunc(t.Imports, func(spec *ast.ImportSpec) bool { return spec.Path.Value == strconv.Quote(path) }); i >= 0 {
		return t.Imports[i]
	}
	return nil
}

// addToLevelTest has the level's test load the Go module in dir, imported by name,
// so that its components run there.
func (s Scaffolder) addToLevelTest(c *change, dir, name string) error {
	path, err := build.ImportPath(dir)
	if err != nil {
		return err
	}
	return s.listInLevelTest(c, path, name)
}

func (s Scaffolder) listInLevelTest(c *change, path, name string) error {
	t, ok := s.readLevelTest()
	if !ok || t.importOf(path) != nil {
		return nil
	}
	imports := insert(t.Imports[len(t.Imports)-1].End(), fmt.Sprintf("\n%s %q", name, path))
	if !slices.ContainsFunc(t.Decls, func(d ast.Decl) bool { return d.Pos() < imports.from && imports.from < d.End() }) {
		return nil // the imports are no longer a group
	}
	return t.save(c, imports, t.addElement(t.modules, name+".Gem"))
}

// unlistInLevelTest undoes listInLevelTest, unless the test has other uses for the package.
func (s Scaffolder) unlistInLevelTest(c *change, path string) error {
	t, ok := s.readLevelTest()
	spec := t.importOf(path)
	if !ok || spec == nil || spec.Name == nil {
		return nil
	}
	uses := 0
	for n := range ast.Preorder(t.File) {
		if selector, ok := n.(*ast.SelectorExpr); ok && isName(selector.X, spec.Name.Name) {
			uses++
		}
	}
	i := slices.IndexFunc(t.modules.Elts, func(e ast.Expr) bool {
		selector, ok := e.(*ast.SelectorExpr)
		return ok && isName(selector.X, spec.Name.Name)
	})
	if i < 0 || uses > 1 {
		return nil
	}
	next := t.modules.Rbrace
	if i+1 < len(t.modules.Elts) {
		next = t.modules.Elts[i+1].Pos()
	}
	lines := t.positions.File(spec.Pos())
	return t.save(c, splice{from: lines.LineStart(lines.Line(spec.Pos())) - 1, to: spec.End()}, splice{from: t.modules.Elts[i].Pos(), to: next})
}

// updateLevelTest lists the Go modules of the Gems that have become active, and takes
// out those of the Gems that no longer are.
func (s Scaffolder) updateLevelTest(c *change, before []*project.Gem) error {
	after, _ := s.Project.Resolve()
	old, now := s.testedModules(before), s.testedModules(after)
	for _, m := range slices.Concat(old, now) {
		var err error
		if is := func(other build.Module) bool { return other.Package == m.Package }; !slices.ContainsFunc(now, is) {
			err = s.unlistInLevelTest(c, m.Package)
		} else if !slices.ContainsFunc(old, is) {
			name := notInName.ReplaceAllString(strings.ToLower(m.Name), "")
			if !m.Editor {
				name += "gem"
			}
			err = s.listInLevelTest(c, m.Package, name)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

var notInName = regexp.MustCompile(`^[0-9]+|[^a-z0-9]`)

// testedModules returns the runtime and editor modules that the project's Go module is
// sure to reach: its own and the engine's. It leaves out those that use the network, and
// the modules that need one that is left out.
func (s Scaffolder) testedModules(gems []*project.Gem) (tested []build.Module) {
	own, _ := build.ImportPath(s.Project.Dir)     // without a Go module there is no test
	modules, _ := build.Modules(gems, gem.Editor) // the build reports a failure
	out := map[string]bool{"Metrics": true, "Relay": true}
	for _, m := range modules {
		reached := strings.HasPrefix(m.Package, own+"/") || strings.HasPrefix(m.Package, build.EngineModule+"/")
		out[m.Gem] = out[m.Gem] || m.Name == m.Gem && !reached || slices.ContainsFunc(m.Needs, func(name string) bool { return out[name] })
		if reached && !out[m.Gem] && (m.Name == m.Gem || m.Editor) {
			tested = append(tested, m)
		}
	}
	return tested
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
