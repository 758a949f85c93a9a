package vm

import (
	"cmp"

	"github.com/yuin/gopher-lua/ast"
)

// A countingLoop is a numeric for whose variable, as a key, needs no hook: it counts to
// a small number, or to the length of the table that it is a key of. So the usual loop
// over a list runs at full speed.
type countingLoop struct {
	variable string
	list     string // whose length bounds it, if any
	// unhooked holds the assignments that rely on that, each alone in a block.
	unhooked []*ast.DoBlockStmt
	spoilt   bool // the body declares or assigns that name again
}

func (r *rewriter) numericFor(s *ast.NumberForStmt) {
	r.rebind(s.Name)
	s.Init, s.Limit, s.Step = r.expression(s.Init, ""), r.expression(s.Limit, ""), r.expression(s.Step, "")
	step := s.Step
	if negative, ok := step.(*ast.UnaryMinusOpExpr); ok {
		step = negative.Expr
	}
	from, to := lengthOf(s.Init), lengthOf(s.Limit)
	loop := &countingLoop{variable: s.Name, list: cmp.Or(from, to)}
	loop.spoilt = from == "" && !isSmallNumber(s.Init) || to == "" && !isSmallNumber(s.Limit) || from != "" && to != "" || step != nil && !isSmallNumber(step)

	r.loops = append(r.loops, loop)
	s.Stmts = r.block(s.Stmts)
	r.loops = r.loops[:len(r.loops)-1]
	for _, block := range loop.unhooked {
		if loop.spoilt {
			block.Stmts[0] = hookedAssignment(block.Stmts[0].(*ast.AssignStmt))
		}
	}
}

// rebind notes that some names are declared or assigned.
func (r *rewriter) rebind(names ...string) {
	for _, loop := range r.loops {
		for _, name := range names {
			loop.spoilt = loop.spoilt || name == loop.variable
		}
	}
}

// setField rewrites an assignment of one value to one key.
func (r *rewriter) setField(s *ast.AssignStmt) ast.Stmt {
	field := s.Lhs[0].(*ast.AttrGetExpr)
	key, _ := field.Key.(*ast.IdentExpr)
	_, clears := s.Rhs[0].(*ast.NilExpr)
	for _, loop := range r.loops {
		if key != nil && !clears && key.Value == loop.variable && (loop.list == "" || loop.list == pathName(field.Object)) {
			block := at(&ast.DoBlockStmt{Stmts: []ast.Stmt{s}}, s)
			loop.unhooked = append(loop.unhooked, block)
			return block
		}
	}
	return hookedAssignment(s)
}

func hookedAssignment(s *ast.AssignStmt) ast.Stmt {
	field := s.Lhs[0].(*ast.AttrGetExpr)
	return hookStatement(hookSet, s, field.Object, field.Key, s.Rhs[0])
}

// lengthOf returns the name of the list if e is like #a.b, or else "".
func lengthOf(e ast.Expr) string {
	if length, ok := e.(*ast.UnaryLenOpExpr); ok {
		return pathName(length.Expr)
	}
	return ""
}

// pathName returns the text of something like a.b.c, or else "".
func pathName(e ast.Expr) string {
	switch e := e.(type) {
	case *ast.IdentExpr:
		return e.Value
	case *ast.AttrGetExpr:
		if object, key := pathName(e.Object), keyName(e.Key); object != "" && key != "" {
			return object + "." + key
		}
	}
	return ""
}

// isSmallNumber reports whether e is a whole number below 100.
func isSmallNumber(e ast.Expr) bool {
	n, ok := e.(*ast.NumberExpr)
	return ok && len(n.Value) <= 2 && n.Value[0] != '.'
}
