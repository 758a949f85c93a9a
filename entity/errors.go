package entity

import (
	"errors"
	"fmt"
	"strings"

	"github.com/facet-engine/facet/problem"
)

// Errors to test for with errors.Is.
var (
	ErrInvalidType         = errors.New("invalid component type")
	ErrDuplicateType       = errors.New("duplicate component type")
	ErrWrongKind           = errors.New("wrong kind of component")
	ErrMissingService      = errors.New("missing service")
	ErrIncompatibleService = errors.New("incompatible service")
	ErrServiceCycle        = errors.New("service cycle")
	ErrNoComponent         = errors.New("no such component")
	ErrDestroyed           = errors.New("the entity does not exist, or was destroyed")
	ErrJobsWaiting         = errors.New("jobs wait in the world's queue, and cannot be saved")
	ErrContextEnded        = errors.New("the context has ended; use the one from the latest Activate")
	ErrConnected           = errors.New("this context has another handler at that address; disconnect it first")
	ErrWorldEnded          = errors.New("the world has ended")
	ErrRestoring           = errors.New("nothing can be spawned during a restore or a rewind, which brings back what was spawned before; check Context.Restoring")
	ErrLimit               = errors.New("limit reached")
)

// A ServiceError says why a set of components cannot be put in activation order.
type ServiceError struct {
	// Err is [ErrIncompatibleService], [ErrMissingService] or [ErrServiceCycle].
	Err error
	// Entity is the entity's name. It is empty where there is none.
	Entity  string
	Service Service
	// Types holds the type that objects and the one that it objects to; or
	// all that require the missing service; or those on the cycle, in order.
	Types []Type

	system    bool
	providers []string // what could be added, by Registry.Advise
}

func (e *ServiceError) Unwrap() error { return e.Err }

func (e *ServiceError) Error() string { return e.Problem().Error() }

// Problem returns what is wrong apart from what to do, with no position or code.
func (e *ServiceError) Problem() *problem.Problem {
	message, cure := e.explain()
	switch {
	case e.system:
		message = "system components: " + message
	case e.Entity != "":
		message = fmt.Sprintf("entity %q: %s", e.Entity, message)
	}
	return &problem.Problem{Message: message, Cure: cure, Err: e}
}

func (e *ServiceError) explain() (message, cure string) {
	names := make([]string, len(e.Types))
	for i, t := range e.Types {
		names[i] = t.Name()
	}
	switch {
	case len(names) == 0:
		return fmt.Sprint(e.Err), ""
	case errors.Is(e.Err, ErrMissingService):
		verb, where, cure := "requires", "nothing on it", "a component that provides it"
		if len(names) > 1 {
			verb = "require"
		}
		if e.system {
			where, cure = "none of them", "a Gem whose system component provides it"
		}
		if len(e.providers) > 0 {
			cure = strings.Join(e.providers, " or ")
		}
		return fmt.Sprintf("%s %s %s, which %s provides", strings.Join(names, " and "), verb, e.Service, where), "add " + cure
	case errors.Is(e.Err, ErrServiceCycle):
		return fmt.Sprintf("%s > %s: each needs a service of the next, starting with %s, so none can activate first",
			strings.Join(names, " > "), names[0], e.Service), "drop one of those needs"
	case e.Types[0] == e.Types[len(names)-1]:
		return fmt.Sprintf("%s allows only one provider of %s, and there are two", names[0], e.Service), "remove one " + names[0]
	default:
		return fmt.Sprintf("%s is incompatible with %s, which %s provides", names[0], e.Service, names[len(names)-1]), "remove one of them"
	}
}

// wrongKind reports a component whose kind does not suit its use.
func wrongKind(message, cure string) error {
	return &problem.Problem{Message: fmt.Sprintf("%v: %s", ErrWrongKind, message), Cure: cure, Err: ErrWrongKind}
}

// A ComponentError is an error or a panic in a component's code.
type ComponentError struct {
	Entity    string // its name; empty for a system component
	Type      Type
	Component ComponentID
	Gem       string // that registered the type, if the world has a registry
	Method    string // such as "Activate"
	Err       error  // what the method returned, or a *PanicError
}

func (e *ComponentError) Unwrap() error { return e.Err }

func (e *ComponentError) Error() string {
	where := "system component "
	if e.Entity != "" {
		where = fmt.Sprintf("entity %q: ", e.Entity)
	}
	return fmt.Sprintf("%s%s failed in %s: %v", where, withGem(e.Type, e.Gem), e.Method, e.Err)
}

func withGem(t Type, gem string) string {
	if gem == "" {
		return t.Name()
	}
	return fmt.Sprintf("%s (Gem %s)", t.Name(), gem)
}
