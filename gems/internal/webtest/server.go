// Package webtest runs an application that serves the page, and drives that page
// in Chromium, for the tests of the editor and the viewer.
package webtest

import (
	"bytes"
	"context"
	"log/slog"
	"regexp"
	"sync"
	"testing"

	"github.com/facet-engine/facet/app"
	"github.com/facet-engine/facet/logbook"
)

// A Server is an application that runs in the test's process.
type Server struct {
	App *app.App
	URL string
	// Stop may be called more than once. The end of the test calls it too.
	Stop func()
}

// Start runs an application on a goroutine of its own. Setup is called just
// before the first frame.
func Start(t testing.TB, c app.Config, setup ...func(*app.App)) *Server {
	t.Helper()
	var output bytes.Buffer
	c.Host.Output = &output
	c.Logger = logbook.Wrap(slog.New(slog.NewTextHandler(t.Output(), nil)))
	a, err := app.Start(c)
	if err != nil {
		t.Fatal(err)
	}
	s := &Server{App: a, URL: regexp.MustCompile(`http://\S+`).FindString(output.String())}
	for _, f := range setup {
		f(a)
	}
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() {
		a.Handle().Stop(a.Run(ctx, app.Pace{}))
		if err := a.Stop(); err != nil {
			t.Errorf("the application failed: %v", err)
		}
	})
	s.Stop = func() {
		cancel()
		running.Wait()
	}
	t.Cleanup(s.Stop)
	return s
}
