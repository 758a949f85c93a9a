package sound

import (
	"encoding/binary"
	"io"
	"math"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/facet-engine/facet/gems/window"
	"github.com/facet-engine/facet/gems/window/internal/windowtest"
	"github.com/facet-engine/facet/gemtest"
	"github.com/facet-engine/facet/property"
)

type fakeDevice struct {
	absent  bool
	players []*fakePlayer
}

type fakePlayer struct {
	io.Reader
	playing bool
	volume  float64
}

func (d *fakeDevice) NewPlayer(stream io.Reader) Player {
	if d.absent {
		return nil
	}
	d.players = append(d.players, &fakePlayer{Reader: stream})
	return d.players[len(d.players)-1]
}

func (p *fakePlayer) Play()               { p.playing = true }
func (p *fakePlayer) Pause()              { p.playing = false }
func (p *fakePlayer) IsPlaying() bool     { return p.playing }
func (p *fakePlayer) SetVolume(v float64) { p.volume = v }
func (*fakePlayer) Err() error            { return nil }

func start(t *testing.T, files fstest.MapFS) (*gemtest.World, *Mixer, *fakeDevice) {
	t.Helper()
	w, device := gemtest.Options{Assets: files}.New(t, window.Gem), new(fakeDevice)
	m, err := NewMixer(w.Context(), device)
	if err != nil {
		t.Fatal(err)
	}
	return w, m, device
}

func TestMusicLastsAsLongAsAnEntityHasIt(t *testing.T) {
	w, m, device := start(t, windowtest.Files())
	expect := func(when string, playing ...bool) {
		t.Helper()
		if err := m.Update(); err != nil || !slices.EqualFunc(device.players, playing, func(p *fakePlayer, on bool) bool { return p.playing == on }) {
			t.Fatalf("%s: %d players, want %v; %v", when, len(device.players), playing, err)
		}
	}
	music := window.SoundType.With(window.Sound{File: "tone.wav", Volume: 0.5, Loop: true})
	first := w.Spawn("First", music)
	device.absent = true
	expect("before the device is ready")
	device.absent, m.Volume = false, 0.5
	expect("once it is", true)
	first.Destroy()
	second := w.Spawn("Second", music)
	expect("after a change of level", true)
	window.SoundType.Get(second).Paused = true
	expect("paused", false)
	window.SoundType.Get(second).Paused = false
	expect("resumed", true)
	second.Deactivate()
	expect("at the end", false)
	if n, err := io.CopyN(io.Discard, device.players[0], SecondSize); err != nil || device.players[0].volume != 0.25 {
		t.Errorf("it played %d bytes at the volume %v: %v", n, device.players[0].volume, err)
	}
}

func TestAnEffectKeepsItsPitchAndLength(t *testing.T) {
	for _, rate := range []uint32{8000, SampleRate, 48000} {
		w, _, device := start(t, fstest.MapFS{"a.wav": {Data: windowtest.Tone(rate, rate/10)}})
		window.Play(w.Context(), "a.wav", 1)
		window.Play(w.Context(), "a.wav", 1)
		if len(device.players) != 1 {
			t.Fatalf("there are %d players", len(device.players))
		}
		data, err := io.ReadAll(device.players[0])
		if err != nil || len(data) != SecondSize/10 {
			t.Fatalf("at %d, it is %d bytes: %v", rate, len(data), err)
		}
		for i := 100; i < 4000; i++ {
			right := math.Float32frombits(binary.LittleEndian.Uint32(data[8*i+4:]))
			if want := math.Sin(2*math.Pi*440*float64(i)/SampleRate) / 2; math.Abs(float64(right)-want) > 0.03 {
				t.Fatalf("at %d, sample %d is %v, want %v", rate, i, right, want)
			}
		}
	}
}

func TestABadSoundIsAnErrorWithNoDeviceToo(t *testing.T) {
	files := fstest.MapFS{
		"text.wav": {Data: []byte("version 1")}, "empty.wav": {}, "silent.wav": {Data: windowtest.Tone(8000, 0)},
		"cut.wav": {Data: windowtest.Tone(8000, 80)[:30]}, "cut.ogg": {Data: []byte("OggS\x00")}, "cut.mp3": {Data: []byte("ID3\x04")},
	}
	for _, name := range []property.Asset{"gone.wav", "text.wav", "empty.wav", "silent.wav", "cut.wav", "cut.ogg", "cut.mp3"} {
		w, m, device := start(t, files)
		device.absent = true
		w.Spawn("Radio", window.SoundType.With(window.Sound{File: name}))
		if err := m.Update(); err == nil || !strings.HasPrefix(err.Error(), `entity "Radio": Sound: the sound "`+string(name)) || Check(files, name) == nil {
			t.Errorf("%s: got %v, and from a check %v", name, err, Check(files, name))
		}
	}
}
