package busgen

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strings"
)

// A proxy is a type that is being written.
type proxy struct {
	*generator
	typeName string
	text     strings.Builder
	written  []string // methods
	visited  []string // types
	failed   bool
}

// writeProxy reports whether the handler is an interface of the package's own, for
// which the launcher can declare methods. If not, it changes nothing.
func (g *generator) writeProxy(name string, handler ast.Expr, f file) bool {
	p, imports := proxy{generator: g, typeName: name}, len(g.imports)
	if p.methodsOf(handler, f); p.failed || p.written == nil {
		g.imports = g.imports[:imports]
		return false
	}
	fmt.Fprintf(&g.proxies, "\ntype %s struct{ forward %s.Forward }\n%s", name, g.use(g.engine+"/behavior"), &p.text)
	return true
}

func (p *proxy) methodsOf(e ast.Expr, f file) {
	switch e := e.(type) {
	case *ast.Ident:
		if t, ok := p.types[e.Name]; !ok || t.TypeParams != nil {
			p.failed = true
		} else if !slices.Contains(p.visited, e.Name) {
			p.visited = append(p.visited, e.Name)
			p.methodsOf(t.Type, t.in)
		}
	case *ast.InterfaceType:
		for _, member := range e.Methods.List {
			if signature, ok := member.Type.(*ast.FuncType); ok && member.Names != nil {
				p.method(member.Names[0], signature, f)
			} else {
				p.methodsOf(member.Type, f)
			}
		}
	default:
		p.failed = true
	}
}

func (p *proxy) method(name *ast.Ident, signature *ast.FuncType, f file) {
	if p.failed = p.failed || !name.IsExported(); slices.Contains(p.written, name.Name) {
		return
	}
	p.written = append(p.written, name.Name)
	var params, args, results, pointers string
	for i, t := range p.list(signature.Params, f) {
		params, args = params+fmt.Sprintf("a%d %s, ", i, t), args+fmt.Sprintf("a%d, ", i)
	}
	for i, t := range p.list(signature.Results, f) {
		results, pointers = results+fmt.Sprintf("r%d %s, ", i, t), pointers+fmt.Sprintf(", &r%d", i)
	}
	fmt.Fprintf(&p.text, "\nfunc (p *%s) %s(%s) (%s) {\np.forward(%[2]q, []any{%[5]s}%s)\nreturn\n}\n", p.typeName, name.Name, params, results, args, pointers)
}

// list spells the type of each parameter or result.
func (p *proxy) list(fields *ast.FieldList, f file) (spelt []string) {
	if fields == nil {
		return nil
	}
	for _, field := range fields.List {
		spelt = append(spelt, slices.Repeat([]string{p.spell(field.Type, f)}, max(1, len(field.Names)))...)
	}
	return spelt
}

// spell returns a type as the launcher must write it.
func (p *proxy) spell(e ast.Expr, f file) string {
	switch e := e.(type) {
	case *ast.Ident:
		if _, own := p.types[e.Name]; own && e.IsExported() {
			return p.qualifier + e.Name
		} else if !own && types.Universe.Lookup(e.Name) != nil {
			return e.Name
		}
	case *ast.SelectorExpr:
		if imported, name := f.qualified(e); imported != "" && !slices.Contains(strings.Split(imported, "/"), "internal") {
			return p.use(imported) + "." + name
		}
	case *ast.StarExpr:
		return "*" + p.spell(e.X, f)
	case *ast.Ellipsis:
		return "..." + p.spell(e.Elt, f)
	case *ast.MapType:
		return "map[" + p.spell(e.Key, f) + "]" + p.spell(e.Value, f)
	case *ast.ArrayType:
		if e.Len == nil {
			return "[]" + p.spell(e.Elt, f)
		} else if length, ok := e.Len.(*ast.BasicLit); ok {
			return "[" + length.Value + "]" + p.spell(e.Elt, f)
		}
	case *ast.InterfaceType:
		if len(e.Methods.List) == 0 {
			return "any"
		}
	}
	p.failed = true
	return ""
}
