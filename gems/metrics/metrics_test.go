package metrics_test

import (
	"bytes"
	"context"
	"errors"
	"io"
	"log/slog"
	"net"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/prometheus/common/expfmt"
	"github.com/prometheus/common/model"

	"github.com/facet-engine/facet/app"
	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gem"
	"github.com/facet-engine/facet/gems/metrics"
	"github.com/facet-engine/facet/gems/metrics/meter"
	"github.com/facet-engine/facet/settings"
)

const step = time.Second / 60

type server struct {
	*app.App
	t   *testing.T
	log bytes.Buffer // read it only while the application is not running
	url string
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (s *server) configure(values map[string]any) app.Config {
	host := gem.Host{Kind: gem.Server, Settings: new(settings.Registry)}
	must(s.t, host.Settings.Set("/Metrics/Address", "127.0.0.1:0"))
	for name, value := range values {
		must(s.t, host.Settings.Set("/Metrics/"+name, value))
	}
	return app.Config{Host: host, Modules: []gem.Source{metrics.Gem.Source()}, Logger: slog.New(slog.NewTextHandler(&s.log, nil))}
}

func start(t *testing.T, values map[string]any, changes ...func(*app.Config)) *server {
	s := &server{t: t}
	config := s.configure(values)
	for _, change := range changes {
		change(&config)
	}
	var err error
	s.App, err = app.Start(config)
	must(t, err)
	t.Cleanup(func() { _ = s.Stop() })
	s.findURL()
	return s
}

func (s *server) findURL() { s.url = regexp.MustCompile(`http://[\d.:]+`).FindString(s.log.String()) }

func (s *server) get(path string) (status int, body string) {
	s.t.Helper()
	response, err := http.Get(s.url + path)
	must(s.t, err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	must(s.t, err)
	return response.StatusCode, string(text)
}

func (s *server) wantStatus(path string, want int) {
	s.t.Helper()
	if got, body := s.get(path); got != want {
		s.t.Errorf("%s gave %d, want %d: %.200s", path, got, want, body)
	}
}

func (s *server) wantLines(lines ...string) {
	s.t.Helper()
	_, page := s.get("/metrics")
	for _, line := range lines {
		if !strings.Contains(page, "\n"+line+"\n") {
			name, _, _ := strings.Cut(line, " ")
			s.t.Errorf("want %q, got %q", line, regexp.MustCompile(`(?m)^`+regexp.QuoteMeta(name)+`.*`).FindAllString(page, -1))
		}
	}
}

func TestWorldsAreMeasuredTogether(t *testing.T) {
	s := start(t, nil)
	var matches []*entity.Handle
	for range 3 {
		match, err := s.StartWorld(app.WorldConfig{})
		must(t, err)
		must(t, match.Post(func(w *entity.World) {
			_, first := w.Spawn("Red")
			_, second := w.Spawn("Blue")
			must(t, errors.Join(first, second))
		}))
		matches = append(matches, match)
	}
	must(t, errors.Join(s.Tick(step), s.Tick(step)))
	idle := func(*entity.World) {}
	must(t, errors.Join(matches[0].Post(idle), matches[0].Post(idle), matches[1].Post(idle)))
	s.wantLines("facet_worlds 4", "facet_entities 6", "facet_frame_duration_seconds_count 8", "facet_frame_overruns_total 0",
		"facet_queue_depth 3", "facet_queue_depth_max 2", "facet_worlds_hung 0")

	matches[0].Stop(nil)
	must(t, matches[1].Post(func(*entity.World) { panic("a bug") }))
	must(t, s.Tick(step))
	s.wantLines("facet_worlds 2", "facet_entities 2", "facet_worlds_started_total 4", "facet_worlds_failed_total 1")
}

func TestAHungFrameFailsTheChecksAndIsAnOverrun(t *testing.T) {
	s := start(t, nil, func(c *app.Config) { c.HangTimeout = 20 * time.Millisecond })
	ctx, stop := context.WithCancel(t.Context())
	release, ran := make(chan struct{}), make(chan error)
	must(t, s.Handle().Post(func(*entity.World) { <-release }))
	go func() { ran <- s.Run(ctx, app.Pace{Rate: 1000}) }()
	for deadline := time.Now().Add(30 * time.Second); time.Now().Before(deadline); {
		if status, _ := s.get("/healthz"); status != http.StatusOK {
			break
		}
	}
	s.wantStatus("/healthz", http.StatusServiceUnavailable)
	if _, why := s.get("/readyz"); why != "the main world hangs\n" {
		t.Errorf("/readyz says %q", why)
	}
	s.wantLines("facet_worlds_hung 1")

	stop()
	close(release)
	must(t, <-ran)
	s.wantStatus("/healthz", http.StatusOK)
	s.wantLines("facet_worlds_hung 0", "facet_frame_overruns_total 1")
}

func TestReadinessLastsFromTheFirstFrameUntilStopping(t *testing.T) {
	s := start(t, nil)
	s.wantStatus("/healthz", http.StatusOK)
	s.wantStatus("/readyz", http.StatusServiceUnavailable)
	must(t, s.Tick(step))
	s.wantStatus("/readyz", http.StatusOK)
	s.Handle().Stop(nil)
	s.wantStatus("/readyz", http.StatusServiceUnavailable)
	s.wantStatus("/healthz", http.StatusOK)

	must(t, s.Stop())
	freed, err := net.Listen("tcp", strings.TrimPrefix(s.url, "http://"))
	must(t, err)
	must(t, freed.Close())
}

func TestProfilingIsOffUnlessAskedFor(t *testing.T) {
	on, off := start(t, map[string]any{"Profiling": true}), start(t, nil)
	if _, stacks := on.get("/debug/pprof/goroutine?debug=1"); !strings.Contains(stacks, "TestProfiling") {
		t.Errorf("the goroutine profile is %.200q", stacks)
	}
	on.wantStatus("/debug/pprof/cmdline", http.StatusNotFound)
	off.wantStatus("/debug/pprof/goroutine", http.StatusNotFound)
}

func TestAWebPageGetsNothing(t *testing.T) {
	s := start(t, map[string]any{"Profiling": true, "Hosts": []string{"proxy.example"}})
	for _, c := range []struct {
		header, value string
		want          int
	}{
		{"Host", "other.example", http.StatusForbidden},
		{"Host", "localhost.other.example:9464", http.StatusForbidden},
		{"Origin", "http://other.example", http.StatusForbidden},
		{"Sec-Fetch-Site", "cross-site", http.StatusForbidden},
		{"Sec-Fetch-Site", "none", http.StatusOK},
		{"Host", "localhost:1234", http.StatusOK},
		{"Host", "[::1]:1234", http.StatusOK},
		{"Host", "Proxy.example", http.StatusOK},
	} {
		for _, path := range []string{"/metrics", "/healthz", "/debug/pprof/goroutine"} {
			request, err := http.NewRequest(http.MethodGet, s.url+path, nil)
			must(t, err)
			request.Header.Set(c.header, c.value)
			request.Host = request.Header.Get("Host")
			response, err := http.DefaultClient.Do(request)
			must(t, err)
			must(t, response.Body.Close())
			if response.StatusCode != c.want {
				t.Errorf("%s with %s: %s gave %d, want %d", path, c.header, c.value, response.StatusCode, c.want)
			}
		}
	}
}

func TestATakenPortIsAnErrorOnlyAtTheFirstFrame(t *testing.T) {
	old := start(t, nil)
	same := map[string]any{"Address": strings.TrimPrefix(old.url, "http://")}
	if err := start(t, same).Tick(step); err == nil || !strings.Contains(err.Error(), "--regset /Metrics/Address") {
		t.Errorf("a second server got %v", err)
	}

	reloaded := start(t, same)
	must(t, errors.Join(old.Stop(), reloaded.Tick(step)))
	http.DefaultClient.CloseIdleConnections()
	reloaded.findURL()
	reloaded.wantStatus("/readyz", http.StatusOK)
}

func TestAnAddressWithoutAPortIsRefused(t *testing.T) {
	_, err := app.Start((&server{t: t}).configure(map[string]any{"Address": "9464"}))
	if err == nil || !strings.Contains(err.Error(), "/Metrics/Address") || !strings.Contains(err.Error(), "such as 127.0.0.1:9464") {
		t.Errorf("got %v", err)
	}
}

func TestAnEditorServesNothing(t *testing.T) {
	if s := start(t, nil, func(c *app.Config) { c.Host.Kind = gem.Editor }); s.url != "" {
		t.Errorf("it serves %s", s.url)
	}
}

func TestWorldsShareTheSeriesOfGems(t *testing.T) {
	s := start(t, nil)
	other, err := s.NewWorld(app.WorldConfig{})
	must(t, err)
	for _, w := range []*entity.World{s.World(), other} {
		kills := meter.NewCounter(w, meter.Series{Name: "kills_total", Labels: map[string]string{"side": "a\"\n"}})
		kills.Add(2)
		kills.Add(-1)
		meter.NewGauge(w, meter.Series{Name: "players"}).Add(5)
		meter.NewGauge(w, meter.Series{Name: "wave"}).Set(3)
		meter.NewHistogram(w, meter.Series{Name: "damage"}, 10, 100).Observe(50)
	}
	s.wantLines(`kills_total{side="a\"\n"} 4`, "players 10", "wave 3", `damage_bucket{le="10"} 0`, `damage_bucket{le="100"} 2`)
}

func TestABadSeriesIsLoggedAndSpoilsNoScrape(t *testing.T) {
	s := start(t, nil)
	w := s.World()
	named := func(name string) meter.Series { return meter.Series{Name: name} }
	labelled := func(labels ...string) meter.Series {
		series := meter.Series{Name: "labelled", Labels: map[string]string{}}
		for _, label := range labels {
			series.Labels[label] = "1"
		}
		return series
	}
	meter.NewCounter(w, named("taken")).Add(1)
	meter.NewCounter(w, named("dotted.name")).Add(1)
	for i, mistake := range []func(){
		func() { meter.NewCounter(w, named("")).Add(1) },
		func() { meter.NewGauge(w, named("taken")).Set(9) },
		func() { meter.NewGauge(w, named("facet_worlds")).Set(9) },
		func() { meter.NewGauge(w, named("facet_frame_duration_seconds_count")).Set(9) },
		func() { meter.NewCounter(w, meter.Series{Name: "taken", Help: "Other."}).Add(1) },
		func() { meter.NewGauge(w, named("facet.worlds")).Set(9) },
		func() { meter.NewGauge(w, named("go-goroutines")).Set(9) },
		func() { meter.NewGauge(w, named("facet_frame_duration_seconds.count")).Set(9) },
		func() { meter.NewCounter(w, named("dotted_name")).Add(9) },
		func() { meter.NewCounter(w, named("dotted-name")).Add(9) },
		func() { meter.NewCounter(w, meter.Series{Name: "help", Help: "\xff"}).Add(1) },
		func() { meter.NewCounter(w, labelled("a.b", "a_b")).Add(1) },
		func() { meter.NewCounter(w, labelled("a:b")).Add(1) },
		func() { meter.NewCounter(w, labelled("..name..")).Add(1) },
		func() { meter.NewHistogram(w, named("descending"), 2, 1).Observe(1) },
		func() {
			meter.NewHistogram(w, meter.Series{Name: "h", Labels: map[string]string{"le": "1"}}).Observe(1)
		},
		func() {
			for n := range 999 {
				meter.NewCounter(w, meter.Series{Name: "many", Labels: map[string]string{"n": strconv.Itoa(n)}}).Add(1)
			}
		},
	} {
		s.log.Reset()
		if mistake(); strings.Count(s.log.String(), "a metric is left out") != 1 {
			t.Errorf("mistake %d logged %q", i, &s.log)
		}
	}
	s.wantLines("taken 1", "dotted_name 1", "facet_worlds 1", `many{n="997"} 1`)
	_, page := s.get("/metrics")
	parser := expfmt.NewTextParser(model.LegacyValidation)
	if _, err := parser.TextToMetricFamilies(strings.NewReader(page)); err != nil {
		t.Errorf("the page does not parse: %v", err)
	}
}

// It only listens, and passes too where another program has the port.
func TestTheDefaultIsLoopback(t *testing.T) {
	s := start(t, nil, func(c *app.Config) { c.Host.Settings = new(settings.Registry) })
	if err := s.Tick(step); s.url != "http://127.0.0.1:9464" && (err == nil || !strings.Contains(err.Error(), "tcp 127.0.0.1:9464")) {
		t.Errorf("it serves %q, with the error %v", s.url, err)
	}
}
