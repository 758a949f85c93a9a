package scene

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"image"
	_ "image/jpeg" // for image.Decode
	_ "image/png"
	"io/fs"
	"maps"
	"slices"

	"github.com/facet-engine/facet/gems/window"
	"github.com/facet-engine/facet/gems/window/internal/asset"
	"github.com/facet-engine/facet/problem"
)

// maxSide is the longest side of an image, which graphics cards set a limit to.
const maxSide = 8192

// A Texture is an image that quads are cut from.
type Texture struct {
	Size image.Point
	// Image holds the pixels. A renderer may drop it for a Copy of its own.
	Image image.Image
	Copy  any
	// Smooth asks for blending between pixels, whatever the settings say.
	Smooth bool
}

var images = asset.Format[*Texture]{
	Noun: "image", Cure: fmt.Sprintf("save it again as PNG or JPEG, at most %d pixels on a side", maxSide),
	Decode: func(data []byte) (*Texture, error) {
		c, _, err := image.DecodeConfig(bytes.NewReader(data))
		if err != nil {
			return nil, err
		}
		if min(c.Width, c.Height) < 1 || max(c.Width, c.Height) > maxSide {
			return nil, fmt.Errorf("it is %d by %d pixels", c.Width, c.Height)
		}
		pixels, _, err := image.Decode(bytes.NewReader(data))
		return &Texture{Size: image.Pt(c.Width, c.Height), Image: pixels}, err
	},
}

// Files holds the images and fonts that have been used.
type Files struct {
	images *asset.Cache[*Texture]
	fonts  *asset.Cache[*typeface]
}

// NewFiles returns the files of an application's assets.
func NewFiles(assets fs.FS) *Files { return &Files{images.In(assets), fonts.In(assets)} }

// Refresh reads again what has changed on disk.
func (f *Files) Refresh() error { return errors.Join(f.images.Refresh(), f.fonts.Refresh()) }

// frame returns a frame of a sheet. With no image, the texture is nil.
func (f *Files) frame(sheet window.Sheet, frame int) (*Texture, image.Rectangle, error) {
	if sheet.Image == "" {
		return nil, image.Rect(0, 0, 1, 1), nil
	}
	texture, err := f.images.Get(sheet.Image)
	if err != nil {
		return nil, image.Rectangle{}, err
	}
	source, ok := sheet.Cut(texture.Size, frame)
	if !ok {
		size := texture.Size
		return nil, source, &problem.Problem{
			Message: fmt.Sprintf("the image %q has no frame %d, being %d by %d pixels with frames of %d by %d",
				sheet.Image, frame, size.X, size.Y, cmp.Or(sheet.FrameWidth, size.X), cmp.Or(sheet.FrameHeight, size.Y)),
			Cure: "count frames from 0, or correct FrameWidth and FrameHeight",
		}
	}
	return texture, source, nil
}

// Check returns the first error that drawing a component could meet.
func (f *Files) Check(component any) (err error) {
	switch c := component.(type) {
	case *window.Sprite:
		if _, ok := c.FrameAt(0); !ok {
			return unknownAnimation(c)
		}
		frames := []int{c.Frame}
		for _, name := range slices.Sorted(maps.Keys(c.Animations)) {
			frames = append(frames, c.Animations[name].Frames...)
		}
		return f.checkFrames(c.Sheet, frames)
	case *window.Tiles:
		for _, key := range slices.Concat(slices.Sorted(maps.Keys(c.Legend)), slices.Sorted(maps.Keys(c.Spawns))) {
			if len([]rune(key)) != 1 {
				return &problem.Problem{Message: fmt.Sprintf("%q matches no cell", key), Cure: "give each key of Legend and Spawns one character"}
			}
		}
		return f.checkFrames(c.Sheet, append(slices.Sorted(maps.Values(c.Legend)), 0))
	case *window.Text:
		_, err = f.typeface(c.Font)
	}
	return err
}

func (f *Files) checkFrames(sheet window.Sheet, frames []int) error {
	for _, frame := range frames {
		if _, _, err := f.frame(sheet, frame); err != nil {
			return err
		}
	}
	return nil
}

func unknownAnimation(s *window.Sprite) error {
	return &problem.Problem{
		Message: fmt.Sprintf("the animation %q has no frames", s.Animation),
		Cure:    fmt.Sprintf("list them in Animations, which has %q", slices.Sorted(maps.Keys(s.Animations))),
	}
}
