package client

import (
	"io"
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/ebitengine/oto/v3"

	"github.com/facet-engine/facet/gems/window/internal/sound"
)

// speakers is the machine's sound device. It uses Oto, the library under
// Ebitengine's audio, because that ends the game where there is no device.
type speakers struct {
	context atomic.Pointer[oto.Context] // once it is ready
}

func openSpeakers(name string, log *slog.Logger) *speakers {
	s := new(speakers)
	context, ready, err := oto.NewContext(&oto.NewContextOptions{
		SampleRate: sound.SampleRate, ChannelCount: 2, Format: oto.FormatFloat32LE, ApplicationName: name,
	})
	settled := make(chan struct{})
	go func() {
		defer close(settled)
		if err == nil {
			<-ready
			err = context.Err()
		}
		if err != nil {
			log.Info("there is no sound device, so the game is silent")
			log.Debug("opening the sound device", "error", err)
			return
		}
		s.context.Store(context)
	}()
	// The first sounds are worth a short wait. A browser waits for a click or a key.
	select {
	case <-settled:
	case <-time.After(300 * time.Millisecond):
	}
	return s
}

// NewPlayer implements [sound.Device].
func (s *speakers) NewPlayer(stream io.Reader) sound.Player {
	context := s.context.Load()
	if context == nil || context.Err() != nil {
		return nil
	}
	return context.NewPlayer(stream)
}
