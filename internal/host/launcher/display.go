package launcher

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/facet-engine/facet/app"
)

// checkScreenshot refuses a --screenshot that could not be written, or that would
// replace a file of another kind.
func (f *Flags) checkScreenshot() error {
	switch {
	case f.Screenshot == "":
		return nil
	case f.Headless:
		return errors.New("--headless draws nothing for --screenshot; leave one out, and where there is no display use xvfb-run")
	case !strings.EqualFold(filepath.Ext(f.Screenshot), ".png"):
		return fmt.Errorf("--screenshot %s: the picture is a PNG file; end its name with .png", f.Screenshot)
	}
	if _, err := os.Stat(filepath.Dir(f.Screenshot)); err != nil {
		return fmt.Errorf("--screenshot %s: %w; make the folder first", f.Screenshot, err)
	}
	return nil
}

// chooseDisplay makes a module's display the loop, if the run is to be shown.
func (l *launch) chooseDisplay() error {
	display, offered := app.SharedDisplay.Get(l.app.World())
	switch {
	case l.flags.Screenshot != "" && l.loop != nil:
		return errors.New("--screenshot has no picture to write, because the project's main has its own loop; call launch.Main there")
	case l.flags.Screenshot != "" && !offered:
		return errors.New("--screenshot needs a window, which only a client with the Window Gem has; run facet gem enable Window")
	case !offered || l.flags.Headless || l.loop != nil:
		return nil
	case l.arrangement != inMainWorld:
		return errors.New("a window shows the main world, which --worlds leaves empty; add --headless")
	}
	l.loop = func(ctx context.Context, a *app.App) error {
		return display(ctx, a, app.DisplayOptions{Pace: l.flags.pace(), Screenshot: l.flags.Screenshot, Reloaded: l.reloading})
	}
	return nil
}
