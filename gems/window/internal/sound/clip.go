package sound

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"

	"github.com/hajimehoshi/ebiten/v2/audio"
	"github.com/hajimehoshi/ebiten/v2/audio/mp3"
	"github.com/hajimehoshi/ebiten/v2/audio/vorbis"
	"github.com/hajimehoshi/ebiten/v2/audio/wav"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gems/window/internal/asset"
	"github.com/facet-engine/facet/problem"
	"github.com/facet-engine/facet/property"
)

const (
	// SampleRate is that of every stream. A sample is two float32s, left and right.
	SampleRate = 44100
	// SecondSize is the bytes in a second of a stream.
	SecondSize = SampleRate * 8
	// maxKept is the size up to which a clip is decoded once, and not as it plays.
	maxKept = 3 * SecondSize
)

var errDamaged = errors.New("it is damaged")

// A clip is a sound file.
type clip struct {
	file    []byte
	samples []byte // if it is short
}

var clips = asset.Format[*clip]{
	Noun: "sound", Cure: "save it again as a 16-bit WAV, Ogg Vorbis or MP3, in mono or stereo",
	Decode: func(file []byte) (*clip, error) {
		c := &clip{file: file}
		stream, length, err := c.open()
		if err == nil && length <= maxKept {
			c.samples, err = io.ReadAll(stream)
			if err == nil && len(c.samples) == 0 {
				err = errors.New("it is empty")
			}
		}
		return c, err
	},
}

type decoder interface {
	io.ReadSeeker
	Length() int64
	SampleRate() int
}

// open returns a new stream and its size. The content says what format it has,
// whatever the file's name.
func (c *clip) open() (stream io.ReadSeeker, length int64, err error) {
	var d decoder
	switch file := bytes.NewReader(c.file); {
	case c.samples != nil:
		return bytes.NewReader(c.samples), int64(len(c.samples)), nil
	case bytes.HasPrefix(c.file, []byte("RIFF")):
		d, err = wav.DecodeF32(file)
	case bytes.HasPrefix(c.file, []byte("OggS")):
		d, err = vorbis.DecodeF32(file)
	case bytes.HasPrefix(c.file, []byte("ID3")) || len(c.file) > 0 && c.file[0] == 0xff:
		d, err = mp3.DecodeF32(file)
	default:
		err = errors.New("its format is unknown")
	}
	switch {
	case err != nil:
		return nil, 0, err
	case d.SampleRate() == SampleRate:
		return guarded{d}, d.Length(), nil
	case d.SampleRate() < 1000:
		return nil, 0, fmt.Errorf("it has %d samples a second", d.SampleRate())
	}
	resampled, ok := audio.ResampleReaderF32(d, d.Length(), d.SampleRate(), SampleRate).(io.ReadSeeker)
	if !ok {
		return nil, 0, errors.New("it cannot be resampled")
	}
	return guarded{resampled}, d.Length() / 8 * SampleRate / int64(d.SampleRate()) * 8, nil
}

// A guarded stream turns a decoder's panic into an error, since the device reads
// on a goroutine of its own.
type guarded struct{ io.ReadSeeker }

func (g guarded) Read(p []byte) (n int, err error) {
	if entity.Catch(func() { n, err = g.ReadSeeker.Read(p) }) != nil {
		return 0, errDamaged
	}
	return n, err
}

// Check decodes a sound to its end, and returns what playing it would.
func Check(assets fs.FS, name property.Asset) error {
	c, err := clips.In(assets).Get(name)
	if err != nil {
		return err
	}
	stream, _, err := c.open()
	if err == nil {
		_, err = io.Copy(io.Discard, stream)
	}
	return broken(name, err)
}

// broken describes an error in the middle of a file.
func broken(name property.Asset, err error) error {
	if err == nil {
		return nil
	}
	return &problem.Problem{Message: fmt.Sprintf("the sound %q cannot be played: %v", name, err), Cure: clips.Cure, Err: err}
}
