package vm

import (
	"slices"
	"strconv"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"
)

// gopher-lua compiles some correct programs into wrong code. What is here steers round
// each such form in the syntax tree, or else mends the instructions.

// A mark is a statement that loads one of these strings, in whose place [mend] puts
// another instruction.
const (
	// markClose is where a break or a goto lands. It closes the locals that are now out
	// of scope; left open, a closure would go on to share whatever takes their registers.
	markClose = "\x00facet.close"
	// markGoto cancels the instruction that a goto begins with, which closes even the
	// locals that stay in scope.
	markGoto = "\x00facet.goto"
	// markLoop begins a loop's body, since a jump back to another jump goes astray.
	markLoop = "\x00facet.loop"
)

func mark(name string, where ast.PositionHolder) ast.Stmt {
	local := at(&ast.LocalAssignStmt{Names: []string{"(mark)"}, Exprs: []ast.Expr{at(&ast.StringExpr{Value: name}, where)}}, where)
	return at(&ast.DoBlockStmt{Stmts: []ast.Stmt{local}}, where)
}

// marked returns a statement with the marks that it needs.
func marked(s ast.Stmt, makesClosures bool) []ast.Stmt {
	switch s := s.(type) {
	case *ast.GotoStmt:
		return []ast.Stmt{mark(markGoto, s), s}
	case *ast.LabelStmt:
		return []ast.Stmt{s, mark(markClose, s)}
	case *ast.WhileStmt:
		if _, endless := s.Condition.(*ast.TrueExpr); !endless && beginsWithConstant(s.Condition) { // which may be a jump
			leave := at(&ast.IfStmt{Condition: s.Condition, Else: []ast.Stmt{at(&ast.BreakStmt{}, s)}}, s)
			s.Condition, s.Stmts = at(&ast.TrueExpr{}, s), slices.Insert(s.Stmts, 0, ast.Stmt(leave))
		}
		s.Stmts = slices.Insert(s.Stmts, 0, mark(markLoop, s))
	case *ast.RepeatStmt:
		s.Stmts = slices.Insert(s.Stmts, 0, mark(markLoop, s))
	case *ast.GenericForStmt:
		s.Stmts = slices.Insert(s.Stmts, 0, mark(markLoop, s))
		if !isPlainCall(s.Exprs) {
			return []ast.Stmt{iteratorFirst(s)}
		}
	case *ast.NumberForStmt:
	default:
		return []ast.Stmt{s}
	}
	if makesClosures {
		return []ast.Stmt{s, mark(markClose, s)}
	}
	return []ast.Stmt{s}
}

func beginsWithConstant(condition ast.Expr) bool {
	switch e := condition.(type) {
	case *ast.LogicalOpExpr:
		return beginsWithConstant(e.Lhs)
	case *ast.UnaryNotOpExpr:
		return beginsWithConstant(e.Expr)
	}
	_, ok := condition.(ast.ConstExpr)
	return ok
}

// endScopeAtLabel ends a block's locals before the labels that it ends with. A goto may
// pass locals to reach those, and would not be allowed to once a mark follows them.
func endScopeAtLabel(statements []ast.Stmt) []ast.Stmt {
	end := len(statements)
	for ; end > 0; end-- {
		if _, ok := statements[end-1].(*ast.LabelStmt); !ok {
			break
		}
	}
	if end == 0 || end == len(statements) {
		return statements
	}
	return append([]ast.Stmt{at(&ast.DoBlockStmt{Stmts: statements[:end]}, statements[0])}, statements[end:]...)
}

// temporaries is the declaration of some locals that scripts cannot name.
type temporaries struct{ *ast.LocalAssignStmt }

func newTemporaries(where ast.PositionHolder) temporaries {
	return temporaries{at(&ast.LocalAssignStmt{}, where)}
}

// add declares one more. It takes the next of the values.
func (t temporaries) add(values ...ast.Expr) ast.Expr {
	name := "(" + strconv.Itoa(len(t.Names)) + ")"
	t.Names, t.Exprs = append(t.Names, name), append(t.Exprs, values...)
	return at(&ast.IdentExpr{Value: name}, t)
}

func (t temporaries) around(statements ...ast.Stmt) ast.Stmt {
	return at(&ast.DoBlockStmt{Stmts: slices.Insert(statements, 0, ast.Stmt(t.LocalAssignStmt))}, t)
}

// isPlainCall reports whether a list is one call of a function or a method by its name.
func isPlainCall(list []ast.Expr) bool {
	call, ok := list[0].(*ast.FuncCallExpr)
	return ok && len(list) == 1 && !call.AdjustRet && pathName(call.Func)+pathName(call.Receiver) != ""
}

// iteratorFirst puts a loop's three values in locals, or some would be lost or left unset.
func iteratorFirst(s *ast.GenericForStmt) ast.Stmt {
	t := newTemporaries(s)
	s.Exprs = []ast.Expr{t.add(s.Exprs...), t.add(), t.add()}
	return t.around(s, mark(markClose, s))
}

// clobbers reports whether an assignment, as compiled, could set a local before it has
// read all that it needs, or leave it unset. So a, b = b, a would give both the same.
func clobbers(s *ast.AssignStmt) bool {
	_, toName := s.Lhs[0].(*ast.IdentExpr)
	_, isLogical := s.Rhs[0].(*ast.LogicalOpExpr)
	return len(s.Lhs) > 1 || len(s.Rhs) > 1 || toName && isLogical
}

// spellOut turns an assignment into one to locals, and then one to each target.
func (r *rewriter) spellOut(s *ast.AssignStmt) ast.Stmt {
	t := newTemporaries(s)
	for _, target := range s.Lhs {
		field, ok := target.(*ast.AttrGetExpr)
		if !ok {
			continue
		}
		if name, ok := field.Object.(*ast.IdentExpr); !ok || slices.ContainsFunc(s.Lhs, func(e ast.Expr) bool { return pathName(e) == name.Value }) {
			field.Object = t.add(field.Object)
		}
		if !isSmallKey(field.Key) {
			field.Key = t.add(field.Key)
		}
	}
	t.Exprs = append(t.Exprs, s.Rhs...)
	sets := make([]ast.Stmt, len(s.Lhs))
	for i, target := range s.Lhs {
		sets[i] = r.assignOne(at(&ast.AssignStmt{Lhs: []ast.Expr{target}, Rhs: []ast.Expr{t.add()}}, s))
	}
	slices.Reverse(sets) // Lua assigns from the right
	return t.around(sets...)
}

// parenthesize says whether a call or ... gives just one value.
func parenthesize(e ast.Expr, one bool) {
	switch e := e.(type) {
	case *ast.FuncCallExpr:
		e.AdjustRet = one
	case *ast.Comma3Expr:
		e.AdjustRet = one
	}
}

// mend replaces the marks in a function and those inside it, and repairs its long tables.
func mend(f *lua.FunctionProto) {
	nothing := encode(lua.OP_NOP, 0, 0, 0)
	var batches [256]int // of items, that the table in each register has been given
	for pc := 0; pc < len(f.Code); pc++ {
		switch i := instruction(f.Code[pc]); i.op() {
		case lua.OP_LOADK:
			switch f.Constants[i.bx()] {
			case lua.LString(markClose):
				f.Code[pc] = encode(lua.OP_CLOSE, i.a(), 0, 0)
			case lua.LString(markGoto):
				f.Code[pc], f.Code[pc+1] = nothing, nothing
			case lua.LString(markLoop):
				f.Code[pc] = nothing
			}
		case lua.OP_NEWTABLE:
			batches[i.a()] = 0
		case lua.OP_SETLIST: // its number is wrong for a last call and past 511, and a field after a full batch repeats it
			before := instruction(f.Code[pc-1])
			again := i.b() == lua.FieldsPerFlush && before.a() == i.a() && (before.op() == lua.OP_SETTABLE || before.op() == lua.OP_SETTABLEKS)
			switch {
			case again && i.c() == 0:
				f.Code[pc], f.Code[pc+1] = nothing, nothing
			case again:
				f.Code[pc] = nothing
			case i.c() == 0: // the number is the next word
				batches[i.a()]++
				f.Code[pc+1] = uint32(batches[i.a()])
			default:
				batches[i.a()]++
				f.Code[pc] = encode(lua.OP_SETLIST, i.a(), i.b(), batches[i.a()])
			}
		}
	}
	for pc, word := range f.Code { // so that a loop's mark costs nothing
		if i := instruction(word); i.op() == lua.OP_JMP && f.Code[i.target(pc)] == nothing {
			f.Code[pc] = jump(pc, i.target(pc)+1)
		}
	}
	for _, inner := range f.FunctionPrototypes {
		mend(inner)
	}
}
