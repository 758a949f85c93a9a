package editor

import (
	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gems/camera"
	"github.com/facet-engine/facet/gems/scale"
	"github.com/facet-engine/facet/gems/shape"
	"github.com/facet-engine/facet/gems/tag"
	"github.com/facet-engine/facet/prefab"
)

// Each editor form embeds its runtime component, and so has the same properties
// and the same behaviour in edit mode. It adds what only O3DE's editor stores.
var (
	scaleType = entity.Define(editorScale{defaults(scale.Type)}, editorOf(scale.Type, "{2933FB4F-B3DA-4CD1-8106-F37300730777}"))
	tagType   = entity.Define(editorTag{}, editorOf(tag.Type, "{5272B56C-6CCC-4118-8539-D881F463ACD1}"))

	cameraType = entity.Define(editorCamera{Component: defaults(camera.Type)},
		editorOf(camera.Type, "{CA11DA46-29FF-4083-B5F6-E02C3A8C3A3D}"))
	boxType = entity.Define(editorBox{Box: defaults(shape.BoxType)},
		editorOf(shape.BoxType, "{2ADD9043-48E8-4263-859A-72E0024372BF}"))
	sphereType = entity.Define(editorSphere{Sphere: defaults(shape.SphereType)},
		editorOf(shape.SphereType, "{2EA56CBF-63C8-41D9-84D5-0EC2BECE748E}"))
	capsuleType = entity.Define(editorCapsule{Capsule: defaults(shape.CapsuleType)},
		editorOf(shape.CapsuleType, "{06B6C9BE-3648-4DA2-9892-755636EF6E19}"))
	cylinderType = entity.Define(editorCylinder{Cylinder: defaults(shape.CylinderType)},
		editorOf(shape.CylinderType, "{D5FC4745-3C75-47D9-8C10-9F89502487DE}"))

	commentType = entity.DefineData(editorComment{}, entity.Descriptor{
		Name: "EditorCommentComponent", UUID: "{5181117D-CD69-4C05-8804-C1FBE5F0C00F}", Kind: entity.Editor,
		Category: "Editor", Description: "A note for whoever edits the level; it is not exported",
	})
)

func defaults[T any](t *entity.TypeOf[T]) T { return *t.New().Value.(*T) }

func editorOf(runtime entity.Type, uuid string) entity.Descriptor {
	d := runtime.Descriptor()
	d.Name, d.UUID, d.Kind = "Editor"+d.Name, uuid, entity.Editor
	return d
}

func export[T any](b *prefab.Builder, t *entity.TypeOf[T], value T) error {
	b.Add(t.With(value))
	return nil
}

type editorComment struct {
	Text string `name:"Configuration" doc:"The note"`
}

type editorScale struct{ scale.Component }

func (e *editorScale) Export(b *prefab.Builder) error { return export(b, scale.Type, e.Component) }

type editorTag struct{ tag.Component }

func (e *editorTag) Export(b *prefab.Builder) error { return export(b, tag.Type, e.Component) }

type editorCamera struct{ camera.Component }

func (e *editorCamera) Export(b *prefab.Builder) error { return export(b, camera.Type, e.Component) }

type gameView struct {
	GameView bool `doc:"Draw the shape in the running game, even if it is not visible in the editor"`
}

type editorBox struct {
	shape.Box
	gameView
}

func (e *editorBox) Export(b *prefab.Builder) error {
	e.Visible = e.Visible || e.GameView
	return export(b, shape.BoxType, e.Box)
}

type editorSphere struct {
	shape.Sphere
	gameView
}

func (e *editorSphere) Export(b *prefab.Builder) error {
	e.Visible = e.Visible || e.GameView
	return export(b, shape.SphereType, e.Sphere)
}

type editorCapsule struct {
	shape.Capsule
	gameView
}

func (e *editorCapsule) Export(b *prefab.Builder) error {
	e.Visible = e.Visible || e.GameView
	return export(b, shape.CapsuleType, e.Capsule)
}

type editorCylinder struct {
	shape.Cylinder
	gameView
}

func (e *editorCylinder) Export(b *prefab.Builder) error {
	e.Visible = e.Visible || e.GameView
	return export(b, shape.CylinderType, e.Cylinder)
}
