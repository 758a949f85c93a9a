package web

import (
	"math"

	"github.com/facet-engine/facet/debugdraw"
	"github.com/facet-engine/facet/geom"
)

// NewFigure converts a figure for the page.
func NewFigure(f debugdraw.Figure) Figure {
	converted := Figure{
		Kind: string(f.Kind), Position: Vector(f.Position), Size: Vector(f.Size), Filled: f.Filled, Text: f.Text,
		Color: [4]float32{finite(f.Color.R), finite(f.Color.G), finite(f.Color.B), finite(f.Color.A)},
	}
	if f.Kind == debugdraw.Line {
		converted.Size = Vector(f.To.Sub(f.Position))
	} else {
		converted.Rotation = Rotation(f.Rotation)
	}
	if p := f.Picture; f.Kind == debugdraw.Image {
		from, to := p.Source.Min, p.Source.Max
		if p.FlipX {
			from.X, to.X = to.X, from.X
		}
		if p.FlipY {
			from.Y, to.Y = to.Y, from.Y
		}
		converted.File, converted.Source, converted.Order = p.File, [4]int{from.X, from.Y, to.X, to.Y}, p.Order
	}
	return converted
}

// Vector converts a vector for the page.
func Vector(v geom.Vec3) [3]float32 { return [3]float32{finite(v.X), finite(v.Y), finite(v.Z)} }

// Rotation converts a rotation for the page. No rotation is the zero value, which is not sent.
func Rotation(q geom.Quat) [4]float32 {
	if q.W == 1 {
		return [4]float32{}
	}
	return [4]float32{finite(q.X), finite(q.Y), finite(q.Z), finite(q.W)}
}

// finite keeps a simulation that has blown up from breaking the JSON.
func finite(x float64) float32 {
	if math.IsNaN(x) {
		return 0
	}
	return float32(max(-math.MaxFloat32, min(x, math.MaxFloat32)))
}
