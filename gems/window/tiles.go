package window

import (
	"fmt"
	"image"
	"iter"
	"math"

	"github.com/facet-engine/facet/debugdraw"
	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/geom"
	"github.com/facet-engine/facet/prefab"
	"github.com/facet-engine/facet/transform"
)

// TilesType is the type of [Tiles].
var TilesType = entity.Define(Tiles{Tint: geom.RGB(1, 1, 1)}, only("TilesService", entity.Descriptor{
	UUID: "{40ABE4BA-ABE1-4DA0-BB76-A078C21DF1A9}", Description: "A map, written as rows of characters",
	Requires: []entity.Service{transform.Service},
}))

// Tiles is a map of square cells, one unit wide before the entity's scale. The
// entity is at the centre of the top left cell, so the cell in column x of row y
// is at (x, -y) from it.
type Tiles struct {
	Sheet  `net:"all"`
	Rows   []string              `net:"all" doc:"The map from the top, with a character for each cell"`
	Legend map[string]int        `net:"all,rare" doc:"The frame for each character; any other draws nothing"`
	Spawns map[string]prefab.Ref `doc:"The prefab to spawn at each cell with that character, as a child, on the first activation"`
	Tint   geom.Color            `net:"all" doc:"Multiplies the colours; all zero counts as white"`
	Layer  int                   `net:"all" doc:"A higher layer is in front"`
	Hidden bool                  `net:"all"`

	// Spawned is set once the prefabs have been spawned.
	Spawned bool `net:"all" facet:"state"`

	entity entity.Entity
}

// Activate spawns the prefabs, the first time.
func (t *Tiles) Activate(ctx entity.Context) error {
	t.entity = ctx.Entity()
	if err := debugdraw.Bus.Connect(ctx, t); err != nil || t.Spawned || len(t.Spawns) == 0 {
		return err
	}
	var spawned []entity.ID
	for cell, char := range t.All() {
		ref := t.Spawns[string(char)]
		if ref == "" {
			continue
		}
		instance, err := ref.Spawn(ctx.World(), prefab.Under(ctx.ID()), prefab.At(local(cell)))
		if err != nil {
			for _, root := range spawned {
				transform.DestroyTree(ctx.World().Entity(root))
			}
			return fmt.Errorf("the %q in column %d of row %d: %w", char, cell.X, cell.Y, err)
		}
		spawned = append(spawned, instance.Root)
	}
	t.Spawned = true
	return nil
}

// All yields each cell and its character, row by row.
func (t *Tiles) All() iter.Seq2[image.Point, rune] {
	return func(yield func(image.Point, rune) bool) {
		for y, row := range t.Rows {
			x := 0
			for _, char := range row {
				if !yield(image.Pt(x, y), char) {
					return
				}
				x++
			}
		}
	}
}

// At returns a cell's character, or 0 outside the map.
func (t *Tiles) At(cell image.Point) rune {
	if cell.Y < 0 || cell.Y >= len(t.Rows) {
		return 0
	}
	x := 0
	for _, char := range t.Rows[cell.Y] {
		if x == cell.X {
			return char
		}
		x++
	}
	return 0
}

// Set changes a cell's character. It does nothing outside the map.
func (t *Tiles) Set(cell image.Point, char rune) {
	if t.At(cell) != 0 {
		row := []rune(t.Rows[cell.Y])
		row[cell.X] = char
		t.Rows[cell.Y] = string(row)
	}
}

// Center returns where a cell is in the world, once the entity has activated.
func (t *Tiles) Center(cell image.Point) geom.Vec3 {
	return transform.World(t.entity).Point(local(cell))
}

// Cell returns the cell that a point of the world is in, which may be outside the map.
func (t *Tiles) Cell(point geom.Vec3) image.Point {
	p := transform.World(t.entity).Inverse().Point(point)
	return image.Pt(int(math.Floor(p.X+0.5)), int(math.Floor(0.5-p.Y)))
}

func local(cell image.Point) geom.Vec3 { return geom.V3(float64(cell.X), float64(-cell.Y), 0) }
