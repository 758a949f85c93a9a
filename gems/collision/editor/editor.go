// Package editor reads the collider components that O3DE's PhysX Gem stores, and
// exports them as those of package collision. Only tools link it.
package editor

import (
	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gem"
	"github.com/facet-engine/facet/gems/collision"
	"github.com/facet-engine/facet/gems/scale"
	"github.com/facet-engine/facet/geom"
	"github.com/facet-engine/facet/transform"
)

// Gem declares the module.
var Gem = gem.Declare("Collision.Editor", func() *gem.Module {
	return &gem.Module{Components: []entity.Type{primitiveType, shapeType, characterType, staticBodyType, rigidBodyType}}
})

// The defaults are O3DE's, which leaves them out of its files.
var (
	defaultConfiguration = configuration{Rotation: geom.Quat{W: 1}, Simulated: true, InSceneQueries: true}
	defaultShapes        = shapes{
		BoxSize: geom.V3(1, 1, 1), Sphere: sphere{0.5}, Capsule: upright{1, 0.25}, Cylinder: upright{1, 1},
	}

	primitiveType = entity.Define(primitiveCollider{defaultConfiguration, defaultShapes.of(meshAsset)},
		describe("EditorColliderComponent", "{FD429282-A075-4966-857F-D0BBF186CFE6}", "O3DE's primitive collider", collision.Service))
	shapeType = entity.Define(shapeCollider{defaultConfiguration},
		describe("EditorShapeColliderComponent", "{2389DDC7-871B-42C6-9C95-2A679DDA0158}", "O3DE's collider with the form of the entity's shape", collision.Service))
	characterType = entity.Define(characterController{movement{StepHeight: 0.5, MaximumSlopeAngle: 30}, defaultShapes.of(uint8(collision.KindCapsule))},
		describe("EditorCharacterControllerComponent", "{F361E19D-34C7-4E70-BF1B-909F48305702}", "O3DE's character controller", collision.Service))

	staticBodyType = entity.DefineData(struct{}{},
		describe("EditorStaticRigidBodyComponent", "{DA884366-E00D-496B-A9C3-9CBF08B3537E}", "O3DE's colliders need it; Facet's do not"))
	rigidBodyType = entity.DefineData(struct{}{},
		describe("EditorRigidBodyComponent", "{F2478E6B-001A-4006-9D7E-DCB5A6B041DD}", "O3DE's dynamics; in Facet the entity moves only when it is told to"))
)

func describe(name, uuid, description string, provides ...entity.Service) entity.Descriptor {
	return entity.Descriptor{
		Name: name, UUID: uuid, Kind: entity.Editor, Category: "PhysX", Description: description,
		Provides: provides, Requires: []entity.Service{transform.Service}, Dependent: []entity.Service{scale.Service},
	}
}
