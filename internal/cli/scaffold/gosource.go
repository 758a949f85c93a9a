package scaffold

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/facet-engine/facet/internal/cli/build"
	"github.com/facet-engine/facet/project"
)

// A goPackage is the source of one module.
type goPackage struct {
	dir, name string
	positions *token.FileSet
	files     []goFile          // without the tests
	declared  map[string]string // the file of each top-level name, tests included
	// components holds the names of the types that it defines, and whether each is standard.
	components map[string]bool
}

type goFile struct {
	*ast.File
	path string
	text []byte
}

// readPackage parses the package in a folder of a Gem.
func readPackage(gem fs.FS, gemDir, folder string) (*goPackage, error) {
	p := &goPackage{
		dir: filepath.Join(gemDir, folder), positions: token.NewFileSet(),
		declared: map[string]string{}, components: map[string]bool{},
	}
	entries, err := fs.ReadDir(gem, path.Clean(folder))
	if err != nil {
		return nil, fmt.Errorf("%s: %w; correct the module's folder in gem.json", gemDir, err)
	}
	for _, entry := range entries {
		name := entry.Name()
		if entry.IsDir() || path.Ext(name) != ".go" || name[0] == '.' || name[0] == '_' {
			continue
		}
		f := goFile{path: filepath.Join(p.dir, name)}
		if f.text, err = fs.ReadFile(gem, path.Join(folder, name)); err != nil {
			return nil, err
		}
		if f.File, err = parser.ParseFile(p.positions, f.path, f.text, parser.ParseComments|parser.SkipObjectResolution); err != nil {
			return nil, fmt.Errorf("%w; correct that first", err)
		}
		p.add(f)
	}
	if p.name == "" {
		return nil, fmt.Errorf("%s has no Go package; correct the module's folder in gem.json", p.dir)
	}
	return p, nil
}

func (p *goPackage) add(f goFile) {
	if f.Name.Name == "main" { // a generator that is kept out of the build
		return
	}
	for _, name := range topLevelNames(f.File) {
		p.declared[name] = f.path
	}
	if strings.HasSuffix(f.path, "_test.go") {
		return
	}
	p.name, p.files = f.Name.Name, append(p.files, f)
	ast.Inspect(f.File, func(n ast.Node) bool {
		call, ok := n.(*ast.CallExpr)
		if ok && len(call.Args) == 2 && (f.refersTo(call.Fun, "entity", "Define") || f.refersTo(call.Fun, "entity", "DefineData")) {
			p.addDefinition(f, call.Args[0], call.Args[1])
		}
		return true
	})
}

func (p *goPackage) addDefinition(f goFile, defaults, descriptor ast.Expr) {
	kind := field(descriptor, "Kind")
	standard := kind == nil || f.refersTo(kind, "entity", "Standard")
	if given, ok := field(descriptor, "Name").(*ast.BasicLit); ok {
		name, _ := strconv.Unquote(given.Value) // the parser has checked it
		p.components[name] = standard
	} else if literal, ok := defaults.(*ast.CompositeLit); ok {
		if name, ok := literal.Type.(*ast.Ident); ok {
			p.components[name.Name] = standard
		}
	}
}

func topLevelNames(f *ast.File) (names []string) {
	for _, declaration := range f.Decls {
		if fn, ok := declaration.(*ast.FuncDecl); ok && fn.Recv == nil {
			names = append(names, fn.Name.Name)
		}
		group, ok := declaration.(*ast.GenDecl)
		if !ok {
			continue
		}
		for _, spec := range group.Specs {
			switch spec := spec.(type) {
			case *ast.TypeSpec:
				names = append(names, spec.Name.Name)
			case *ast.ValueSpec:
				for _, name := range spec.Names {
					names = append(names, name.Name)
				}
			}
		}
	}
	return names
}

// field returns the value that a composite literal gives to a field, or nil.
func field(literal ast.Expr, name string) ast.Expr {
	if literal, ok := literal.(*ast.CompositeLit); ok {
		for _, element := range literal.Elts {
			if pair, ok := element.(*ast.KeyValueExpr); ok && isName(pair.Key, name) {
				return pair.Value
			}
		}
	}
	return nil
}

func isName(e ast.Expr, name string) bool {
	ident, ok := e.(*ast.Ident)
	return ok && ident.Name == name
}

// qualifier returns what the file calls one of the engine's packages: "." for a
// dot import, and "" if it does not import it.
func (f goFile) qualifier(pkg string) string {
	for _, spec := range f.Imports {
		switch imported, _ := strconv.Unquote(spec.Path.Value); {
		case imported != build.EngineModule+"/"+pkg:
		case spec.Name == nil:
			return pkg
		case spec.Name.Name != "_":
			return spec.Name.Name
		}
	}
	return ""
}

// refersTo reports whether e is a name in one of the engine's packages.
func (f goFile) refersTo(e ast.Expr, pkg, name string) bool {
	if selector, ok := e.(*ast.SelectorExpr); ok {
		return isName(selector.X, f.qualifier(pkg)) && selector.Sel.Name == name
	}
	return f.qualifier(pkg) == "." && isName(e, name)
}

var cComponentName = regexp.MustCompile(`FacetComponent\s+\w+\s*=\s*\{\s*\.name\s*=\s*"(\w+)"`)

// componentsOf returns the names of the components that a Gem's source shows.
// It passes over what it cannot read, which the next build reports.
func componentsOf(g *project.Gem) (names []string) {
	for _, m := range g.Modules.All() {
		for _, source := range m.C {
			text, _ := fs.ReadFile(g.Files, path.Clean(source))
			for _, match := range cComponentName.FindAllSubmatch(text, -1) {
				names = append(names, string(match[1]))
			}
		}
		if p, err := readPackage(g.Files, g.Dir, m.Go); err == nil {
			names = append(names, slices.Sorted(maps.Keys(p.components))...)
		}
	}
	return names
}
