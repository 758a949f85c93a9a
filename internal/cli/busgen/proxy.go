package busgen

import (
	"fmt"
	"strings"
)

// withProxy declares a proxy for the bus in a variable, and returns an expression for the
// two together.
//
// The proxy has a type parameter for each parameter and result, which the compiler infers
// from the handler that the bus's method for connecting takes. So the code names no type,
// and serves those that it could not: unexported, internal or generic. It spells out
// interface{} because a package can declare an any of its own.
func (g *generator) withProxy(variable string, world bool, methods []method) string {
	types := []string{"Failure"} // so that the list is never empty
	fresh := func() string {
		types = append(types, fmt.Sprint("T", len(types)))
		return types[len(types)-1]
	}
	signatures, bodies := make([]string, len(methods)), make([]string, len(methods))
	for i, m := range methods {
		signatures[i], bodies[i] = m.spell(fresh)
	}
	name, list := g.name+"proxy"+variable, strings.Join(types, ", ")
	fmt.Fprintf(&g.proxies, "\ntype %s[%s interface{}] struct{ forward %s.Forward }\n", name, list, g.behavior())
	for i := range methods {
		fmt.Fprintf(&g.proxies, "\nfunc (p *%s[%s]) %s {\n%s\nreturn\n}\n", name, list, signatures[i], bodies[i])
	}

	connect, before := "ConnectTo", "Context, Address"
	if world {
		connect, before = "Connect", "Context"
	}
	maker, bus := g.name+"new"+variable, g.qualifier+variable
	fmt.Fprintf(&g.proxies, "\nfunc %s[%s interface{}, H interface{\n%s\n}](func(%s, H) Failure) func(%s.Forward) interface{} {\n",
		maker, before+", "+list, strings.Join(signatures, "\n"), before, g.behavior())
	fmt.Fprintf(&g.proxies, "return func(f %s.Forward) interface{} { return &%s[%s]{f} }\n}\n", g.behavior(), name, list)
	return fmt.Sprintf("%s.WithProxy(%s, %s(%[2]s.%[4]s))", g.behavior(), bus, maker, connect)
}

// spell returns the method's name and signature, and the statement that forwards a call of it.
func (m method) spell(newType func() string) (signature, body string) {
	var params, args, results, pointers string
	for i := range m.params {
		t := newType()
		if m.variadic && i == m.params-1 {
			t = "..." + t
		}
		params, args = params+fmt.Sprintf("a%d %s, ", i, t), args+fmt.Sprintf("a%d, ", i)
	}
	for i := range m.results {
		results, pointers = results+fmt.Sprintf("r%d %s, ", i, newType()), pointers+fmt.Sprintf(", &r%d", i)
	}
	return fmt.Sprintf("%s(%s) (%s)", m.name, params, results), fmt.Sprintf("p.forward(%q, []interface{}{%s}%s)", m.name, args, pointers)
}
