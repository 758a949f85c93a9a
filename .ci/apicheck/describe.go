package main

import (
	"go/types"
	"regexp"
	"strings"
)

// describe returns what a name is declared as, followed by the earlier forms
// whose callers still compile: a function without its variadic parameter, and a
// value's method as a pointer's. It returns none if the name is not declared.
func describe(packages map[string]*types.Package, name string) []string {
	parts := strings.Split(name, ".")
	pkg := packages[parts[0]]
	if pkg == nil || len(parts) < 2 {
		return nil
	}
	p := printer{pkg}
	object := pkg.Scope().Lookup(parts[1])
	if object != nil && len(parts) > 2 {
		return p.member(object.Type(), parts[2])
	}
	switch object := object.(type) {
	case *types.Const:
		return []string{"const " + p.typ(object.Type())}
	case *types.Var:
		return []string{"var " + p.typ(object.Type())}
	case *types.Func:
		return p.calls("func", object.Signature())
	case *types.TypeName:
		return []string{p.declaration(object.Type())}
	}
	return nil
}

// A printer writes types as code in one package would, less what callers do
// not depend on, such as the names of parameters.
type printer struct{ pkg *types.Package }

func (p printer) member(owner types.Type, name string) []string {
	object, _, _ := types.LookupFieldOrMethod(owner, true, p.pkg, name)
	switch object := object.(type) {
	case *types.Var:
		return []string{"field " + p.typ(object.Type())}
	case *types.Func:
		forms := p.calls("*method", object.Signature())
		if onValue, _, _ := types.LookupFieldOrMethod(owner, false, p.pkg, name); onValue != nil {
			forms = append(p.calls("method", object.Signature()), forms...)
		}
		return forms
	}
	return nil
}

func (p printer) calls(kind string, s *types.Signature) []string {
	kind += p.typeParams(s.TypeParams())
	forms := []string{kind + p.signature(s, s.Params().Len())}
	if s.Variadic() {
		forms = append(forms, kind+p.signature(s, s.Params().Len()-1))
	}
	return forms
}

// declaration leaves out a struct's fields, which are listed one by one. It
// gives all of an interface's methods, since a new one breaks its implementers.
func (p printer) declaration(t types.Type) string {
	head := "type"
	if generic, ok := t.(interface{ TypeParams() *types.TypeParamList }); ok {
		head += p.typeParams(generic.TypeParams())
	}
	switch under := t.Underlying().(type) {
	case *types.Struct:
		return head + " struct"
	case *types.Interface:
		var methods []string
		for m := range under.Methods() {
			if !m.Exported() {
				return head + " interface" // no user can implement it
			}
			methods = append(methods, m.Name()+p.signature(m.Signature(), m.Signature().Params().Len()))
		}
		return head + " interface{" + strings.Join(methods, "; ") + "}"
	default:
		return head + " " + p.typ(under)
	}
}

func (p printer) typeParams(list *types.TypeParamList) string {
	if list.Len() == 0 {
		return ""
	}
	var all []string
	for param := range list.TypeParams() {
		all = append(all, param.Obj().Name()+" "+p.typ(param.Constraint()))
	}
	return "[" + strings.Join(all, ", ") + "]"
}

// signature writes the first n parameters, and the results.
func (p printer) signature(s *types.Signature, n int) string {
	params, results := p.tuple(s.Params()), p.tuple(s.Results())
	if last := len(params) - 1; s.Variadic() {
		params[last] = "..." + strings.TrimPrefix(params[last], "[]")
	}
	text := "(" + strings.Join(params[:n], ", ") + ")"
	switch len(results) {
	case 0:
		return text
	case 1:
		return text + " " + results[0]
	}
	return text + " (" + strings.Join(results, ", ") + ")"
}

func (p printer) tuple(t *types.Tuple) (all []string) {
	for v := range t.Variables() {
		all = append(all, p.typ(v.Type()))
	}
	return all
}

// parameterName matches the name of a parameter of a func type inside another type.
var parameterName = regexp.MustCompile(`(\(|, )\w+ `)

func (p printer) typ(t types.Type) string {
	if s, ok := t.(*types.Signature); ok {
		return "func" + p.signature(s, s.Params().Len())
	}
	return parameterName.ReplaceAllString(types.TypeString(t, func(other *types.Package) string {
		if other == p.pkg {
			return ""
		}
		return other.Name()
	}), "$1")
}
