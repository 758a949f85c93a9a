package entity

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/google/uuid"

	"github.com/facet-engine/facet/entity/internal/store"
	"github.com/facet-engine/facet/internal/values"
	"github.com/facet-engine/facet/property"
)

// A Kind says where a component type may be used.
type Kind uint8

const (
	// Standard components go on entities.
	Standard Kind = iota
	// Editor components go on the entities of a world that is being edited,
	// and are replaced by standard ones when a prefab is exported.
	Editor
	// System components are singletons of the application. They run in its
	// main world, from before any other world starts until the last has ended.
	System
	// WorldSystem components are singletons of each world. They may require
	// the services of System components.
	WorldSystem
	// Section is the kind of the types from [DefineSection], which are not components.
	Section
)

func (k Kind) String() string {
	return nameOf(k, "standard", "editor", "system", "world system", "section")
}

func (k Kind) singleton() bool { return k == System || k == WorldSystem }

// A Descriptor is what the engine and the editor know about a component type
// besides its fields. Only UUID must be set.
type Descriptor struct {
	// Name is the type's name in files and messages. By default it is the Go type's.
	Name string
	// UUID identifies the type for ever, such as "{5C4D3E2F-1A0B-4C9D-8E7F-6A5B4C3D2E1F}".
	UUID        string
	Category    string // groups the type in the editor's menu
	Description string
	Kind        Kind

	Provides []Service
	// Requires lists services that must be present. Their providers activate first.
	Requires []Service
	// Dependent lists services whose providers activate first if they are present.
	Dependent []Service
	// Incompatible lists services that no other component may provide. A type
	// that lists a service of its own is limited to one for each entity.
	Incompatible []Service

	// Tags select a system component for applications that name one of them.
	Tags []string

	// Transient leaves the type's components out of snapshots, hashes and rewinds.
	// Their entities are still saved; to leave out one, see [TransientType].
	Transient bool

	// Version is stored with each component. Raise it when a property is
	// renamed or changes its meaning.
	Version int
	// Upgrade rewrites the stored fields of a component saved at an older
	// version into the form of the current one. The map holds what
	// encoding/json would decode, with each number as a json.Number.
	Upgrade func(from int, fields map[string]any) error
}

// A Type is a component type. [Define], [DefineData] and [DefineDynamic] make them.
type Type interface {
	// Name is short for Descriptor().Name.
	Name() string
	// Descriptor returns the descriptor, with the name filled in and the UUID
	// in braces and capitals. Treat its lists as read-only.
	Descriptor() Descriptor
	// Struct describes the type's properties and state.
	Struct() *property.Type
	// New returns a component that holds a deep copy of the defaults.
	New() Component
	// Err says why the definition is invalid, if it is. Registering or using
	// the type returns the same error.
	Err() error

	info() *typeInfo
}

// typeInfo is a component type with its Go type erased.
type typeInfo struct {
	stored     store.Type
	self       Type
	descriptor Descriptor
	uuid       uuid.UUID
	services   serviceSets
	described  *property.Type
	defaults   pointer
	err        error
	fieldPlans func() []*values.Plan
	attach     func(*World) // of a section

	init, activate func(pointer, Context) error // each may be nil
	deactivate     func(pointer, Context)
}

func (t *typeInfo) inert() bool { return t.init == nil && t.activate == nil && t.deactivate == nil }

func (t *typeInfo) Name() string { return t.descriptor.Name }

// declared is a typeInfo as a [Type]. Go compiles each method of an embedded struct
// again for each instance of a generic type, so [TypeOf] embeds only these few.
type declared struct{ core typeInfo }

func (d *declared) Name() string           { return d.core.Name() }
func (d *declared) Descriptor() Descriptor { return d.core.descriptor }
func (d *declared) Struct() *property.Type { return d.core.described }
func (d *declared) Err() error             { return d.core.err }
func (d *declared) info() *typeInfo        { return &d.core }

func (d *declared) New() Component {
	t := &d.core
	return Component{Type: t.self, Value: t.stored.Box(t.stored.Clone(t.defaults))}
}

// describe completes a type whose storage, defaults and methods are set.
func (t *typeInfo) describe(self Type, d Descriptor, methodErr error) {
	if d.Name == "" {
		d.Name = t.stored.Go.Name()
	}
	for _, list := range []*[]Service{&d.Provides, &d.Requires, &d.Dependent, &d.Incompatible} {
		*list = slices.Clone(*list)
	}
	d.Tags = slices.Clone(d.Tags)
	t.self, t.descriptor, t.services = self, d, newServiceSets(d)
	t.described = &property.Type{Kind: property.Struct, Go: t.stored.Go}
	t.fieldPlans = sync.OnceValue(t.compileFields)
	t.stored.Plan, t.stored.Transient, t.stored.Owner = new(values.Plan), d.Transient, self
	if err := errors.Join(t.checkDescriptor(), t.describeFields(), methodErr); err != nil {
		t.err = fmt.Errorf("%w %s: %w", ErrInvalidType, d.Name, err)
	}
}

func (t *typeInfo) checkDescriptor() (err error) {
	d := &t.descriptor
	if t.uuid, err = uuid.Parse(d.UUID); err != nil || t.uuid == uuid.Nil {
		return fmt.Errorf("%q is not a UUID; give the descriptor a new one, such as %q", d.UUID, formatUUID(uuid.New()))
	}
	d.UUID, t.stored.Key = formatUUID(t.uuid), t.uuid
	switch {
	case d.Name == "" || d.Name != strings.TrimSpace(d.Name) || strings.HasPrefix(d.Name, "{"):
		return fmt.Errorf("%q cannot be written as a type's name in a prefab; set another Name in the descriptor", d.Name)
	case d.Kind > WorldSystem && t.attach == nil:
		return fmt.Errorf("%d is not a kind; use one of the Kind constants", d.Kind)
	case slices.Contains(slices.Concat(d.Provides, d.Requires, d.Dependent, d.Incompatible), ""):
		return errors.New("a service has no name; name it or remove it")
	}
	return nil
}

func formatUUID(id uuid.UUID) string { return "{" + strings.ToUpper(id.String()) + "}" }

func (t *typeInfo) describeFields() error {
	described, err := property.Describe(t.stored.Go)
	if err != nil {
		return err
	}
	if described.Kind != property.Struct {
		return fmt.Errorf("%v is a %v; make it a field of a struct", t.stored.Go, described.Kind)
	}
	t.described, t.stored.Plan = described, values.Compile(described)
	t.defaults = t.stored.Clone(t.defaults)
	if err := described.Check(reflect.ValueOf(t.stored.Box(t.defaults)).Elem()); err != nil {
		return fmt.Errorf("the default of %w", err)
	}
	return nil
}

// A ComponentID tells apart the components of one entity. Zero means none.
type ComponentID uint64

// A Component is a value of a component type. Entities and templates take a
// deep copy of each one that they are given.
type Component struct {
	Type Type
	// ID is kept unless it is zero or another component of the entity has it.
	ID ComponentID
	// Value is a pointer to the type's struct. Nil stands for the defaults.
	Value any
}

// TransientType marks an entity that is not saved, such as a camera or a HUD. A
// snapshot, a hash and a rewind pass over it, and it can be spawned during a
// restore. It must be given when the entity is made.
var TransientType = DefineData(struct{}{}, Descriptor{
	Name: "TransientEntity", UUID: "{5E1F0C5A-7B0D-4F43-9C0B-2A6D3E8F7A11}", Category: "Core", Transient: true,
	Description: "Leaves the entity out of snapshots and rewinds",
})
