package webtest

import (
	"context"
	"os"
	"os/exec"
	"sync"
	"testing"

	"github.com/chromedp/chromedp"
)

// shared is the one Chromium of a test binary. Starting it costs more than most tests do.
var shared struct {
	once sync.Once
	ctx  context.Context
	err  error
	stop func()
}

// Main runs a package's tests, and then stops the Chromium that they shared. A
// package that uses [Open] calls it from TestMain.
func Main(m *testing.M) {
	m.Run()
	if shared.stop != nil {
		shared.stop()
	}
}

// chromium returns the context of the browser, which it starts at the first call.
func chromium(t testing.TB) context.Context {
	t.Helper()
	path := findChromium(t)
	shared.once.Do(func() {
		options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path),
			chromedp.Flag("no-sandbox", os.Geteuid() == 0), chromedp.Flag("use-angle", "swiftshader"), chromedp.StartTimeout(patience))
		for _, flag := range []string{
			"enable-unsafe-swiftshader", "disable-background-networking", "disable-component-update", "disable-sync", "disable-quic", "no-first-run",
			"disable-gpu-compositing", "disable-gpu-rasterization", "disable-accelerated-2d-canvas", // an emulated GPU is the slow way to do these
		} {
			options = append(options, chromedp.Flag(flag, true))
		}
		allocator, release := chromedp.NewExecAllocator(context.Background(), options...)
		ctx, quit := chromedp.NewContext(allocator)
		shared.ctx, shared.err = ctx, chromedp.Do(ctx)
		shared.stop = func() {
			quit()
			release()
		}
	})
	if shared.err != nil {
		t.Fatal(shared.err)
	}
	return shared.ctx
}

func findChromium(t testing.TB) string {
	t.Helper()
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome"} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	if os.Getenv("CI") != "" {
		t.Fatal("Chromium is not on PATH, and CI must run the browser tests")
	}
	t.Skip("Chromium is not on PATH; install it to run the browser tests")
	return ""
}
