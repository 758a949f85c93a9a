// Package config reads the setting /Window.
package config

import (
	"fmt"

	"github.com/facet-engine/facet/gem"
	"github.com/facet-engine/facet/problem"
	"github.com/facet-engine/facet/settings"
)

const maxSide = 8192

// Window is the setting.
type Window struct {
	Title         string
	Width, Height int
	Fullscreen    bool
	Smooth        bool
	VSync         bool
	Volume        float64
	DebugDraw     bool
}

// Read returns the setting. With an error, it returns the defaults.
func Read(host gem.Host) (Window, error) {
	defaults := Window{Title: host.Project, Width: 960, Height: 540, VSync: true, Volume: 1}
	w := defaults
	if err := host.Settings.Decode("/Window", &w); err != nil {
		return defaults, err
	}
	if min(w.Width, w.Height) < 1 || max(w.Width, w.Height) > maxSide {
		return defaults, &problem.Problem{
			Code: settings.WrongType, Message: fmt.Sprintf("the settings /Window/Width and /Window/Height are %d and %d", w.Width, w.Height),
			Cure: fmt.Sprintf("give a number of pixels from 1 to %d", maxSide),
		}
	}
	return w, nil
}
