package behavior

import (
	"errors"
	"fmt"
	"strings"

	"github.com/facet-engine/facet/internal/nearest"
)

// Errors to test for with errors.Is.
var (
	// ErrNotFound is a name that no bus, message, type, property, asset or setting has.
	ErrNotFound = errors.New("not found")
	// ErrInvalid is any other mistake in a call, such as a value of the wrong kind.
	ErrInvalid = errors.New("invalid argument")
	// ErrUnhandled is what a [Handler] returns for a message that it has no code for.
	ErrUnhandled = errors.New("the handler passes over this message")
)

// A mistake is an error that matches a sentinel without repeating its words.
type mistake struct {
	sentinel error
	error
}

func (m mistake) Unwrap() []error { return []error{m.sentinel, m.error} }

func invalid(format string, args ...any) error {
	return mistake{ErrInvalid, fmt.Errorf(format, args...)}
}

func notFound(format string, args ...any) error {
	return mistake{ErrNotFound, fmt.Errorf(format, args...)}
}

// suggest says which name to use in place of one that is not known.
func suggest(name string, known []string) string {
	if near := nearest.Name(name, known); near != "" {
		return fmt.Sprintf("use %q", near)
	}
	if len(known) == 0 {
		return "there are none"
	}
	return "use one of " + strings.Join(known, ", ")
}
