package webeditor

import (
	"fmt"
	"math"

	"github.com/facet-engine/facet/editor"
	"github.com/facet-engine/facet/geom"
	"github.com/facet-engine/facet/prefab"
)

// A gesture is what one drag of a gizmo did. The page has poses only to seven digits,
// so it sends the difference, and names the entity that the gizmo was on.
type gesture struct {
	Pivot editor.Key
	Local bool // By and Axis are along the pivot's axes, not the world's

	By   vector
	Grid vector // for each of the world's axes, the step that the pivot is to end on, or zero

	Axis    vector
	Degrees float64

	Factor float64
}

type vector [3]float64

func (v vector) vec() geom.Vec3 { return geom.V3(v[0], v[1], v[2]) }

// drag carries out the command move, rotate or scale, as one step.
func drag(d *editor.Document, command string, keys []editor.Key, g gesture) (editor.Change, error) {
	pivot, ok := d.Entity(g.Pivot)
	if !ok && (g.Pivot != "" || command != "move") {
		return editor.Change{}, fmt.Errorf("entity %q: %w", g.Pivot, editor.ErrNotFound)
	}
	centre, by, axis := pivot.World.Translation, g.By.vec(), g.Axis.vec()
	if g.Local {
		by, axis = pivot.World.Rotation.Rotate(by), pivot.World.Rotation.Rotate(axis)
	}
	switch command {
	case "rotate":
		turn := geom.AxisAngle(axis, geom.Radians(g.Degrees))
		return repose(d, "Rotate", keys, func(t *geom.Transform) {
			t.Translation, t.Rotation = centre.Add(turn.Rotate(t.Translation.Sub(centre))), turn.Mul(t.Rotation)
		})
	case "scale":
		if g.Factor <= 0 {
			return editor.Change{}, fmt.Errorf("%w: entities cannot be scaled by %v", editor.ErrInvalid, g.Factor)
		}
		return repose(d, "Scale", keys, func(t *geom.Transform) {
			t.Translation, t.Scale = centre.Add(t.Translation.Sub(centre).Scale(g.Factor)), t.Scale*g.Factor
		})
	default:
		to := centre.Add(by)
		by = geom.V3(snap(to.X, g.Grid[0]), snap(to.Y, g.Grid[1]), snap(to.Z, g.Grid[2])).Sub(centre)
		return repose(d, "Move", keys, func(t *geom.Transform) { t.Translation = t.Translation.Add(by) })
	}
}

func snap(x, step float64) float64 {
	if step == 0 {
		return x
	}
	return math.Round(x/step) * step
}

// repose changes the world poses of entities. One whose ancestor is among them goes along with that.
func repose(d *editor.Document, label string, keys []editor.Key, change func(*geom.Transform)) (editor.Change, error) {
	chosen := map[editor.Key]bool{}
	for _, key := range keys {
		chosen[key] = true
	}
	carried := func(e editor.Entity) bool {
		for e.Parent != "" && !chosen[e.Parent] {
			e, _ = d.Entity(e.Parent)
		}
		return e.Parent != ""
	}
	return d.Batch(label, func() error {
		for _, key := range keys {
			e, _ := d.Entity(key) // SetPose refuses one that is missing
			if carried(e) {
				continue
			}
			change(&e.World)
			if _, err := d.SetPose(key, e.World); err != nil {
				return err
			}
		}
		return nil
	})
}

// place adds an instance at a position in the world or, given none, at its parent's.
func place(d *editor.Document, ref prefab.Ref, parent editor.Key, at *vector) (editor.Change, error) {
	return d.Batch("", func() error {
		placed, err := d.Place(ref, parent)
		if err == nil && at != nil {
			_, err = repose(d, "", placed.Created, func(t *geom.Transform) { t.Translation = at.vec() })
		}
		return err
	})
}
