package client

import (
	"image"
	"image/color"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/facet-engine/facet/gems/window/internal/scene"
)

// maxBatch is the most quads in one call, so that its buffers stay in the cache.
const maxBatch = 1024

// A painter hands a picture's quads to Ebitengine, in batches of one texture.
type painter struct {
	smooth bool

	white    *scene.Texture
	texture  *scene.Texture // of the batch
	vertices []ebiten.Vertex
	indices  []uint32
}

func (p *painter) paint(screen *ebiten.Image, picture *scene.Picture) {
	if p.white == nil {
		pixel := image.NewGray(image.Rect(0, 0, 1, 1))
		pixel.Pix[0] = 0xff
		p.white = &scene.Texture{Image: pixel}
		for i := uint32(0); i < 4*maxBatch; i += 4 {
			p.indices = append(p.indices, i, i+1, i+2, i, i+2, i+3)
		}
	}
	target := screen.SubImage(picture.Viewport).(*ebiten.Image)
	b := picture.Background
	target.Fill(color.RGBA{R: channel(b.R), G: channel(b.G), B: channel(b.B), A: 0xff})
	for q := range picture.All() {
		if q.Texture != p.texture || len(p.vertices) == 4*maxBatch {
			p.flush(target)
			p.texture = q.Texture
		}
		p.add(q)
	}
	p.flush(target)
}

func (p *painter) add(q *scene.Quad) {
	// Staying inside a frame keeps its neighbours in the sheet from showing.
	source, inset := q.Source, float32(1.0/128)
	switch {
	case q.Texture == nil:
		source, inset = image.Rect(0, 0, 1, 1), 0.5
	case q.Texture.Smooth:
		inset = 0
	case p.smooth:
		inset = 0.5
	}
	left, right := float32(source.Min.X)+inset, float32(source.Max.X)-inset
	top, bottom := float32(source.Min.Y)+inset, float32(source.Max.Y)-inset
	for i, from := range [4]scene.Point{{X: left, Y: top}, {X: right, Y: top}, {X: right, Y: bottom}, {X: left, Y: bottom}} {
		p.vertices = append(p.vertices, ebiten.Vertex{
			DstX: q.Corners[i].X, DstY: q.Corners[i].Y, SrcX: from.X, SrcY: from.Y,
			ColorR: q.Color[0], ColorG: q.Color[1], ColorB: q.Color[2], ColorA: q.Color[3],
		})
	}
}

func (p *painter) flush(target *ebiten.Image) {
	if len(p.vertices) == 0 {
		return
	}
	texture, options := p.texture, ebiten.DrawTrianglesOptions{DisableMipmaps: true}
	if texture == nil {
		texture = p.white
	} else if p.smooth || texture.Smooth {
		options.Filter = ebiten.FilterLinear
	}
	if texture.Copy == nil {
		texture.Copy, texture.Image = ebiten.NewImageFromImage(texture.Image), nil
	}
	target.DrawTriangles32(p.vertices, p.indices[:len(p.vertices)/4*6], texture.Copy.(*ebiten.Image), &options)
	p.vertices = p.vertices[:0]
}

func channel(x float64) uint8 { return uint8(min(max(x, 0), 1)*0xff + 0.5) }
