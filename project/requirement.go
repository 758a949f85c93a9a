package project

import (
	"fmt"
	"slices"
	"strings"

	pep440 "github.com/aquasecurity/go-pep440-version"

	"github.com/facet-engine/facet/problem"
)

const (
	noVersion       = "0.0.0"
	requirementCure = `write it like "Steering" or "Steering>=1.2,<2"`
)

// A version follows Python's PEP 440, as O3DE's do.
type version = pep440.Version

func parseVersion(text string) (version, error) {
	v, err := pep440.Parse(strings.TrimSpace(text))
	if err != nil {
		return v, fmt.Errorf("%q is not a version", text)
	}
	return v, nil
}

// A Requirement asks for a Gem or an engine by name and, optionally, by version.
type Requirement struct {
	Name     string
	Versions string // such as ">=1.2,<2"; empty accepts any
	Optional bool
	Position problem.Position

	clauses     []func(version) bool
	preReleases bool // whether a clause asks for one
	form        entryForm
}

// An entryForm is how a manifest writes a requirement.
type entryForm uint8

const (
	plainText entryForm = iota
	objectWithOptional
	objectWithoutOptional
)

// joined returns lists as one. Neighbours that bound the version of one Gem become
// one requirement, since that is how a range is written for O3DE.
func joined(lists ...[]Requirement) (all []Requirement) {
	for _, r := range slices.Concat(lists...) {
		if len(all) > 0 {
			if last := &all[len(all)-1]; last.Name == r.Name && last.Optional == r.Optional && last.Versions != "" && r.Versions != "" {
				last.Versions += "," + r.Versions
				last.clauses, last.preReleases = slices.Concat(last.clauses, r.clauses), last.preReleases || r.preReleases
				continue
			}
		}
		all = append(all, r)
	}
	return all
}

// String returns the name and the versions, as a manifest has them.
func (r Requirement) String() string { return r.Name + r.Versions }

func parseRequirement(text string) (Requirement, error) {
	cut := strings.IndexAny(text, "=<>!~")
	if cut < 0 {
		cut = len(text)
	}
	r := Requirement{Name: strings.TrimSpace(text[:cut]), Versions: strings.TrimSpace(text[cut:])}
	if r.Name == "" {
		return r, fmt.Errorf("the requirement %q has no name", text)
	}
	for clause := range strings.SplitSeq(r.Versions, ",") {
		if clause = strings.TrimSpace(clause); clause != "" && !r.addClause(clause) {
			return r, fmt.Errorf("%q in the requirement %q is not a version comparison", clause, text)
		}
	}
	return r, nil
}

// addClause leaves ordering to the library. Prefixes, exact text and
// pre-releases are decided here, as the library departs from PEP 440 on those.
func (r *Requirement) addClause(clause string) bool {
	operand := strings.TrimLeft(clause, "=<>!~")
	operator := clause[:len(clause)-len(operand)]
	operand = strings.TrimSpace(operand)
	stem, wildcard := strings.CutSuffix(operand, ".*")
	named, err := parseVersion(stem)
	if err != nil || !slices.Contains([]string{"==", "!=", "<", "<=", ">", ">=", "~=", "==="}, operator) {
		return false
	}
	specifier, err := pep440.NewSpecifiers(operator + operand)
	if err != nil {
		return false
	}
	prefix := release(named)
	test := specifier.Check
	switch {
	case operator == "===":
		test = func(v version) bool { return strings.EqualFold(v.Original(), operand) }
	case operator == "~=":
		test = func(v version) bool { return v.GreaterThanOrEqual(named) && startsWith(v, prefix[:len(prefix)-1]) }
	case wildcard:
		test = func(v version) bool { return startsWith(v, prefix) == (operator == "==") }
	}
	inclusive := operator != "!=" && operator != "<" && operator != ">"
	r.preReleases = r.preReleases || inclusive && named.IsPreRelease()
	r.clauses = append(r.clauses, test)
	return true
}

func release(v version) []string { return strings.Split(v.BaseVersion(), ".") }

func startsWith(v version, prefix []string) bool {
	padded := append(release(v), slices.Repeat([]string{"0"}, len(prefix))...)
	return slices.Equal(padded[:len(prefix)], prefix)
}

func (r Requirement) accepts(v version) bool {
	if len(r.clauses) > 0 && v.IsPreRelease() && !r.preReleases {
		return false
	}
	return !slices.ContainsFunc(r.clauses, func(holds func(version) bool) bool { return !holds(v) })
}
