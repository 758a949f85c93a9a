package prefabdoc

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/geom"
	"github.com/facet-engine/facet/internal/format/jsondoc"
	"github.com/facet-engine/facet/internal/format/propjson"
	"github.com/facet-engine/facet/problem"
)

// A Prefab is a file with its instances expanded and patched, as an editor
// sees it. It is read-only.
type Prefab struct {
	Source    string    // its path in the file system
	File      string    // its name in messages
	Root      *Instance // the file's own entities and instances
	Entities  []*Entity // all of them: parents first, and otherwise in the files' order
	Overrides []Override
	// Problems holds each problem once; see [Prefab.Repeats].
	Problems problem.List

	types     *typeTable
	byPath    map[string]*Entity
	repeats   map[*problem.Problem]int
	decodable int // components in all, of known types
}

// An Instance is one placement of a prefab, or the root file itself.
type Instance struct {
	Alias, Path string // empty for the root
	Source      string
	Position    problem.Position // of its Source, in the file that places it
	Absent      bool             // the source could not be loaded
	Parent      *Instance
	Container   *Entity // nil if the file has none
	Entities    []*Entity
	Instances   []*Instance
	Pointer     jsondoc.Pointer // to it, in the expanded root file
}

// An Entity is one entity of a [Prefab].
type Entity struct {
	Index       int // in [Prefab.Entities]
	Alias, Path string
	Name        string
	Position    problem.Position
	Instance    *Instance // that owns it
	Parent      *Entity
	// Active is IsRuntimeActive.
	Container, EditorOnly, Active bool
	Local, World                  geom.Transform
	Components                    []*Component // live ones first
	JSON                          *jsondoc.Node
}

// A State says whether a component is on its entity.
type State uint8

// The states.
const (
	Live State = iota
	Pending
	Disabled
)

// A Component is one stored component, after patches.
type Component struct {
	Key         string // in Components or the list that holds it; an index, in an array
	State       State
	Bookkeeping bool        // one of O3DE's, which no user adds
	TypeName    string      // as stored, without the UUID or a wrapper
	Type        entity.Type // nil if it is unknown
	ID          entity.ComponentID
	Stored      *jsondoc.Node // with its wrapper, if it has one
	Fields      *jsondoc.Node // the object that holds the properties
	Holder      *Component    // whose list it is in, unless it is live

	partial bool
}

// Position returns where the component is stored.
func (c *Component) Position() problem.Position { return c.Stored.NamePosition() }

// Pointer returns where the component's [Component.Stored] is, from its entity.
func (c *Component) Pointer() jsondoc.Pointer {
	if c.Holder == nil {
		return jsondoc.Pointer{ComponentsMember, c.Key}
	}
	member, _ := held(c.Holder.Type)
	return append(c.Holder.Pointer(), member, c.Key)
}

// FieldsPointer returns where the component's [Component.Fields] is, from its entity.
func (c *Component) FieldsPointer() jsondoc.Pointer {
	if c.Fields != c.Stored {
		return append(c.Pointer(), TemplateMember)
	}
	return c.Pointer()
}

// Pointer returns where the entity is in the expanded root file. For one within
// an instance, the steps after the first two are the path of a patch.
func (e *Entity) Pointer() jsondoc.Pointer {
	if e.Container {
		return append(slices.Clip(e.Instance.Pointer), ContainerMember)
	}
	return append(slices.Clip(e.Instance.Pointer), EntitiesMember, e.Alias)
}

// Find returns the entity's first live component of type t, or nil.
func (e *Entity) Find(t entity.Type) *Component {
	for _, c := range e.Components {
		if c.Type == t && c.State == Live {
			return c
		}
	}
	return nil
}

// Entity returns the entity with an alias path, or nil.
func (p *Prefab) Entity(aliasPath string) *Entity { return p.byPath[aliasPath] }

// Resolve returns the entity that a reference in one of from's components
// names, or nil.
func (p *Prefab) Resolve(from *Entity, reference string) *Entity {
	if from.Instance.Path == "" && !strings.Contains(reference, "/") {
		return p.byPath[reference]
	}
	return p.byPath[path.Join(from.Instance.Path, reference)]
}

// Reference returns how a component of an entity in the instance at the path
// from refers to the entity at the path to.
func Reference(from, to string) string {
	up := ""
	for from != "" && from != "." {
		if rest, ok := strings.CutPrefix(to, from+"/"); ok {
			return up + rest
		}
		up, from = up+"../", path.Dir(from)
	}
	return up + to
}

// ChildOrder returns the entities that e's sort component lists, in display order.
func (p *Prefab) ChildOrder(e *Entity) (order []*Entity) {
	if c := e.Find(SortType); c != nil {
		for _, reference := range orderOf(c.Fields) {
			if child := p.Resolve(e, reference.Text()); child != nil {
				order = append(order, child)
			}
		}
	}
	return order
}

// Repeats returns how often one of the prefab's problems occurs, which is once
// for each time that its file is placed.
func (p *Prefab) Repeats(of *problem.Problem) int { return max(p.repeats[of], 1) }

// Decode returns the value of c, a component of e whose type is known. It asks
// id for the entities that c refers to. So that a prefab's problems stay within
// [MaxProblems], it gives only the component's share of them, and always an
// error if there is one.
func (p *Prefab) Decode(e *Entity, c *Component, id func(*Entity) entity.ID) (entity.Component, problem.List) {
	share := max(MaxProblems/max(p.decodable, 1), 1)
	d := propjson.Decoder{Partial: c.partial, MaxUnknown: share + 1}
	d.Entity = func(reference *jsondoc.Node) entity.ID {
		if target := p.Resolve(e, reference.Text()); target != nil {
			return id(target)
		}
		// Only in an upgraded component is one left that loading did not clear.
		d.Problems = append(d.Problems, warningAt(reference, DanglingRef,
			fmt.Sprintf("%q names no entity, so it is cleared", reference.Text()), `name an entity by its alias, or write ""`))
		return 0
	}
	component := d.Component(c.Type, c.Fields)
	component.ID = c.ID
	if len(d.Problems) > share {
		slices.SortStableFunc(d.Problems, func(a, b *problem.Problem) int { return cmp.Compare(a.Severity, b.Severity) })
		d.Problems = slices.Clone(d.Problems[:share])
		d.Problems[share-1].Message += " (the component has more problems)"
	}
	for _, found := range d.Problems {
		found.Message = fmt.Sprintf("entity %q: %s: %s", Brief(e.Name), Brief(c.TypeName), found.Message)
	}
	return component, d.Problems
}

// UnknownType returns the warning for c, a component of e whose type is unknown.
func (p *Prefab) UnknownType(e *Entity, c *Component) *problem.Problem {
	cause := &UnknownTypeError{Name: c.TypeName}
	cure := "unless it exists only in C++, enable its Gem, and list it in that module's Components"
	if !slices.ContainsFunc(p.types.registered.Types(), func(t entity.Type) bool { return t.Descriptor().Kind == entity.Editor }) {
		cure = "enable its Gem, and list it in that module's Components; if it is an editor component, export the prefab first, as this program has none"
	}
	// A UUID is never typed, so a name beside one is no typo.
	if !strings.Contains(c.Fields.Get("$type").Text(), "{") {
		if cause.Nearest = p.types.nearest(c.TypeName); cause.Nearest != "" {
			cure = fmt.Sprintf("did you mean %q?", cause.Nearest)
		}
	}
	found := warningAt(c.Fields.Get("$type"), UnknownType, fmt.Sprintf("entity %q: %v, so each of that type is skipped", Brief(e.Name), cause), cure)
	found.Err = cause
	return found
}
