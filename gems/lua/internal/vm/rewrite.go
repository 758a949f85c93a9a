package vm

import (
	"slices"
	"strings"

	"github.com/yuin/gopher-lua/ast"
)

const maxSyntaxDepth = 1000

// The hooks are called as if they were these strings, which [Program.index] then
// replaces. So scripts cannot name them, and calling one needs no lookup.
const (
	hookSet    = "\x00facet.set"
	hookKey    = "\x00facet.key"
	hookConcat = "\x00facet.concat"
	hookMade   = "\x00facet.made"
	hookLocals = "\x00facet.locals"
)

// A rewriter makes a file call a hook wherever it can take more memory: gopher-lua
// has no such hooks, and one of its instructions can take gigabytes.
type rewriter struct {
	// names holds a name for each function, in the order of the text.
	names     map[site][]string
	functions int             // around the code being rewritten
	loops     []*countingLoop // likewise
	closures  int             // so far
	depth     int
	tooDeep   int // the line
}

// A site is a line, and a number of enclosing functions.
type site struct{ line, functions int }

// chunk also hands the file's own locals to a hook, as the upvalues of a function.
func (r *rewriter) chunk(statements []ast.Stmt) []ast.Stmt {
	var names []string
	for _, s := range statements {
		if local, ok := s.(*ast.LocalAssignStmt); ok {
			names = append(names, local.Names...)
		}
	}
	statements = r.sequence(statements)
	end := len(statements)
	if end == 0 {
		return nil
	}
	last := statements[end-1]
	if _, ok := last.(*ast.ReturnStmt); ok {
		end--
	}
	locals := at(&ast.FunctionExpr{ParList: &ast.ParList{}}, last)
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		use := at(&ast.LocalAssignStmt{Names: []string{"(local)"}, Exprs: []ast.Expr{at(&ast.IdentExpr{Value: name}, last)}}, last)
		locals.Stmts = append(locals.Stmts, at(&ast.DoBlockStmt{Stmts: []ast.Stmt{use}}, last))
	}
	locals.SetLine(0) // so that it takes no other function's name
	r.names[site{}] = []string{"(locals)"}
	return slices.Insert(statements, end, hookStatement(hookLocals, last, locals))
}

func at[N ast.PositionHolder](node N, where ast.PositionHolder) N {
	node.SetLine(where.Line())
	node.SetLastLine(where.LastLine())
	return node
}

func hookCall(name string, where ast.PositionHolder, args ...ast.Expr) *ast.FuncCallExpr {
	if n := len(args); n > 0 { // each argument is one value
		parenthesize(args[n-1], true)
	}
	return at(&ast.FuncCallExpr{Func: at(&ast.StringExpr{Value: name}, where), Args: args, AdjustRet: true}, where)
}

func hookStatement(name string, where ast.PositionHolder, args ...ast.Expr) ast.Stmt {
	call := hookCall(name, where, args...)
	call.AdjustRet = false
	return at(&ast.FuncCallStmt{Expr: call}, where)
}

// descend reports whether a node may be entered. If so, the caller decrements depth.
func (r *rewriter) descend(node ast.PositionHolder) bool {
	if r.depth >= maxSyntaxDepth {
		r.tooDeep = max(r.tooDeep, node.Line(), 1)
		return false
	}
	r.depth++
	return true
}

func (r *rewriter) block(statements []ast.Stmt) []ast.Stmt {
	return r.sequence(endScopeAtLabel(statements))
}

// sequence is block for statements whose locals are needed after the last of them.
func (r *rewriter) sequence(statements []ast.Stmt) (rewritten []ast.Stmt) {
	for _, s := range statements {
		if !r.descend(s) {
			return nil
		}
		if r.functions > 0 && declaresFunction(s) {
			rewritten = append(rewritten, hookStatement(hookMade, s))
		}
		before := r.closures
		s = r.statement(s)
		rewritten = append(rewritten, marked(s, r.closures > before)...)
		r.depth--
	}
	return rewritten
}

// declaresFunction reports whether s has a function that no call can be put round. Only
// its last line tells "local function f" from "local f = function", in which f is not yet in scope.
func declaresFunction(s ast.Stmt) bool {
	if local, ok := s.(*ast.LocalAssignStmt); ok {
		return local.LastLine() != 0
	}
	_, ok := s.(*ast.FuncDefStmt)
	return ok
}

func (r *rewriter) statement(s ast.Stmt) ast.Stmt {
	switch s := s.(type) {
	case *ast.AssignStmt:
		return r.assignment(s)
	case *ast.LocalAssignStmt:
		if r.rebind(s.Names...); declaresFunction(s) {
			r.function(s.Exprs[0].(*ast.FunctionExpr), s.Names[0])
		} else {
			r.list(s.Exprs, s.Names[0])
		}
	case *ast.FuncCallStmt:
		s.Expr = r.expression(s.Expr, "")
	case *ast.DoBlockStmt:
		s.Stmts = r.block(s.Stmts)
	case *ast.WhileStmt:
		s.Condition, s.Stmts = r.expression(s.Condition, ""), r.block(s.Stmts)
	case *ast.RepeatStmt:
		s.Stmts, s.Condition = r.sequence(s.Stmts), r.expression(s.Condition, "")
	case *ast.IfStmt:
		s.Condition, s.Then, s.Else = r.expression(s.Condition, ""), r.block(s.Then), r.block(s.Else)
	case *ast.NumberForStmt:
		r.numericFor(s)
	case *ast.GenericForStmt:
		r.rebind(s.Names...)
		r.list(s.Exprs, "")
		s.Stmts = r.block(s.Stmts)
	case *ast.FuncDefStmt:
		if r.rebind(pathName(s.Name.Func)); s.Name.Func != nil {
			r.function(s.Func, nameOf(s.Name.Func))
		} else {
			r.function(s.Func, nameOf(s.Name.Receiver)+"."+s.Name.Method)
		}
	case *ast.ReturnStmt:
		r.list(s.Exprs, "return")
	}
	return s
}

func (r *rewriter) assignment(s *ast.AssignStmt) ast.Stmt {
	name := nameOf(s.Lhs[0])
	r.list(s.Lhs, "")
	r.list(s.Rhs, name)
	for _, target := range s.Lhs {
		r.rebind(pathName(target))
	}
	if clobbers(s) {
		return r.spellOut(s)
	}
	return r.assignOne(s)
}

func (r *rewriter) assignOne(s *ast.AssignStmt) ast.Stmt {
	if field, ok := s.Lhs[0].(*ast.AttrGetExpr); ok && !isSmallKey(field.Key) {
		return r.setField(s)
	}
	parenthesize(s.Rhs[0], false) // or a call would be made in a parameter's register, over the locals after it
	return s
}

// isSmallKey reports whether a key can make a table only a little larger, once.
func isSmallKey(key ast.Expr) bool {
	_, isName := key.(*ast.StringExpr)
	return key == nil || isName || isSmallNumber(key)
}

func (r *rewriter) list(expressions []ast.Expr, name string) {
	for i, e := range expressions {
		expressions[i] = r.expression(e, name)
	}
}

// expression takes the name for a function that e may be.
func (r *rewriter) expression(e ast.Expr, name string) ast.Expr {
	if e == nil || !r.descend(e) {
		return e
	}
	defer func() { r.depth-- }()
	switch e := e.(type) {
	case *ast.NumberExpr:
		for len(e.Value) > 1 && e.Value[0] == '0' && e.Value[1]-'0' < 10 { // or it would be octal
			e.Value = e.Value[1:]
		}
	case *ast.AttrGetExpr:
		e.Object, e.Key = r.expression(e.Object, ""), r.expression(e.Key, "")
	case *ast.TableExpr:
		r.table(e, name)
		return r.made(e)
	case *ast.FunctionExpr:
		r.function(e, name)
		return r.made(e)
	case *ast.FuncCallExpr:
		name = callName(e)
		e.Func, e.Receiver = r.expression(e.Func, ""), r.expression(e.Receiver, "")
		r.list(e.Args, name)
	case *ast.StringConcatOpExpr:
		return r.concatenation(e)
	case *ast.LogicalOpExpr:
		e.Lhs, e.Rhs = r.expression(e.Lhs, name), r.expression(e.Rhs, name)
	case *ast.RelationalOpExpr:
		e.Lhs, e.Rhs = r.expression(e.Lhs, ""), r.expression(e.Rhs, "")
	case *ast.ArithmeticOpExpr:
		e.Lhs, e.Rhs = r.expression(e.Lhs, ""), r.expression(e.Rhs, "")
	case *ast.UnaryMinusOpExpr:
		e.Expr = r.expression(e.Expr, "")
	case *ast.UnaryNotOpExpr:
		e.Expr = r.expression(e.Expr, "")
	case *ast.UnaryLenOpExpr:
		e.Expr = r.expression(e.Expr, "")
	}
	return e
}

func (r *rewriter) made(e ast.Expr) ast.Expr { return hookCall(hookMade, e, e) }

func (r *rewriter) table(e *ast.TableExpr, name string) {
	for _, field := range e.Fields {
		inner := name + "." + keyName(field.Key)
		if field.Key = r.expression(field.Key, ""); !isSmallKey(field.Key) {
			field.Key = hookCall(hookKey, field.Key, field.Key)
		}
		if field.Value = r.expression(field.Value, inner); field.Key != nil {
			parenthesize(field.Value, true) // or the last would also be taken for an item
		}
	}
}

func (r *rewriter) concatenation(e *ast.StringConcatOpExpr) ast.Expr {
	parts := []ast.Expr{e.Lhs, e.Rhs}
	for {
		rest, ok := parts[len(parts)-1].(*ast.StringConcatOpExpr)
		if !ok {
			break
		}
		parts = append(parts[:len(parts)-1], rest.Lhs, rest.Rhs)
	}
	r.list(parts, "")
	return hookCall(hookConcat, e, parts...)
}

// withoutSeparators takes from a name what [Program.index] joins and numbers names with.
var withoutSeparators = strings.NewReplacer("/", "_", "#", "_")

func (r *rewriter) function(f *ast.FunctionExpr, name string) {
	where := site{f.Line(), r.functions}
	r.names[where] = append(r.names[where], withoutSeparators.Replace(name))
	r.rebind(f.ParList.Names...)
	r.functions++
	r.closures++
	f.Stmts = r.block(f.Stmts)
	r.functions--
}

// nameOf returns the last two names of something like a.b.c.
func nameOf(e ast.Expr) string {
	switch e := e.(type) {
	case *ast.IdentExpr:
		return e.Value
	case *ast.AttrGetExpr:
		if object, ok := e.Object.(*ast.AttrGetExpr); ok {
			return keyName(object.Key) + "." + keyName(e.Key)
		}
		return nameOf(e.Object) + "." + keyName(e.Key)
	default:
		return ""
	}
}

func keyName(e ast.Expr) string {
	if s, ok := e.(*ast.StringExpr); ok {
		return s.Value[:min(len(s.Value), 40)]
	}
	return ""
}

// callName names a callback by what it is passed to, and by the first argument if that is a string.
func callName(e *ast.FuncCallExpr) string {
	if len(e.Args) == 0 {
		return ""
	}
	return nameOf(e.Func) + e.Method + "(" + keyName(e.Args[0]) + ")"
}
