package prefab

import (
	"reflect"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/internal/values"
	"github.com/facet-engine/facet/property"
)

// A remap points the references of one component at the entities of a spawn.
type remap struct {
	component entity.ComponentID
	plan      *values.Plan
}

// apply replaces each entity reference n in c with ids[n-1].
func (r remap) apply(c entity.Component, ids []entity.ID) {
	values.Visit(r.plan, addressOf(c), property.EntityRef, func(id *entity.ID) {
		if *id > 0 {
			*id = ids[*id-1]
		}
	})
}

// planOf compiles each type's plan once.
func (x *export) planOf(t entity.Type) *values.Plan {
	if x.plans[t] == nil {
		x.plans[t] = values.Compile(t.Struct())
	}
	return x.plans[t]
}

func valueOf(c entity.Component) reflect.Value    { return reflect.ValueOf(c.Value).Elem() }
func addressOf(c entity.Component) values.Pointer { return values.Address(valueOf(c)) }
