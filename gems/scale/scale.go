// Package scale stretches an entity by a different amount on each axis. Unlike
// the transform's uniform scale, this does not reach the entity's children.
package scale

import (
	"github.com/facet-engine/facet/ebus"
	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/geom"
	"github.com/facet-engine/facet/transform"
)

// Service is what the component provides.
const Service entity.Service = "NonUniformScaleService"

// The limits of the scale on each axis.
const (
	least = 0.01
	most  = 1e9
)

// Type is the component's type.
var Type = entity.Define(Component{NonUniformScale: geom.V3(1, 1, 1)}, entity.Descriptor{
	Name: "NonUniformScaleComponent", UUID: "{077A7A44-BC44-4357-840D-E8E193ADE991}", Category: "Core",
	Description: "Stretches this entity, but not its children",
	Provides:    []entity.Service{Service}, Incompatible: []entity.Service{Service},
	Dependent: []entity.Service{transform.Service},
})

// Requests is what can be asked of an active entity's scale. Values are kept
// between 0.01 and 1e9.
type Requests interface {
	Scale() geom.Vec3
	SetScale(geom.Vec3)
}

var (
	// Bus takes the requests.
	Bus = entity.NewBus[Requests]("NonUniformScale", ebus.SingleHandler)
	// NotificationBus tells of each SetScale, with the new scale.
	NotificationBus = entity.NewBus[func(geom.Vec3)]("NonUniformScaleNotification")
)

// Of returns the scale of an active entity, which is 1 on each axis if it has none.
func Of(e entity.Entity) geom.Vec3 {
	if e.Alive() {
		for h := range Bus.At(e.World(), e.ID()) {
			return h.Scale()
		}
	}
	return geom.V3(1, 1, 1)
}

// A Component is an entity's non-uniform scale.
type Component struct {
	NonUniformScale geom.Vec3 `net:"all" doc:"The stretch on each of the entity's own axes"`

	entity entity.Entity
}

// Activate answers requests.
func (c *Component) Activate(ctx entity.Context) error {
	c.entity = ctx.Entity()
	return Bus.Connect(ctx, (*requests)(c))
}

// OnReplicated tells of a scale that a server has set.
func (c *Component) OnReplicated(e entity.Entity) {
	if e.State() == entity.Active {
		for changed := range NotificationBus.At(e.World(), e.ID()) {
			changed(clamp(c.NonUniformScale))
		}
	}
}

type requests Component

func (r *requests) Scale() geom.Vec3 { return clamp(r.NonUniformScale) }

func (r *requests) SetScale(scale geom.Vec3) {
	r.NonUniformScale = clamp(scale)
	for changed := range NotificationBus.At(r.entity.World(), r.entity.ID()) {
		changed(r.NonUniformScale)
	}
}

func clamp(v geom.Vec3) geom.Vec3 {
	return v.Max(geom.V3(least, least, least)).Min(geom.V3(most, most, most))
}
