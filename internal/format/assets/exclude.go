package assets

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/facet-engine/facet/problem"
	"github.com/facet-engine/facet/settings"
)

// BadExclude is an Exclude setting whose pattern cannot be used.
const BadExclude problem.Code = "bad_exclude"

// An exclude matches the whole name of a file that is not an asset.
type exclude struct {
	all, none []*regexp.Regexp // those that the name must match, and must not
	openEnded bool             // whether it also matches whatever starts with a match
}

func (e exclude) matches(name string) bool {
	return !slices.ContainsFunc(e.all, func(r *regexp.Regexp) bool { return !r.MatchString(name) }) &&
		!slices.ContainsFunc(e.none, func(r *regexp.Regexp) bool { return r.MatchString(name) })
}

func (s *scanner) readExclude(registry *settings.Registry, pointer string) error {
	var entry struct{ Glob, Pattern string }
	if err := registry.Decode(pointer, &entry); err != nil || entry.Glob+entry.Pattern == "" {
		return err
	}
	// O3DE's files escape a pattern's backslashes once more than JSON needs.
	pattern := strings.ReplaceAll(entry.Pattern, `\\`, `\`)
	if entry.Glob != "" {
		pattern = strings.NewReplacer(`\*`, ".*", `\?`, ".").Replace(regexp.QuoteMeta(entry.Glob))
	}
	e, err := compileExclude(pattern)
	if err != nil {
		return &problem.Problem{
			Position: registry.Origins(pointer)[0].Position, Code: BadExclude, Err: err,
			Message: fmt.Sprintf("%s cannot be used: %v", pointer, err),
			Cure:    `use a "glob", or a "pattern" with no back-reference, which looks ahead only at its start`,
		}
	}
	e.openEnded = strings.HasSuffix(entry.Glob, "*")
	s.excludes = append(s.excludes, e)
	return nil
}

// compileExclude also takes look-aheads at the start of a pattern, which is how
// O3DE's patterns say "except". Go's syntax has none, so each is a test of its own.
func compileExclude(pattern string) (e exclude, err error) {
	// Before a "|" outside all brackets, they would apply to one choice only.
	for outermost(strings.NewReplacer("(?!", "(", "(?=", "(").Replace(pattern), '|') < 0 {
		rest := strings.TrimPrefix(pattern, "^")
		if !strings.HasPrefix(rest, "(?!") && !strings.HasPrefix(rest, "(?=") {
			break
		}
		negative, rest := rest[2] == '!', rest[3:]
		end := outermost(rest, ')')
		if end < 0 {
			break
		}
		test, err := regexp.Compile("(?i)^(?:" + rest[:end] + ")")
		if err != nil {
			return e, err
		}
		if pattern = rest[end+1:]; negative {
			e.none = append(e.none, test)
		} else {
			e.all = append(e.all, test)
		}
	}
	whole, err := regexp.Compile("(?i)^(?:" + pattern + ")$")
	e.all = append(e.all, whole)
	return e, err
}

// outermost returns the index of the first mark that is not escaped or in any
// brackets, or -1.
func outermost(pattern string, mark byte) int {
	depth, inClass := 0, false
	for i := 0; i < len(pattern); i++ {
		switch c := pattern[i]; {
		case c == '\\':
			i++
		case inClass || c == '[':
			inClass = c != ']'
		case c == mark && depth == 0:
			return i
		case c == '(':
			depth++
		case c == ')':
			depth--
		}
	}
	return -1
}
