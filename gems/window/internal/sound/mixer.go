// Package sound plays what a world asks to be heard. It only reads the world.
package sound

import (
	"cmp"
	"io"
	"slices"

	"github.com/hajimehoshi/ebiten/v2/audio"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gem"
	"github.com/facet-engine/facet/gems/window"
	"github.com/facet-engine/facet/gems/window/internal/asset"
	"github.com/facet-engine/facet/property"
)

// maxEffects is how many effects sound at once. Another cuts off the oldest.
const maxEffects = 32

// A Device plays streams.
type Device interface {
	// NewPlayer returns a paused player, or nil while nothing can be heard.
	NewPlayer(io.Reader) Player
}

// A Player plays one stream.
type Player interface {
	Play()
	Pause()
	IsPlaying() bool
	SetVolume(float64)
	Err() error
}

// A Mixer keeps a device's players in step with a world.
type Mixer struct {
	// Volume multiplies that of every sound.
	Volume float64

	world   *entity.World
	device  Device
	clips   *asset.Cache[*clip]
	sounds  *entity.Query1[window.Sound]
	voices  map[entity.ID]*voice
	effects []*voice
	started []property.Asset // the effects since the last update
	err     error
}

// A voice is one playing of a file.
type voice struct {
	window.Sound
	owner  entity.Entity
	player Player // nil while nothing can be heard
	begun  bool
}

// NewMixer returns the mixer of ctx's world, which hears its effects until ctx ends.
func NewMixer(ctx entity.Context, device Device) (*Mixer, error) {
	w := ctx.World()
	m := &Mixer{
		Volume: 1, world: w, device: device, clips: clips.In(gem.HostOf(w).Assets),
		sounds: entity.NewQuery1(w, window.SoundType), voices: map[entity.ID]*voice{},
	}
	ctx.OnEnd(func() {
		for _, v := range m.voices {
			v.stop()
		}
		for _, v := range m.effects {
			v.stop()
		}
	})
	return m, window.EffectBus.Connect(ctx, m.Play)
}

// Refresh reads again what has changed on disk, for the next time that it plays.
func (m *Mixer) Refresh() error { return m.clips.Refresh() }

// Play starts an effect. [Mixer.Update] returns its error.
func (m *Mixer) Play(e window.Effect) {
	if slices.Contains(m.started, e.File) {
		return // together they would only be louder
	}
	m.started = append(m.started, e.File)
	v := &voice{owner: e.By}
	if err := m.sustain(v, window.Sound{File: e.File, Volume: e.Volume}); err != nil {
		m.err = cmp.Or(m.err, asset.UsedBy(e.By, "Play", err))
	} else if v.player != nil {
		m.effects = append(m.effects, v)
	}
	if len(m.effects) > maxEffects {
		m.effects[0].stop()
		m.effects = m.effects[1:]
	}
}

// Update follows the world's sounds. It returns the first error of any, or of an
// effect, even if there is no device.
func (m *Mixer) Update() error {
	m.started = m.started[:0]
	m.effects = slices.DeleteFunc(m.effects, func(v *voice) bool {
		m.err = cmp.Or(m.err, asset.UsedBy(v.owner, "Play", broken(v.File, v.player.Err())))
		return !v.player.IsPlaying()
	})

	var ended []*voice
	for id, v := range m.voices {
		if s := window.SoundType.Get(v.owner); s == nil || v.owner.State() != entity.Active || s.File != v.File || s.Loop != v.Loop {
			ended = append(ended, v)
			delete(m.voices, id)
		}
	}
	for row := range m.sounds.All() {
		s, v := row.Get(), m.voices[row.ID()]
		if s.File == "" {
			continue
		}
		if v == nil {
			v = new(voice)
			if i := slices.IndexFunc(ended, func(old *voice) bool { return old.Loop && s.Loop && old.File == s.File }); i >= 0 {
				v = ended[i]
				ended = slices.Delete(ended, i, i+1)
			}
			m.voices[row.ID()], v.owner = v, m.world.Entity(row.ID())
		}
		m.err = cmp.Or(m.err, asset.UsedBy(v.owner, "Sound", m.sustain(v, *s)))
	}
	for _, v := range ended {
		v.stop()
	}
	return m.err
}

// sustain makes a voice do what a sound says. Music starts once it can be heard,
// as after a first click in a browser. Any other sound has had its chance.
func (m *Mixer) sustain(v *voice, s window.Sound) error {
	wasPlaying := v.player != nil && !v.Paused
	if v.Sound = s; v.player == nil && (s.Loop || !v.begun) {
		c, err := m.clips.Get(s.File)
		if err != nil {
			return err
		}
		v.player, v.begun = m.device.NewPlayer(&lazyStream{clip: c, loop: s.Loop}), true
	}
	if v.player == nil {
		return nil
	}
	v.player.SetVolume(fraction(s.Volume) * fraction(m.Volume))
	if s.Paused {
		v.player.Pause()
	} else if !wasPlaying {
		v.player.Play()
	}
	return broken(s.File, v.player.Err())
}

func (v *voice) stop() {
	if v.player != nil {
		v.player.Pause()
	}
}

func fraction(x float64) float64 {
	if x > 0 {
		return min(x, 1)
	}
	return 0
}

// A lazyStream opens its clip when it is first read, which without a device is never.
type lazyStream struct {
	clip   *clip
	loop   bool
	stream io.Reader
}

func (l *lazyStream) Read(p []byte) (int, error) {
	if l.stream == nil {
		stream, length, err := l.clip.open()
		if err != nil {
			return 0, err
		}
		if l.stream = stream; l.loop {
			l.stream = audio.NewInfiniteLoopF32(stream, length)
		}
	}
	return l.stream.Read(p)
}
