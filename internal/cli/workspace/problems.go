package workspace

import (
	"encoding/json"
	"errors"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/facet-engine/facet/internal/atomicfile"
	"github.com/facet-engine/facet/internal/cli/build"
	"github.com/facet-engine/facet/problem"
)

// noteProblems tells the editor of the problems that only the command can find:
// those of the latest version's setup, and why no later one has replaced it.
func (p *Page) noteProblems(dir string, failure error) error {
	var listed problem.List
	for _, found := range slices.Concat(problemsOf(failure), p.setup) {
		plain := *found
		if plain.Err = nil; plain.Position.File != "" && !filepath.IsAbs(plain.Position.File) {
			plain.Position.File = filepath.Join(dir, plain.Position.File)
		}
		listed = append(listed, &plain)
	}
	data, err := json.Marshal(listed)
	if err != nil {
		return err
	}
	return atomicfile.Write(p.problemsFile(), data)
}

func (p *Page) problemsFile() string { return filepath.Join(filepath.Dir(p.session), "problems.json") }

// problemsOf describes the failure of a reload, which may be nil.
func problemsOf(failure error) problem.List {
	if failure == nil {
		return nil
	}
	if compile, ok := errors.AsType[*build.CompileError](failure); ok {
		if found := compilerMessages(compile); len(found) > 0 {
			return found
		}
	} else if list, ok := errors.AsType[problem.List](failure); ok {
		return list
	} else if one, ok := errors.AsType[*problem.Problem](failure); ok {
		return problem.List{one}
	}
	return problem.List{{Code: build.Failed, Message: failure.Error()}}
}

// compilerLine is the form in which the compilers of Go and C give a place and a
// message. Indented lines go on with it.
var compilerLine = regexp.MustCompile(`(?m)^(\S.*?):(\d+)(?::(\d+))?: (.*(?:\n\t.*)*)`)

func compilerMessages(e *build.CompileError) (found problem.List) {
	for _, match := range compilerLine.FindAllStringSubmatch(e.Output, -1) {
		line, _ := strconv.Atoi(match[2])
		column, _ := strconv.Atoi(match[3]) // zero if there is none
		found = append(found, &problem.Problem{
			Position: problem.Position{File: filepath.FromSlash(match[1]), Line: line, Column: column}, Code: build.Failed,
			Message: e.What + " does not compile: " + strings.TrimSpace(match[4]), Cure: "the editor goes on with the old code until this is corrected",
		})
	}
	return found
}
