// Package camera describes a view of the world, for a renderer or a viewer to
// use. A camera looks along its entity's Y axis, with Z up.
package camera

import (
	"math"

	"github.com/facet-engine/facet/debugdraw"
	"github.com/facet-engine/facet/ebus"
	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/geom"
	"github.com/facet-engine/facet/transform"
)

// Service is what the component provides.
const Service entity.Service = "CameraService"

// Type is the component's type.
var Type = entity.Define(Component{FieldOfView: 75, Near: 0.2, Far: 1024, HalfWidth: 5, AutoActivate: true}, entity.Descriptor{
	Name: "CameraComponent", UUID: "{E2DC7EB8-02D1-4E6D-BFE4-CE652FCB7C7F}", Category: "Camera",
	Description: "A view of the world, along the entity's Y axis",
	Provides:    []entity.Service{Service}, Incompatible: []entity.Service{Service},
	Requires: []entity.Service{transform.Service},
})

// These hold the camera that the world is seen through. A transient one goes in
// front of a saved one, whose state it must not change.
var (
	view          = entity.NewWorldBus[*Component]("ActiveCamera", ebus.SingleHandler)
	transientView = entity.NewWorldBus[*Component]("TransientCamera", ebus.SingleHandler)
)

// A Component is a camera. Its properties may be changed at any time.
type Component struct {
	FieldOfView  float64 `name:"Field of View" in:"Controller/Configuration" min:"0" max:"180" doc:"Degrees from the bottom of the view to the top"`
	Near         float64 `name:"Near Clip Plane Distance" in:"Controller/Configuration" min:"0" doc:"Nothing nearer is seen"`
	Far          float64 `name:"Far Clip Plane Distance" in:"Controller/Configuration" min:"0" doc:"Nothing farther is seen"`
	Orthographic bool    `in:"Controller/Configuration" doc:"See without perspective"`
	HalfWidth    float64 `name:"Orthographic Half Width" in:"Controller/Configuration" min:"0" doc:"Half the width of an orthographic view"`
	AutoActivate bool    `name:"MakeActiveViewOnActivation" in:"Controller/Configuration" doc:"Become the active camera when the entity activates"`

	state
	ctx entity.Context
}

type state struct {
	InUse bool `facet:"state"`
}

// Active returns the camera that w is seen through, if there is one: the latest
// to be made active, unless its entity has deactivated since. When a transient
// one goes, the view returns to the latest that is saved.
func Active(w *entity.World) (*Component, bool) {
	if c, ok := transientView.First(w); ok {
		return c, true
	}
	return view.First(w)
}

// Entity returns the camera's entity, once it has activated.
func (c *Component) Entity() entity.Entity { return c.ctx.Entity() }

// MakeActive makes this the [Active] camera. It does nothing unless the entity is active.
func (c *Component) MakeActive() {
	if c.ctx.Ended() {
		return
	}
	w, bus := c.ctx.World(), view
	if c.Entity().Has(entity.TransientType) {
		bus = transientView
	} else if !c.ctx.Restoring() {
		release(w, transientView)
	}
	release(w, bus)
	c.InUse = bus.Connect(c.ctx, c) == nil
}

func release(w *entity.World, bus entity.WorldBus[*Component]) {
	if former, ok := bus.First(w); ok {
		former.InUse = false
		bus.Disconnect(former.ctx)
	}
}

// Ray returns the ray through a point of the view, from the near plane and with
// a direction of length 1. X runs from -1 at the left to 1 at the right, and Y
// from -1 at the bottom to 1 at the top. Aspect is the view's width over its height.
func (c *Component) Ray(point geom.Vec2, aspect float64) geom.Ray {
	pose := transform.World(c.Entity())
	pose.Scale = 1
	origin := c.offset(point, aspect, c.Near)
	return geom.Ray{Origin: origin, Direction: c.offset(point, aspect, c.Near+1).Sub(origin).Normalize()}.Transformed(pose)
}

// offset returns where a point of the view is, in the camera's space, at a depth.
func (c *Component) offset(point geom.Vec2, aspect, depth float64) geom.Vec3 {
	halfHeight := depth * math.Tan(geom.Radians(c.FieldOfView)/2)
	if c.Orthographic {
		halfHeight = c.HalfWidth / aspect
	}
	return geom.V3(point.X*halfHeight*aspect, depth, point.Y*halfHeight)
}

// Activate makes the camera the active one, if it is set to be.
func (c *Component) Activate(ctx entity.Context) error {
	c.ctx = ctx
	if c.InUse || (c.AutoActivate && !ctx.Restoring()) {
		c.MakeActive()
	}
	return debugdraw.Bus.Connect(ctx, c)
}

// Deactivate leaves the world with no active camera, if this was it.
func (c *Component) Deactivate(entity.Context) { c.InUse = false }

// Draw outlines the first metre of the view.
func (c *Component) Draw(canvas *debugdraw.Canvas) {
	const aspect = 16.0 / 9
	color, pose := geom.RGB(0.6, 0.8, 1), canvas.Pose()
	pose.Scale = 1
	corners := [...]geom.Vec2{{X: -1, Y: -1}, {X: 1, Y: -1}, {X: 1, Y: 1}, {X: -1, Y: 1}}
	for i, corner := range corners {
		far := pose.Point(c.offset(corner, aspect, 1))
		canvas.Line(pose.Point(c.offset(corner, aspect, 0)), far, color)
		canvas.Line(far, pose.Point(c.offset(corners[(i+1)%len(corners)], aspect, 1)), color)
	}
}

// EditDraw is Draw in edit mode.
func (c *Component) EditDraw(canvas *debugdraw.Canvas) { c.Draw(canvas) }
