// Package builtin is the module that every launcher links: the component types
// that O3DE's levels take for granted.
package builtin

import (
	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gem"
	"github.com/facet-engine/facet/gems/camera"
	"github.com/facet-engine/facet/gems/scale"
	"github.com/facet-engine/facet/gems/shape"
	"github.com/facet-engine/facet/gems/tag"
	"github.com/facet-engine/facet/transform"
)

// Gem declares the module.
var Gem = gem.Declare("Facet", func() *gem.Module {
	return &gem.Module{Components: []entity.Type{
		transform.Type, scale.Type, tag.Type, camera.Type, entity.TransientType,
		shape.BoxType, shape.SphereType, shape.CapsuleType, shape.CylinderType,
	}, Buses: []entity.AnyBus{
		entity.Fallback(scale.Bus), entity.Fallback(scale.NotificationBus), entity.Fallback(shape.Bus),
		entity.Fallback(tag.Bus), entity.Fallback(tag.EntityBus),
	}}
})
