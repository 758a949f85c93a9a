// Package busgen writes the part of a launcher that offers a Gem's exported buses to
// other languages, so that the Gem need not list them or write their proxies.
//
// It reads syntax alone, which takes milliseconds where type checking would slow every
// reload. Whatever it cannot be sure of it leaves out, so its code always compiles.
package busgen

import (
	"cmp"
	"fmt"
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
)

// Code is Go source for one module. It is empty if the module's package has no buses.
type Code struct {
	Package string // the name of the module's package
	Name    string // as given to Generate
	Imports string // lines for an import block
	With    string // to follow the module's gem.Declaration
	Proxies string // declarations
}

// Generate reads the package in dir, which the launcher imports under the given name.
// With none, the code is for a file of the package itself. Each name that the code
// declares begins with the given one, or else with "facet". Engine is the path of Facet's module.
func Generate(dir, name, engine string) Code {
	g := generator{name: cmp.Or(name, "facet"), engine: engine, types: map[string]declared{}}
	if name != "" {
		g.qualifier = name + "."
	}
	files := parse(dir)
	for _, f := range files {
		for spec := range f.specs {
			if t, ok := spec.(*ast.TypeSpec); ok {
				g.types[t.Name.Name] = declared{t, f}
			}
		}
	}
	var buses []string
	for _, f := range files {
		for spec := range f.specs {
			if v, ok := spec.(*ast.ValueSpec); ok && len(v.Values) == len(v.Names) {
				buses = append(buses, g.buses(v, f)...)
			}
		}
	}
	if buses == nil {
		return Code{}
	}
	code := Code{Package: files[0].Name.Name, Name: name, With: ".WithBuses(\n" + strings.Join(buses, ",\n") + ",\n)", Proxies: g.proxies.String()}
	for i, imported := range g.imports {
		code.Imports += fmt.Sprintf("%s %q\n", g.importName(i), imported)
	}
	return code
}

// A file is one that every build of its package has.
type file struct{ *ast.File }

var constrained = regexp.MustCompile(`(?m)^//go:build `)

// parse passes over what it cannot read, which the compiler will report.
func parse(dir string) (files []file) {
	entries, _ := os.ReadDir(dir)
	anywhere := build.Context{GOOS: "any", GOARCH: "any"}
	for _, entry := range entries {
		name := entry.Name()
		if !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") {
			continue
		}
		text, err := os.ReadFile(filepath.Join(dir, name))
		if matches, _ := anywhere.MatchFile(dir, name); err != nil || !matches || constrained.Match(text) {
			continue
		}
		f, err := parser.ParseFile(token.NewFileSet(), name, text, parser.SkipObjectResolution)
		if err == nil && (file{f}).pathOf("C") == "" { // a build without cgo leaves that file out
			files = append(files, file{f})
		}
	}
	return files
}

func (f file) specs(yield func(ast.Spec) bool) {
	for _, d := range f.Decls {
		if group, ok := d.(*ast.GenDecl); ok && slices.ContainsFunc(group.Specs, func(s ast.Spec) bool { return !yield(s) }) {
			return
		}
	}
}

var majorVersion = regexp.MustCompile(`/v\d+$`)

// pathOf returns the import that has a name in the file, or "".
func (f file) pathOf(name string) string {
	for _, spec := range f.Imports {
		imported, _ := strconv.Unquote(spec.Path.Value) // the parser has checked it
		if spec.Name != nil && spec.Name.Name == name || spec.Name == nil && path.Base(majorVersion.ReplaceAllString(imported, "")) == name {
			return imported
		}
	}
	return ""
}

type declared struct {
	*ast.TypeSpec
	in file
}

type generator struct {
	name, engine string
	qualifier    string // of the package's own names
	types        map[string]declared
	imports      []string
	proxies      strings.Builder
}

func (g *generator) importName(i int) string { return g.name + "import" + strconv.Itoa(i) }

// use returns the launcher's name for an import.
func (g *generator) use(imported string) string {
	if !slices.Contains(g.imports, imported) {
		g.imports = append(g.imports, imported)
	}
	return g.importName(slices.Index(g.imports, imported))
}

// buses returns an expression for each exported bus that a declaration makes.
func (g *generator) buses(v *ast.ValueSpec, f file) (list []string) {
	for i, name := range v.Names {
		handler := g.handlerOf(v.Values[i], f)
		if handler == nil || !name.IsExported() {
			continue
		}
		bus := g.qualifier + name.Name
		if proxy := g.name + "proxy" + name.Name; g.writeProxy(proxy, handler, f) {
			bus = fmt.Sprintf("%s.WithProxy(%s, func(f %[1]s.Forward) any { return &%[3]s{f} })", g.use(g.engine+"/behavior"), bus, proxy)
		}
		list = append(list, bus)
	}
	return list
}

// handlerOf returns the H of entity.NewBus[H](name).WithOrder(1) and the like, or nil.
func (g *generator) handlerOf(value ast.Expr, f file) ast.Expr {
	call, ok := value.(*ast.CallExpr)
	if !ok {
		return nil
	}
	var function, handler ast.Expr
	switch callee := call.Fun.(type) {
	case *ast.SelectorExpr:
		if callee.Sel.Name == "WithOrder" || callee.Sel.Name == "WithHooks" {
			return g.handlerOf(callee.X, f)
		}
	case *ast.IndexExpr:
		function, handler = callee.X, callee.Index
	case *ast.IndexListExpr:
		function, handler = callee.X, callee.Indices[len(callee.Indices)-1]
	}
	if imported, name := f.qualified(function); imported == g.engine+"/entity" && slices.Contains([]string{"NewBus", "NewWorldBus", "NewKeyedBus"}, name) {
		return handler
	}
	return nil
}

// qualified takes apart a name from another package.
func (f file) qualified(e ast.Expr) (imported, name string) {
	if selector, ok := e.(*ast.SelectorExpr); ok {
		if qualifier, ok := selector.X.(*ast.Ident); ok {
			return f.pathOf(qualifier.Name), selector.Sel.Name
		}
	}
	return "", ""
}
