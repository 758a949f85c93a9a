package window

import (
	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/property"
	"github.com/facet-engine/facet/tick"
)

// SoundType is the type of a [Sound].
var SoundType = entity.DefineData(Sound{Volume: 1}, only("SoundService", entity.Descriptor{
	UUID: "{B9655626-C5F3-4CD2-828A-19B8FA8B91FA}", Description: "Music, or a sound that plays while its entity is active",
}))

// A Sound plays from when its entity activates, or its file changes, until the
// entity deactivates. With Loop it is music. If another entity takes over the
// same looping file, as in a change of level, the music goes on without a break.
type Sound struct {
	File   property.Asset `net:"all" doc:"A WAV, Ogg Vorbis or MP3 file"`
	Volume float64        `net:"all" min:"0" max:"1" doc:"From 0, which is silent, to 1"`
	Loop   bool           `net:"all" doc:"Start again at the end"`
	Paused bool           `net:"all"`
}

// An Effect is a sound that is played once, to its end.
type Effect struct {
	File   property.Asset `net:"event"`
	Volume float64        `net:"event"`
	// By is the entity that played it.
	By entity.Entity `net:"event"`
}

// EffectBus tells of each effect. The window listens, and so can a test.
var EffectBus = entity.NewWorldBus[func(Effect)]("SoundEffect")

// Play plays a WAV, Ogg Vorbis or MP3 file once, at a volume from 0 to 1. It
// goes on if the entity is destroyed. The empty name plays nothing, and nor does
// input that is being run again.
func Play(ctx entity.Context, file property.Asset, volume float64) {
	if file == "" || tick.Replaying(ctx.World()) {
		return
	}
	for hear := range EffectBus.All(ctx.World()) {
		hear(Effect{File: file, Volume: volume, By: ctx.Entity()})
	}
}
