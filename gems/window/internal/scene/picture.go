package scene

import (
	"cmp"
	"image"
	"iter"
	"slices"

	"github.com/facet-engine/facet/geom"
)

// A Point is a place in the window, in its own pixels.
type Point struct{ X, Y float32 }

// A Quad is two triangles that share the first and third corners.
type Quad struct {
	// Corners show the top left, top right, bottom right and bottom left of Source.
	Corners [4]Point
	// Color is red, green, blue and alpha, not premultiplied.
	Color [4]float32
	// Texture is nil for a plain colour.
	Texture *Texture
	Source  image.Rectangle
}

// A Picture is all that is visible at one moment.
type Picture struct {
	// Viewport is the part of the window that the screen fills.
	Viewport   image.Rectangle
	Background geom.Color

	quads []Quad
	runs  []run
}

// A run is neighbouring quads of one rank. Sorting runs, rather than quads, costs
// nothing for a crowd on one layer.
type run struct {
	rank
	start, end int
}

// A rank says what is in front.
type rank struct {
	onScreen bool
	kind     kind
	layer    int
	depth    float64
}

type kind uint8

const (
	tileKind kind = iota
	shapeKind
	spriteKind
	textKind
	figureKind
)

func compare(a, b run) int {
	switch {
	case a.onScreen != b.onScreen && a.onScreen:
		return 1
	case a.onScreen != b.onScreen:
		return -1
	case a.layer != b.layer:
		return cmp.Compare(a.layer, b.layer)
	default:
		return cmp.Or(cmp.Compare(a.kind, b.kind), cmp.Compare(a.depth, b.depth), a.start-b.start)
	}
}

// All yields the quads from back to front.
func (p *Picture) All() iter.Seq[*Quad] {
	return func(yield func(*Quad) bool) {
		for _, r := range p.runs {
			for i := r.start; i < r.end; i++ {
				if !yield(&p.quads[i]) {
					return
				}
			}
		}
	}
}

func (p *Picture) sort() { slices.SortFunc(p.runs, compare) }

// add keeps a quad, unless it is out of sight or has a corner that is no number.
func (p *Picture) add(r rank, q *Quad) {
	c, v := &q.Corners, p.Viewport
	if !(max(c[0].X, c[1].X, c[2].X, c[3].X) > float32(v.Min.X) && min(c[0].X, c[1].X, c[2].X, c[3].X) < float32(v.Max.X) &&
		max(c[0].Y, c[1].Y, c[2].Y, c[3].Y) > float32(v.Min.Y) && min(c[0].Y, c[1].Y, c[2].Y, c[3].Y) < float32(v.Max.Y)) {
		return
	}
	if n := len(p.runs); n == 0 || p.runs[n-1].rank != r {
		p.runs = append(p.runs, run{r, len(p.quads), len(p.quads)})
	}
	p.quads = append(p.quads, *q)
	p.runs[len(p.runs)-1].end++
}

// A space maps the world's units, or the screen's pixels, to the window's.
type space struct {
	origin geom.Vec2
	scale  float64
	// down is 1 where Y grows downwards, and else -1.
	down float64
}

func (s *space) point(p geom.Vec2) Point {
	return Point{float32(s.origin.X + p.X*s.scale), float32(s.origin.Y + p.Y*s.scale*s.down)}
}

func (s *space) inverse(p image.Point) geom.Vec2 {
	return geom.V2((float64(p.X)-s.origin.X)/s.scale, (float64(p.Y)-s.origin.Y)/s.scale*s.down)
}

// fit returns the largest rectangle with the screen's proportions, in the middle of a window.
func fit(screen geom.Vec2, window image.Point) image.Rectangle {
	scale := min(float64(window.X)/screen.X, float64(window.Y)/screen.Y)
	size := image.Pt(max(int(screen.X*scale+0.5), 1), max(int(screen.Y*scale+0.5), 1))
	return image.Rectangle{Max: size}.Add(window.Sub(size).Div(2))
}

func color(c geom.Color) [4]float32 {
	return [4]float32{float32(c.R), float32(c.G), float32(c.B), float32(min(max(c.A, 0), 1))}
}

// tint is color, but takes the zero value for white.
func tint(c geom.Color) [4]float32 {
	if c == (geom.Color{}) {
		return [4]float32{1, 1, 1, 1}
	}
	return color(c)
}
