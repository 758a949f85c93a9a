package scaffold

import (
	"errors"
	"fmt"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/mod/module"
)

// ErrBadName reports a name that cannot be used.
var ErrBadName = errors.New("bad name")

type nameError string

func (e nameError) Error() string      { return string(e) }
func (nameError) Is(target error) bool { return target == ErrBadName }

func badName(format string, args ...any) error { return nameError(fmt.Sprintf(format, args...)) }

// A name goes into import paths, C identifiers and file names. An underscore
// could make a file one of Go's test or platform files.
var plainName = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9]{0,63}$`)

func checkName(what, name string) error {
	switch {
	case !plainName.MatchString(name):
		return badName("%q cannot name a %s; use up to 64 ASCII letters and digits, starting with a letter, as in RainCloud", name, what)
	case module.CheckFilePath(name) != nil:
		return badName("%q cannot name a %s, because Windows reserves it; choose another", name, what)
	default:
		return nil
	}
}

func checkGemName(name string) error {
	switch pkg := strings.ToLower(name); {
	case token.IsKeyword(pkg):
		return badName("%q cannot name a Gem, because its package would be the Go keyword %s; choose another", name, pkg)
	case slices.Contains([]string{"main", "init", "internal", "testdata", "vendor", "documentation"}, pkg):
		return badName("%q cannot name a Gem, because %s has a meaning of its own to Go; choose another", name, pkg)
	case pkg == "facet":
		return badName("%q is the name of the engine's own module; choose another", name)
	default:
		return checkName("Gem", name)
	}
}

func checkComponentName(name string) error {
	if err := checkName("component", name); err != nil || token.IsExported(name) {
		return err
	}
	return badName("%q cannot name a component, whose name begins with a capital; write %s", name, capitalized(name))
}

func capitalized(name string) string { return strings.ToUpper(name[:1]) + name[1:] }

// importName returns the name under which the templates import a Gem's package.
func importName(pkg string) string {
	taken := []string{"b", "c", "ctx", "debugdraw", "e", "editor", "entity", "fstest", "gem", "gemtest", "geom", "level", "prefab", "t", "testing", "transform", "w"}
	if slices.Contains(taken, pkg) || types.Universe.Lookup(pkg) != nil {
		return pkg + "gem"
	}
	return pkg
}

var notInModulePath = regexp.MustCompile(`[^a-z0-9]+`)

// defaultModulePath uses the domain that is reserved for examples, so that it
// can be neither a package of Go's nor someone's real module.
func defaultModulePath(project string) string {
	path := "example.com/" + strings.Trim(notInModulePath.ReplaceAllString(strings.ToLower(project), "-"), "-")
	if module.CheckPath(path) != nil {
		return "example.com/game"
	}
	return path
}
