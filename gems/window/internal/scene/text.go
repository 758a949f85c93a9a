package scene

import (
	"image"
	"image/draw"
	"math"
	"strings"
	"sync"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"

	"github.com/facet-engine/facet/gems/window"
	"github.com/facet-engine/facet/gems/window/internal/asset"
	"github.com/facet-engine/facet/geom"
	"github.com/facet-engine/facet/property"
)

const (
	// maxRasterSize is the size in pixels past which a glyph is stretched.
	maxRasterSize = 256
	// maxGlyphPixels bounds the glyphs that are kept, as text that grows makes
	// new ones all the time.
	maxGlyphPixels = 16 << 20
)

type typeface = opentype.Font

var fonts = asset.Format[*typeface]{Noun: "font", Cure: "give a .ttf or .otf file", Decode: opentype.Parse}

var defaultTypeface = sync.OnceValues(func() (*typeface, error) { return opentype.Parse(goregular.TTF) })

func (f *Files) typeface(name property.Asset) (*typeface, error) {
	if name == "" {
		return defaultTypeface()
	}
	return f.fonts.Get(name)
}

// glyphs holds the glyphs that have been rasterised.
type glyphs struct {
	faces  map[faceKey]*face
	pixels int
}

type faceKey struct {
	typeface *typeface
	size     int
}

// A face is a typeface at one size. Its measures are in pixels.
type face struct {
	font.Face
	owner             *glyphs
	glyphs            map[rune]*glyph
	kerning           map[[2]rune]float64
	height, capHeight float64
}

type glyph struct {
	texture *Texture        // nil for a space
	bounds  image.Rectangle // around the pen
	advance float64
}

func (g *glyphs) face(key faceKey) (*face, error) {
	if g.faces == nil || g.pixels > maxGlyphPixels {
		*g = glyphs{faces: map[faceKey]*face{}}
	}
	if f := g.faces[key]; f != nil {
		return f, nil
	}
	sized, err := opentype.NewFace(key.typeface, &opentype.FaceOptions{Size: float64(key.size), DPI: 72})
	if err != nil {
		return nil, err
	}
	m := sized.Metrics()
	f := &face{
		Face: sized, owner: g, glyphs: map[rune]*glyph{}, kerning: map[[2]rune]float64{},
		height: pixels(m.Height), capHeight: math.Abs(pixels(m.CapHeight)),
	}
	g.faces[key] = f
	return f, nil
}

func pixels(n fixed.Int26_6) float64 { return float64(n) / 64 }

func (f *face) glyph(char rune) *glyph {
	g := f.glyphs[char]
	if g == nil {
		// For a character that it lacks, a font gives a box.
		bounds, mask, corner, advance, _ := f.Glyph(fixed.Point26_6{}, char)
		g = &glyph{bounds: bounds, advance: pixels(advance)}
		if !bounds.Empty() {
			kept := image.NewRGBA(image.Rectangle{Max: bounds.Size()})
			draw.Draw(kept, kept.Rect, mask, corner, draw.Src)
			g.texture = &Texture{Size: bounds.Size(), Image: kept, Smooth: true}
		}
		f.glyphs[char] = g
		f.owner.pixels += bounds.Dx()*bounds.Dy() + 1
	}
	return g
}

// walk calls visit, unless it is nil, with each glyph of a line and the pen's
// place. It returns the line's width.
func (f *face) walk(line string, visit func(*glyph, float64)) (pen float64) {
	var pair [2]rune
	for _, char := range line {
		pair = [2]rune{pair[1], char}
		kern, known := f.kerning[pair]
		if !known && pair[0] != 0 {
			kern = pixels(f.Kern(pair[0], char))
			f.kerning[pair] = kern
		}
		g := f.glyph(char)
		if pen += kern; visit != nil && g.texture != nil {
			visit(g, pen)
		}
		pen += g.advance
	}
	return pen
}

var controls = strings.NewReplacer("\r\n", "\n", "\t", "    ")

// lines breaks a text at its newlines and, if width is positive, between words.
func (f *face) lines(text string, width float64) (lines []string) {
	for line := range strings.SplitSeq(controls.Replace(text), "\n") {
		start, end, used := 0, 0, 0.0
		for word := range strings.SplitAfterSeq(line, " ") {
			if width <= 0 {
				break
			}
			if end > start && used+f.walk(strings.TrimSuffix(word, " "), nil) > width {
				lines = append(lines, strings.TrimRight(line[start:end], " "))
				start, used = end, 0
			}
			end, used = end+len(word), used+f.walk(word, nil)
		}
		lines = append(lines, line[start:])
	}
	return lines
}

// addText rasterises at the window's own resolution, so that text is sharp at any size.
func (s *Scene) addText(r rank, text *window.Text, at geom.Vec2, scale float64) error {
	if text.Hidden {
		return nil
	}
	typeface, err := s.Files.typeface(text.Font)
	in, size := s.space(r.onScreen), text.Size
	if size == 0 {
		if size = 0.5; r.onScreen {
			size = 24
		}
	}
	if size *= scale * in.scale; err != nil || !(size >= 1) {
		return err
	}
	raster := math.Round(min(size, maxRasterSize))
	f, err := s.glyphs.face(faceKey{typeface, int(raster)})
	if err != nil {
		return err
	}
	stretch := max(size/maxRasterSize, 1)
	anchor := in.point(at.Add(text.Offset.Scale(scale)))
	for i, line := range f.lines(text.Text, text.Width*scale*in.scale/stretch) {
		left := float64(anchor.X) - f.walk(line, nil)*stretch*float64(text.Align)/2
		baseline := math.Round(float64(anchor.Y) + (f.capHeight/2+float64(i)*f.height)*stretch)
		f.walk(line, func(g *glyph, pen float64) {
			corner := func(x, y int) Point {
				return Point{float32(math.Round(left+pen*stretch) + float64(x)*stretch), float32(baseline + float64(y)*stretch)}
			}
			b := g.bounds
			s.picture.add(r, &Quad{
				Corners: [4]Point{corner(b.Min.X, b.Min.Y), corner(b.Max.X, b.Min.Y), corner(b.Max.X, b.Max.Y), corner(b.Min.X, b.Max.Y)},
				Color:   tint(text.Color), Texture: g.texture, Source: image.Rectangle{Max: g.texture.Size},
			})
		})
	}
	return nil
}
