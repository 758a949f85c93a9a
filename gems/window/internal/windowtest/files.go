// Package windowtest has what the Window Gem's tests share: a small game's files.
package windowtest

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"math"
	"testing/fstest"
)

// The colours of the frames of sheet.png, which are 8 pixels on a side. Each has a
// white square in its top left quarter.
var (
	Red    = color.RGBA{0xe0, 0x30, 0x30, 0xff}
	Green  = color.RGBA{0x30, 0xa0, 0x40, 0xff}
	Blue   = color.RGBA{0x30, 0x50, 0xd0, 0xff}
	Yellow = color.RGBA{0xf0, 0xd0, 0x20, 0xff}
)

// Level has a red hero, 2 units wide, at the centre of a green floor with a blue
// wall, and a score on the screen. A unit is 30 pixels.
const Level = `{
"ContainerEntity": {"Id": "ContainerEntity", "Name": "Main", "Components": {"T": {"$type": "TransformComponent", "Id": 1}}},
"Entities": {
 "map": {"Id": "map", "Name": "Map", "Components": {
  "T": {"$type": "TransformComponent", "Id": 1, "Parent Entity": "ContainerEntity", "Transform Data": {"Translate": [-12, 4, 0], "UniformScale": 4}},
  "M": {"$type": "Tiles", "Id": 2, "Image": "sheet.png", "FrameWidth": 8, "FrameHeight": 8, "Rows": ["#.....#", "#.....#", "#.....#"], "Legend": {".": 1, "#": 2}},
  "S": {"$type": "Sound", "Id": 3, "File": "tone.wav", "Loop": true}}},
 "hero": {"Id": "hero", "Name": "Hero", "Components": {
  "T": {"$type": "TransformComponent", "Id": 1, "Parent Entity": "ContainerEntity"},
  "G": {"$type": "TagComponent", "Id": 2, "Tags": ["hero"]},
  "S": {"$type": "Sprite", "Id": 3, "Image": "sheet.png", "FrameWidth": 8, "FrameHeight": 8, "Size": [2, 2]}}},
 "ball": {"Id": "ball", "Name": "Ball", "Components": {
  "T": {"$type": "TransformComponent", "Id": 1, "Parent Entity": "ContainerEntity", "Transform Data": {"Translate": [6, 3, 0]}},
  "S": {"$type": "SphereShapeComponent", "Id": 2},
  "L": {"$type": "Text", "Id": 3, "Text": "a ball", "Align": "Center", "Offset": [0, 1]}}},
 "score": {"Id": "score", "Name": "Score", "Components": {
  "L": {"$type": "Text", "Id": 1, "Text": "Score: 120\nLevel één", "OnScreen": true, "Offset": [20, 24]},
  "C": {"$type": "Camera2D", "Id": 2, "Background": [0.1, 0.1, 0.2, 1]}}}
}}`

// Files returns sheet.png, tone.wav and main.prefab, which is [Level].
func Files() fstest.MapFS {
	return fstest.MapFS{"sheet.png": {Data: Sheet(Red, Green, Blue, Yellow)}, "tone.wav": {Data: Tone(22050, 2205)}, "main.prefab": {Data: []byte(Level)}}
}

// Sheet returns a PNG file with a frame in each colour.
func Sheet(colors ...color.RGBA) []byte {
	sheet := image.NewRGBA(image.Rect(0, 0, 8*len(colors), 8))
	for i, c := range colors {
		draw.Draw(sheet, image.Rect(8*i, 0, 8*i+8, 8), image.NewUniform(c), image.Point{}, draw.Src)
		draw.Draw(sheet, image.Rect(8*i+1, 1, 8*i+3, 3), image.White, image.Point{}, draw.Src)
	}
	var file bytes.Buffer
	_ = png.Encode(&file, sheet) // a buffer takes all
	return file.Bytes()
}

// Tone returns a WAV file, in mono, of a sine wave at 440 Hz and half the full height.
func Tone(rate, samples uint32) []byte {
	const pcm, mono, sampleSize = 1, 1, 2
	file := binary.LittleEndian.AppendUint32([]byte("RIFF"), 36+sampleSize*samples)
	file, _ = binary.Append(append(file, "WAVEfmt "...), binary.LittleEndian, []uint32{16, mono<<16 | pcm, rate, sampleSize * rate, 16<<16 | sampleSize})
	file = binary.LittleEndian.AppendUint32(append(file, "data"...), sampleSize*samples)
	for i := range samples {
		file = binary.LittleEndian.AppendUint16(file, uint16(int16(math.Sin(2*math.Pi*440*float64(i)/float64(rate))*(1<<14))))
	}
	return file
}
