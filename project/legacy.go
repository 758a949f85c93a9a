package project

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/facet-engine/facet/internal/atomicfile"
	"github.com/facet-engine/facet/internal/format/jsondoc"
	"github.com/facet-engine/facet/problem"
)

// A legacyList is the enabled_gems.cmake in which older projects name their Gems.
type legacyList struct {
	file   string // relative to the project; empty if there is none
	text   string
	edited bool
}

func readLegacyList(dir string) (legacyList, error) {
	for _, folder := range []string{"Gem", "Gem/Code", "Code"} {
		file := folder + "/enabled_gems.cmake"
		path := filepath.Join(dir, file)
		if _, err := os.Stat(path); err == nil {
			data, err := jsondoc.ReadFile(nil, path, file)
			return legacyList{file: file, text: string(data)}, err
		}
	}
	return legacyList{}, nil
}

var (
	cmakeComment = regexp.MustCompile(`#\[\[(?s:.*?)\]\]|#.*`)
	cmakeList    = regexp.MustCompile(`\b(?i:set)\s*\(\s*ENABLED_GEMS\b([^)]*)\)`)
	cmakeWord    = regexp.MustCompile(`[^\s;"]+`)
)

// spans returns the start and end of each entry in the text.
func (l *legacyList) spans() [][2]int {
	code := cmakeComment.ReplaceAllStringFunc(l.text, func(comment string) string { return strings.Repeat(" ", len(comment)) })
	var spans [][2]int
	for _, list := range cmakeList.FindAllStringSubmatchIndex(code, -1) {
		for _, word := range cmakeWord.FindAllStringIndex(code[list[2]:list[3]], -1) {
			if start, end := list[2]+word[0], list[2]+word[1]; code[start:end] != "${ENABLED_GEMS}" {
				spans = append(spans, [2]int{start, end})
			}
		}
	}
	return spans
}

func (l *legacyList) requirements(f *fields) []Requirement {
	var list []Requirement
	line, counted := 1, 0
	for _, span := range l.spans() {
		line += strings.Count(l.text[counted:span[0]], "\n")
		counted = span[0]
		r, err := parseRequirement(l.text[span[0]:span[1]])
		r.Position = problem.Position{File: l.file, Line: line}
		if err != nil {
			f.add(r.Position, problem.Error, err.Error(), requirementCure)
			continue
		}
		list = append(list, r)
	}
	return list
}

// remove takes out the entries for a Gem, and the lines that they had to themselves.
func (l *legacyList) remove(name string) {
	for _, span := range slices.Backward(l.spans()) {
		if r, _ := parseRequirement(l.text[span[0]:span[1]]); r.Name != name {
			continue
		}
		before, after := l.text[:span[0]], l.text[span[1]:]
		if strings.HasSuffix(before, `"`) && strings.HasPrefix(after, `"`) {
			before, after = before[:len(before)-1], after[1:]
		}
		rest, nextLine, _ := strings.Cut(after, "\n")
		switch trimmed := strings.TrimRight(before, " \t"); {
		case !strings.HasSuffix(trimmed, "\n"):
			before = trimmed
		case strings.TrimSpace(rest) == "":
			before, after = trimmed, nextLine
		}
		l.text, l.edited = before+after, true
	}
}

func (l *legacyList) save(dir string) error {
	if !l.edited {
		return nil
	}
	err := atomicfile.Write(filepath.Join(dir, l.file), []byte(l.text))
	l.edited = err != nil
	return err
}
