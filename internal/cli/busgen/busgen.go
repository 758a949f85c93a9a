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
	g := generator{name: cmp.Or(name, "facet"), entity: engine + "/entity", module: moduleOf(dir)}
	if name != "" {
		g.qualifier = name + "."
	}
	var buses []string
	p := g.module.read(dir)
	for _, f := range p.files {
		for spec := range f.specs {
			if v, ok := spec.(*ast.ValueSpec); ok && len(v.Values) == len(v.Names) {
				buses = append(buses, g.buses(v, f)...)
			}
		}
	}
	if buses == nil {
		return Code{}
	}
	code := Code{Package: p.name, Name: name, With: ".WithBuses(\n" + strings.Join(buses, ",\n") + ",\n)", Proxies: g.proxies.String()}
	if code.Proxies != "" {
		code.Imports = fmt.Sprintf("%s %q\n", g.behavior(), engine+"/behavior")
	}
	return code
}

type generator struct {
	name      string
	entity    string // the import path of that package
	qualifier string // of the module's own names
	module    *module
	proxies   strings.Builder
}

// behavior returns the launcher's name for that package.
func (g *generator) behavior() string { return g.name + "behavior" }

// buses returns an expression for each exported bus that a declaration makes.
func (g *generator) buses(v *ast.ValueSpec, f file) (list []string) {
	if declared, args := instantiated(v.Type); v.Type != nil && (args == nil || f.nameIn(g.entity, declared) == "") {
		return nil // the variable may be an interface
	}
	for i, name := range v.Names {
		constructor, handler := g.declaration(v.Values[i], f)
		if handler == nil || !name.IsExported() {
			continue
		}
		bus := g.qualifier + name.Name
		if methods := g.module.methodsOf(handler, f); methods != nil {
			bus = g.withProxy(name.Name, constructor == "NewWorldBus", methods)
		}
		list = append(list, bus)
	}
	return list
}

// declaration takes apart entity.NewBus[H](name).WithOrder(1) and the like.
// For anything else the handler is nil.
func (g *generator) declaration(value ast.Expr, f file) (constructor string, handler ast.Expr) {
	call, ok := ast.Unparen(value).(*ast.CallExpr)
	if !ok {
		return "", nil
	}
	if method, ok := call.Fun.(*ast.SelectorExpr); ok && (method.Sel.Name == "WithOrder" || method.Sel.Name == "WithHooks") {
		return g.declaration(method.X, f)
	}
	function, args := instantiated(call.Fun)
	switch name := f.nameIn(g.entity, function); {
	case len(args) == 1 && (name == "NewBus" || name == "NewWorldBus"), len(args) == 2 && name == "NewKeyedBus":
		return name, args[len(args)-1]
	default:
		return "", nil
	}
}

// instantiated takes the type arguments, if there are any, off a name.
func instantiated(e ast.Expr) (generic ast.Expr, args []ast.Expr) {
	switch e := ast.Unparen(e).(type) {
	case *ast.IndexExpr:
		return e.X, []ast.Expr{e.Index}
	case *ast.IndexListExpr:
		return e.X, e.Indices
	default:
		return e, nil
	}
}
