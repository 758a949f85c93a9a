package webeditor_test

import (
	"bytes"
	"cmp"
	"image"
	"image/color"
	"image/png"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gems/internal/webtest"
	"github.com/facet-engine/facet/gems/window"
)

var red, green, blue = color.RGBA{R: 255, A: 255}, color.RGBA{G: 255, A: 255}, color.RGBA{B: 255, A: 255}

// stripes returns a PNG file of one row of pixels.
func stripes(t *testing.T, colors ...color.RGBA) string {
	row := image.NewRGBA(image.Rect(0, 0, len(colors), 1))
	for x, c := range colors {
		row.Set(x, 0, c)
	}
	var file bytes.Buffer
	if err := png.Encode(&file, row); err != nil {
		t.Fatal(err)
	}
	return file.String()
}

func TestOnlyImagesAmongTheAssetsAreServed(t *testing.T) {
	p, picture := newProject(t), stripes(t, red)
	for name, text := range map[string]string{"a #1.PNG": picture, "secret.png": "a password", "page.png": "<html>", "picture.txt": picture} {
		p.write(name, text)
	}
	outside := filepath.Join(t.TempDir(), "outside.png")
	if err := os.WriteFile(outside, []byte(picture), 0o600); err != nil {
		t.Fatal(err)
	}
	above, _ := filepath.Rel(p.Folder, outside)
	server := p.serve()
	for _, name := range []string{"a #1.PNG", "secret.png", "page.png", "picture.txt", arenaLevel, "Levels", "", outside, filepath.ToSlash(above)} {
		response, err := http.Get(server.URL + "image?file=" + url.QueryEscape(name))
		if err != nil {
			t.Fatal(err)
		}
		body, _ := io.ReadAll(response.Body)
		response.Body.Close()
		if name == "a #1.PNG" && string(body) != picture || name != "a #1.PNG" && response.StatusCode != http.StatusNotFound {
			t.Errorf("%q: got %s, %q", name, response.Status, body)
		}
	}
}

func TestTheViewportShowsSpritesOverTiles(t *testing.T) {
	p := newProject(t)
	p.types, p.Level = []entity.Type{window.SpriteType, window.TilesType}, "Levels/flat.prefab"
	p.write("sheet.png", stripes(t, red, green, blue, blue))
	p.write(p.Level, `{"ContainerEntity": {"Id": "ContainerEntity", "Name": "Flat", "Components": {"T": {"$type": "TransformComponent", "Id": 1}}},
	"Entities": {
	 "hero": {"Id": "hero", "Name": "Hero", "Components": {
	  "T": {"$type": "TransformComponent", "Id": 1, "Parent Entity": "ContainerEntity", "Transform Data": {"Translate": [1, 0, 0]}},
	  "S": {"$type": "Sprite", "Id": 2, "Image": "sheet.png", "FrameWidth": 2, "FlipX": true}}},
	 "map": {"Id": "map", "Name": "Map", "Components": {
	  "T": {"$type": "TransformComponent", "Id": 1, "Parent Entity": "ContainerEntity"},
	  "M": {"$type": "Tiles", "Id": 2, "Image": "sheet.png", "FrameWidth": 1, "Rows": ["...", "#.."], "Legend": {"#": 0, ".": 2}}}}}}`)
	b := webtest.OpenWithWebGL(t, p.serve().URL)
	b.Wait(`state.entities.size === 3`)
	b.Eval(`$("#viewport").focus()`)
	b.Type("7f")
	width, _ := b.Point(`({x: innerWidth, y: innerHeight})`)
	shows := func(position string, want color.RGBA) {
		t.Helper()
		for deadline := time.Now().Add(time.Minute); ; {
			x, y := onScreen(b, position)
			file, failed := b.Screenshot()
			page, err := png.Decode(bytes.NewReader(file))
			if err := cmp.Or(failed, err); err != nil {
				t.Fatal(err)
			}
			zoom := float64(page.Bounds().Dx()) / width
			if got := color.RGBAModel.Convert(page.At(int(x*zoom), int(y*zoom))); got == want {
				return
			} else if time.Now().After(deadline) {
				t.Fatalf("at %s the page shows %v, want %v", position, got, want)
			}
		}
	}
	shows("0.75, 0.1, 0", green)
	shows("1.25, 0.1, 0", red)
	shows("1.25, 0.4, 0", blue)
	shows("0.1, -1.1, 0", red)

	b.Mouse("left").Click(onScreen(b, "1.25, 0.1, 0"))
	b.Expect(`[...state.selection].join()`, "hero")

	p.write("sheet.png", stripes(t, green, green, blue, blue))
	b.Eval(`dispatchEvent(new Event("focus"))`)
	shows("0.1, -1.1, 0", green)
}
