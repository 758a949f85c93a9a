package prefabdoc

import (
	"errors"
	"fmt"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/internal/format/jsondoc"
	"github.com/facet-engine/facet/problem"
)

// The problems of a document.
const (
	Unreadable     problem.Code = "unreadable"
	TooLarge       problem.Code = "too_large"
	BadEntity      problem.Code = "bad_entity"
	DuplicateKey   problem.Code = "duplicate_key"
	MissingSource  problem.Code = "missing_source"
	BadSource      problem.Code = "bad_source"
	SourceCycle    problem.Code = "source_cycle"
	StalePatch     problem.Code = "stale_patch"
	FailedPatch    problem.Code = "failed_patch"
	DanglingParent problem.Code = "dangling_parent"
	DanglingOrder  problem.Code = "dangling_order"
	DanglingRef    problem.Code = "dangling_ref"
	ParentCycle    problem.Code = "parent_cycle"
	UnknownType    problem.Code = "unknown_type"
)

// The problems of an export.
const (
	WrongKind           problem.Code = "wrong_kind"
	ExportFailed        problem.Code = "export_failed"
	ExportIncomplete    problem.Code = "export_incomplete"
	EditorOnlyRef       problem.Code = "editor_only_ref"
	MissingService      problem.Code = "missing_service"
	IncompatibleService problem.Code = "incompatible_service"
	MissingAsset        problem.Code = "missing_asset"
	BadAsset            problem.Code = "bad_asset"
	ServiceCycle        problem.Code = "service_cycle"
)

// A SourceError is the cause of a problem with an instance's source.
type SourceError struct {
	Source string
	Err    error // why the file could not be read; nil for a cycle
}

func (e *SourceError) Error() string { return fmt.Sprintf("source %q cannot be loaded", e.Source) }

func (e *SourceError) Unwrap() error { return e.Err }

// An EntityError is the cause of a problem with one entity. It tells which of the
// placements of a prefab has the problem, as a position cannot.
type EntityError struct {
	Path string
	Err  error // may be nil
}

func (e *EntityError) Error() string { return fmt.Sprintf("entity %q has a problem", e.Path) }

func (e *EntityError) Unwrap() error { return e.Err }

// An UnknownTypeError is the cause of an [UnknownType] problem.
type UnknownTypeError struct {
	Name    string
	Nearest string // the registered type that was probably meant, if any
}

func (e *UnknownTypeError) Error() string { return fmt.Sprintf("unknown component type %q", e.Name) }

// CompositionProblem describes the error of putting components together.
func CompositionProblem(at problem.Position, err error) *problem.Problem {
	p := &problem.Problem{Position: at, Code: BadEntity, Message: err.Error(), Err: err}
	if unmet, ok := errors.AsType[*entity.ServiceError](err); ok {
		err = unmet.Problem()
	}
	if cause, ok := errors.AsType[*problem.Problem](err); ok {
		p.Message, p.Cure = cause.Message, cause.Cure
	}
	switch {
	case errors.Is(err, entity.ErrMissingService):
		p.Code = MissingService
	case errors.Is(err, entity.ErrIncompatibleService):
		p.Code = IncompatibleService
	case errors.Is(err, entity.ErrServiceCycle):
		p.Code = ServiceCycle
	case errors.Is(err, entity.ErrWrongKind):
		p.Code = WrongKind
	}
	return p
}

func errorAt(n *jsondoc.Node, code problem.Code, message, cure string) *problem.Problem {
	return &problem.Problem{Position: n.Position(), Code: code, Message: message, Cure: cure}
}

func warningAt(n *jsondoc.Node, code problem.Code, message, cure string) *problem.Problem {
	p := errorAt(n, code, message, cure)
	p.Severity = problem.Warning
	return p
}
