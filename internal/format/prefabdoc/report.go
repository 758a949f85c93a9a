package prefabdoc

import (
	"errors"
	"slices"
	"strings"

	"github.com/facet-engine/facet/geom"
	"github.com/facet-engine/facet/problem"
)

// MaxRepeats is how many entries of a [Report] may repeat an earlier problem. A
// few small files can place a hundred problems a hundred thousand times.
const MaxRepeats = 100_000

// A Report is a flattened prefab as plain data, for JSON.
type Report struct {
	Entities []ReportedEntity  `json:"entities"` // by path, in byte order
	Problems []ReportedProblem `json:"problems"` // once for each placement of their file
}

// A ReportedEntity has its pose in world space.
type ReportedEntity struct {
	Path       string        `json:"path"`
	Name       string        `json:"name"`
	Parent     *string       `json:"parent"`
	Components []string      `json:"components"` // the type names of the live ones, sorted
	Container  bool          `json:"container"`
	EditorOnly bool          `json:"editor_only"`
	Position   [3]float64    `json:"position"`
	Scale      float64       `json:"scale"`
	Basis      [3][3]float64 `json:"basis"` // the directions of its X, Y and Z axes
}

// A ReportedProblem is a [problem.Problem].
type ReportedProblem struct {
	Kind     problem.Code `json:"kind"`
	Severity string       `json:"severity"`
	File     string       `json:"file"`
	Line     int          `json:"line,omitempty"`
	Column   int          `json:"column,omitempty"`
	Message  string       `json:"message"`
	Cure     string       `json:"cure,omitempty"`
}

// NewReport takes the results of a load. Whatever kept the file itself from
// being read has the kind [Unreadable].
func NewReport(p *Prefab, err error) Report {
	r := Report{Entities: []ReportedEntity{}, Problems: []ReportedProblem{}}
	if problems, failed := errors.AsType[problem.List](err); failed {
		for _, found := range problems {
			reported := reportProblem(found)
			if found.Code != TooLarge {
				reported.Kind = Unreadable
			}
			r.Problems = append(r.Problems, reported)
		}
		return r
	}
	for _, e := range p.Entities {
		r.Entities = append(r.Entities, reportEntity(e))
	}
	slices.SortFunc(r.Entities, func(a, b ReportedEntity) int { return strings.Compare(a.Path, b.Path) })
	spare := MaxRepeats
	for _, found := range p.Problems {
		again := min(p.Repeats(found)-1, spare)
		spare -= again
		r.Problems = append(r.Problems, slices.Repeat([]ReportedProblem{reportProblem(found)}, 1+again)...)
	}
	return r
}

func reportProblem(p *problem.Problem) ReportedProblem {
	return ReportedProblem{p.Code, p.Severity.String(), p.Position.File, p.Position.Line, p.Position.Column, p.Message, p.Cure}
}

func reportEntity(e *Entity) ReportedEntity {
	array := func(v geom.Vec3) [3]float64 { return [3]float64{v.X, v.Y, v.Z} }
	r := ReportedEntity{
		Path: e.Path, Name: e.Name, Components: []string{}, Container: e.Container, EditorOnly: e.EditorOnly,
		Position: array(e.World.Translation), Scale: e.World.Scale,
	}
	for i, axis := range []geom.Vec3{{X: 1}, {Y: 1}, {Z: 1}} {
		r.Basis[i] = array(e.World.Rotation.Rotate(axis))
	}
	if e.Parent != nil {
		r.Parent = &e.Parent.Path
	}
	for _, c := range e.Components {
		if c.State == Live {
			r.Components = append(r.Components, c.TypeName)
		}
	}
	slices.Sort(r.Components)
	return r
}
