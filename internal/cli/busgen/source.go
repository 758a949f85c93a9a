package busgen

import (
	"go/ast"
	"go/build"
	"go/parser"
	"go/token"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/mod/modfile"
)

// A module is the Go module of a Gem. Its packages are the only ones whose source is
// sure to be found without asking the go command.
type module struct {
	dir, path string
	packages  map[string]*pkg // by folder
}

// A pkg holds the files that every build of a package has.
type pkg struct {
	name  string
	files []file
	types map[string]declared
}

type file struct {
	*ast.File
	pkg *pkg
}

type declared struct {
	*ast.TypeSpec
	in file
}

// moduleOf returns one with no path if dir is in none.
func moduleOf(dir string) *module {
	for {
		text, err := os.ReadFile(filepath.Join(dir, "go.mod"))
		if err == nil || dir == filepath.Dir(dir) {
			return &module{dir, modfile.ModulePath(text), map[string]*pkg{}}
		}
		dir = filepath.Dir(dir)
	}
}

// imported returns the package of the module's own that has a name in f, or nil.
func (m *module) imported(f file, name string) *pkg {
	for _, spec := range f.Imports {
		inside, ok := strings.CutPrefix(pathOf(spec)+"/", m.path+"/")
		if !ok || spec.Name != nil && spec.Name.Name != name {
			continue
		}
		if dir := filepath.Join(m.dir, inside); moduleOf(dir).dir == m.dir {
			if p := m.read(dir); spec.Name != nil || p.name == name {
				return p
			}
		}
	}
	return nil
}

// read passes over what it cannot read, which the compiler will report.
func (m *module) read(dir string) *pkg {
	if p := m.packages[dir]; p != nil {
		return p
	}
	p := &pkg{types: map[string]declared{}}
	m.packages[dir] = p
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		f := file{parse(dir, entry.Name()), p}
		if f.File == nil {
			continue
		}
		p.name, p.files = f.Name.Name, append(p.files, f)
		for spec := range f.specs {
			if t, ok := spec.(*ast.TypeSpec); ok {
				p.types[t.Name.Name] = declared{t, f}
			}
		}
	}
	return p
}

var constraint = regexp.MustCompile(`//(go:|\s*\+)build\s`)

// parse returns nil for a file that some build leaves out.
func parse(dir, name string) *ast.File {
	if !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") {
		return nil
	}
	anywhere := build.Context{GOOS: "any", GOARCH: "any"}
	text, err := os.ReadFile(filepath.Join(dir, name))
	if matches, _ := anywhere.MatchFile(dir, name); err != nil || !matches {
		return nil
	}
	f, err := parser.ParseFile(token.NewFileSet(), name, text, parser.SkipObjectResolution)
	if err != nil || constraint.Match(text[:f.Package-f.FileStart]) || f.Name.Name == "documentation" || // which the go command ignores
		slices.ContainsFunc(f.Imports, func(spec *ast.ImportSpec) bool { return pathOf(spec) == "C" }) {
		return nil
	}
	return f
}

func pathOf(spec *ast.ImportSpec) string {
	imported, _ := strconv.Unquote(spec.Path.Value) // the parser has checked it
	return imported
}

func (f file) specs(yield func(ast.Spec) bool) {
	for _, d := range f.Decls {
		if group, ok := d.(*ast.GenDecl); ok && slices.ContainsFunc(group.Specs, func(s ast.Spec) bool { return !yield(s) }) {
			return
		}
	}
}

// nameIn returns the name that e would have in a package that is named after its
// folder, or "" if e cannot be from there.
func (f file) nameIn(imported string, e ast.Expr) string {
	qualifier, name := split(e)
	for _, spec := range f.Imports {
		if pathOf(spec) == imported && (spec.Name != nil && spec.Name.Name == qualifier || spec.Name == nil && path.Base(imported) == qualifier) {
			return name
		}
	}
	return ""
}

// split takes apart a name. With no qualifier it has ".", as an import that allows that does.
func split(e ast.Expr) (qualifier, name string) {
	switch e := e.(type) {
	case *ast.Ident:
		return ".", e.Name
	case *ast.SelectorExpr:
		if x, ok := e.X.(*ast.Ident); ok {
			return x.Name, e.Sel.Name
		}
	}
	return "", ""
}
