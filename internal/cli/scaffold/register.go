package scaffold

import (
	"bytes"
	"fmt"
	"go/ast"
	"go/format"
	"go/token"
	"slices"
	"strconv"

	"github.com/facet-engine/facet/internal/cli/build"
)

// A splice replaces the source between two positions. Editing the text, rather
// than the tree, keeps each comment beside what it is about.
type splice struct {
	from, to token.Pos
	text     string
}

func insert(at token.Pos, text string) splice { return splice{at, at, text} }

// register returns the file that makes the package's gem.Module, with a
// component type added to one of that module's lists.
func (p *goPackage) register(list, variable string) (file string, text []byte, err error) {
	f, module, err := p.findModule(list, variable)
	if err != nil {
		return "", nil, err
	}
	var splices []splice
	switch value := field(module, list); value := value.(type) {
	case nil:
		splices = p.addList(f, module, list, variable)
	case *ast.CompositeLit:
		splices = []splice{p.addElement(value, variable)}
	default:
		splices = []splice{insert(value.Pos(), "append("), insert(value.End(), ", "+variable+")")}
		if isName(value, "nil") {
			imports, literal := f.newList(variable)
			splices = slices.Concat(imports, []splice{{value.Pos(), value.End(), literal}})
		}
	}
	if text, err = p.splice(f, splices); err != nil {
		return "", nil, fmt.Errorf("%s: %s cannot be added to %s: %w", f.path, variable, list, err)
	}
	return f.path, text, nil
}

// splice returns a file's text after splices, which are in order.
func (p *goPackage) splice(f goFile, splices []splice) (text []byte, err error) {
	text = slices.Clone(f.text)
	for _, s := range slices.Backward(splices) {
		text = slices.Replace(text, p.positions.Position(s.from).Offset, p.positions.Position(s.to).Offset, []byte(s.text)...)
	}
	if text, err = format.Source(text); err != nil {
		return nil, err
	}
	if bytes.Contains(f.text, []byte("\r\n")) {
		text = bytes.ReplaceAll(text, []byte("\n"), []byte("\r\n"))
	}
	return text, nil
}

// findModule returns the package's one gem.Module{...} or new(gem.Module). Of
// several, it takes the one in the declaration of Gem.
func (p *goPackage) findModule(list, variable string) (goFile, ast.Expr, error) {
	type found struct {
		file   goFile
		module ast.Expr
	}
	var all, inGem []found
	for _, f := range p.files {
		ast.PreorderStack(f.File, nil, func(n ast.Node, parents []ast.Node) bool {
			if e, ok := n.(ast.Expr); ok && f.makesModule(e) {
				all = append(all, found{f, e})
				if slices.ContainsFunc(parents, declaresGem) {
					inGem = append(inGem, found{f, e})
				}
			}
			return true
		})
	}
	if len(inGem) > 0 {
		all = inGem
	}
	if len(all) != 1 {
		return goFile{}, nil, fmt.Errorf("%s makes a gem.Module in %d places, so it is not clear where %s goes; make it in one, as in &gem.Module{%s: ...}",
			p.dir, len(all), variable, list)
	}
	return all[0].file, all[0].module, nil
}

func (f goFile) makesModule(e ast.Expr) bool {
	switch e := e.(type) {
	case *ast.CompositeLit:
		return f.refersTo(e.Type, "gem", "Module")
	case *ast.CallExpr:
		return isName(e.Fun, "new") && len(e.Args) == 1 && f.refersTo(e.Args[0], "gem", "Module")
	default:
		return false
	}
}

func declaresGem(n ast.Node) bool {
	spec, ok := n.(*ast.ValueSpec)
	return ok && spec.Names[0].Name == "Gem"
}

// addElement puts an element last in a literal, on a line of its own if the others are.
func (p *goPackage) addElement(literal *ast.CompositeLit, element string) splice {
	end, separator := literal.Lbrace+1, ""
	if count := len(literal.Elts); count > 0 {
		end, separator = literal.Elts[count-1].End(), ", "
	}
	if p.positions.Position(end).Line == p.positions.Position(literal.Rbrace).Line {
		return insert(end, separator+element)
	}
	return insert(literal.Rbrace, element+",\n")
}

// addList gives a module a list that it lacks.
func (p *goPackage) addList(f goFile, module ast.Expr, list, variable string) []splice {
	splices, value := f.newList(variable)
	if call, ok := module.(*ast.CallExpr); ok {
		return append(splices, splice{call.Pos(), call.Args[0].Pos(), "&"}, splice{call.Args[0].End(), call.End(), "{" + list + ": " + value + "}"})
	}
	return append(splices, p.addElement(module.(*ast.CompositeLit), list+": "+value))
}

// newList returns a list of one type, and the import that it needs, if any.
func (f goFile) newList(variable string) (imports []splice, literal string) {
	switch qualifier := f.qualifier("entity"); qualifier {
	case ".":
		return nil, "[]Type{" + variable + "}"
	case "":
		imports = []splice{f.addImport(build.EngineModule + "/entity")}
		return imports, "[]entity.Type{" + variable + "}"
	default:
		return nil, "[]" + qualifier + ".Type{" + variable + "}"
	}
}

// addImport puts an import before that of package gem, which the file has.
func (f goFile) addImport(path string) splice {
	for _, declaration := range f.Decls {
		group, ok := declaration.(*ast.GenDecl)
		if !ok || group.Tok != token.IMPORT || !group.Lparen.IsValid() {
			continue
		}
		for _, spec := range group.Specs {
			if spec.(*ast.ImportSpec).Path.Value == strconv.Quote(build.EngineModule+"/gem") {
				return insert(spec.Pos(), strconv.Quote(path)+"\n")
			}
		}
	}
	return insert(f.Decls[0].Pos(), "import "+strconv.Quote(path)+"\n")
}
