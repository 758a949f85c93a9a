package busgen

import (
	"go/ast"
	"slices"
)

// A method is as much of one as a proxy must know. The compiler infers its types.
type method struct {
	name            string
	params, results int
	variadic        bool
}

// A methodSet is an interface that is being read.
type methodSet struct {
	*module
	methods []method
	visited []*ast.TypeSpec
}

// methodsOf returns nil unless a type is an interface whose methods are all known,
// and can be declared in another package.
func (m *module) methodsOf(e ast.Expr, f file) []method {
	s := methodSet{module: m}
	if !s.addType(e, f) {
		return nil
	}
	return s.methods
}

func (s *methodSet) addType(e ast.Expr, f file) bool {
	e, _ = instantiated(e)
	if literal, ok := e.(*ast.InterfaceType); ok {
		return !slices.ContainsFunc(literal.Methods.List, func(member *ast.Field) bool { return !s.addMember(member, f) })
	}
	qualifier, name := split(e)
	p := f.pkg
	if qualifier != "." {
		p = s.imported(f, qualifier)
	}
	switch {
	case p != nil && p.types[name].TypeSpec != nil:
		t := p.types[name]
		if slices.Contains(s.visited, t.TypeSpec) {
			return true
		}
		s.visited = append(s.visited, t.TypeSpec)
		return s.addType(t.Type, t.in)
	case name == "error":
		return s.add(method{name: "Error", results: 1})
	case f.nameIn("fmt", e) == "Stringer" && qualifier != ".":
		return s.add(method{name: "String", results: 1})
	case f.nameIn("io", e) == "Closer" && qualifier != ".":
		return s.add(method{name: "Close", results: 1})
	default:
		return name == "any"
	}
}

func (s *methodSet) addMember(member *ast.Field, f file) bool {
	signature, ok := member.Type.(*ast.FuncType)
	if !ok || member.Names == nil {
		return s.addType(member.Type, f)
	}
	m := method{name: member.Names[0].Name, params: signature.Params.NumFields(), results: signature.Results.NumFields()}
	if params := signature.Params.List; len(params) > 0 {
		_, m.variadic = params[len(params)-1].Type.(*ast.Ellipsis)
	}
	return s.add(m)
}

func (s *methodSet) add(m method) bool {
	if !slices.Contains(s.methods, m) {
		s.methods = append(s.methods, m)
	}
	return ast.IsExported(m.name)
}
