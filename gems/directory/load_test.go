package directory_test

import (
	"bufio"
	"cmp"
	"encoding/json"
	"flag"
	"fmt"
	"math"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/facet-engine/facet/gem"
	"github.com/facet-engine/facet/gems/directory"
	"github.com/facet-engine/facet/gems/internal/netgame"
	"github.com/facet-engine/facet/gems/metrics"
	"github.com/facet-engine/facet/gems/relay"
	"github.com/facet-engine/facet/internal/host/launcher"
	"github.com/facet-engine/facet/internal/host/plan"
	"github.com/facet-engine/facet/internal/host/shutdown"
)

var (
	loadBots = flag.Int("load.bots", 0, "run the load test with this many bots, in matches of four")
	loadTime = flag.Duration("load.time", 20*time.Second, "how long each of its two measurements takes")
)

// TestMain is a launcher of the game if it is given a data folder.
func TestMain(m *testing.M) {
	if os.Getenv(plan.DataVariable) == "" {
		os.Exit(m.Run())
	}
	program := launcher.Program{Modules: map[string]gem.Declaration{}}
	for _, module := range append(netgame.Modules(), metrics.Gem, relay.Gem, directory.Gem) {
		program.Modules[module.Name] = module
	}
	os.Exit(launcher.Main(program, os.Args[1:], nil))
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// freeAddress returns a port on loopback that was free a moment ago.
func freeAddress(t *testing.T) string {
	t.Helper()
	l, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	defer l.Close()
	return l.Addr().String()
}

// A process is a launcher, watched through its metrics.
type process struct {
	*exec.Cmd
	t       *testing.T
	metrics string
	ended   chan struct{}
}

func launch(t *testing.T, settings map[string]any, more []gem.Declaration, args ...string) *process {
	t.Helper()
	dir, p := t.TempDir(), &process{t: t, metrics: freeAddress(t), ended: make(chan struct{})}
	pl := plan.Plan{Project: "Load", Kind: gem.Server, Level: netgame.Level}
	for _, m := range append(append(netgame.Modules(), metrics.Gem), more...) {
		pl.Modules = append(pl.Modules, plan.Module{Name: m.Name})
	}
	text, err := json.Marshal(settings)
	must(t, cmp.Or(err, pl.Write(dir), os.WriteFile(filepath.Join(dir, plan.SettingsFile), text, 0o600), os.CopyFS(filepath.Join(dir, plan.AssetsDir), netgame.Assets())))
	log, err := os.Create(filepath.Join(t.ArtifactDir(), filepath.Base(dir)+".log"))
	must(t, err)
	defer log.Close()

	p.Cmd = exec.Command(os.Args[0], append(args, "--rate=30", "--user-data="+t.TempDir(), "--regset=/Metrics/Address="+p.metrics)...)
	p.Env, p.Stderr = append(os.Environ(), plan.DataVariable+"="+dir, shutdown.ParentEnv()), log
	must(t, p.Start())
	go func() { _ = p.Wait(); close(p.ended) }() // it ends by being killed
	t.Cleanup(func() {
		if p.kill(); t.Failed() {
			text, _ := os.ReadFile(log.Name())
			t.Logf("the log of %v ends:\n%s", args, text[max(len(text)-2000, 0):])
		}
	})
	return p
}

func (p *process) kill() {
	_ = p.Process.Kill() // it may have ended
	<-p.ended
}

// figures are metrics by their name and labels.
type figures map[string]float64

const (
	serverLinks = `facet_multiplayer_links{side="server"}`
	clientLinks = `facet_multiplayer_links{side="client"}`
	frames      = "facet_frame_duration_seconds_count"
)

// scrape returns nothing until the process serves its metrics.
func (p *process) scrape() figures {
	p.t.Helper()
	select {
	case <-p.ended:
		p.t.Fatalf("%v has ended: %v", p.Args[1:], p.ProcessState)
	default:
	}
	f := figures{}
	response, err := http.Get("http://" + p.metrics + "/metrics")
	if err != nil {
		return f
	}
	defer response.Body.Close()
	for lines := bufio.NewScanner(response.Body); lines.Scan(); {
		name, value, _ := strings.Cut(lines.Text(), " ")
		f[name], _ = strconv.ParseFloat(value, 64) // a comment counts as 0
	}
	return f
}

func (f figures) matches() float64 { return f["facet_worlds"] - 1 }

func (f figures) minus(before figures) figures {
	change := figures{}
	for name, value := range f {
		change[name] = value - before[name]
	}
	return change
}

// bound returns the lowest bound of a histogram that a share of its values are within, in ms.
func (f figures) bound(histogram string, share float64) float64 {
	lowest := math.Inf(1)
	for name, count := range f {
		if text, ok := strings.CutPrefix(name, histogram+`_bucket{le="`); ok && count >= share*f[histogram+"_count"] {
			bound, _ := strconv.ParseFloat(strings.TrimSuffix(text, `"}`), 64)
			lowest = min(lowest, bound)
		}
	}
	return 1000 * lowest
}

// measure logs a row for each process.
func measure(t *testing.T, title string, processes ...*process) {
	var before []figures
	for _, p := range processes {
		before = append(before, p.scrape())
	}
	began := time.Now()
	time.Sleep(*loadTime)
	seconds := time.Since(began).Seconds()
	table := title + "\n| Process | Links | Worlds | Frames a second | Mean tick | 99% within | Over their step | Cores | Memory | Sent on a link | Round trip |\n"
	for i, p := range processes {
		now, name, side := p.scrape(), "Server", `{side="server"}`
		if now[clientLinks] > 0 {
			name, side = "Bots", `{side="client"}`
		}
		d, links := now.minus(before[i]), now["facet_multiplayer_links"+side]
		table += fmt.Sprintf("| %s | %.0f | %.0f | %.1f | %.3f ms | %.3g ms | %.2f%% | %.2f | %.0f MB | %.0f B/s | %.0f ms |\n",
			name, links, now.matches(), d[frames]/seconds/now["facet_worlds"], 1000*d["facet_frame_duration_seconds_sum"]/d[frames],
			d.bound("facet_frame_duration_seconds", 0.99), 100*d["facet_frame_overruns_total"]/d[frames], d["process_cpu_seconds_total"]/seconds,
			now["process_resident_memory_bytes"]/1e6, d["facet_multiplayer_sent_bytes_total"+side]/seconds/links,
			1000*d["facet_multiplayer_round_trip_seconds_sum"+side]/d["facet_multiplayer_round_trip_seconds_count"+side])
	}
	t.Log(table)
}

// await is slow to poll, since a scrape is work for what it measures.
func await(t *testing.T, what string, done func() bool) {
	t.Helper()
	began := time.Now()
	for ; !done(); time.Sleep(250 * time.Millisecond) {
		if time.Since(began) > 3*time.Minute {
			t.Fatal("timed out waiting for ", what)
		}
	}
	t.Logf("%s: %.1f s", what, time.Since(began).Seconds())
}

func TestLoad(t *testing.T) {
	if *loadBots == 0 {
		t.Skip("give -load.bots N to run it")
	}
	const latecomers = 8
	n := float64(*loadBots)
	settings := map[string]any{
		"Multiplayer": netgame.Settings{"MaxPlayers": 4, "Grace": "5s", "MaxMatches": *loadBots/4 + 100, "MaxConnections": *loadBots + 400},
		"Relay":       netgame.Settings{"Address": freeAddress(t), "IdentityFile": filepath.Join(t.TempDir(), "relay.pem")},
	}
	address, serverGems := freeAddress(t), []gem.Declaration{relay.Gem, directory.Gem}
	survivor := launch(t, settings, serverGems, "--worlds=0", "--host="+address)
	await(t, "the first server to start", func() bool { return survivor.scrape()[frames] > 0 })
	victim := launch(t, settings, serverGems, "--worlds=0", "--host=0")
	await(t, "the directory to have the second", func() bool { return survivor.scrape()["facet_directory_other_servers"] == 1 })
	t.Logf("a server with no match takes %.0f MB", survivor.scrape()["process_resident_memory_bytes"]/1e6)

	bots := launch(t, settings, nil, "--join="+address, fmt.Sprint("--bots=", *loadBots))
	await(t, "the bots to join", func() bool { return survivor.scrape()[serverLinks]+victim.scrape()[serverLinks] == n })
	measure(t, "On two servers", survivor, victim, bots)
	before, lost := survivor.scrape(), victim.scrape()
	if min(before[serverLinks], lost[serverLinks]) < n/4 {
		t.Errorf("the servers have %v and %v players", before[serverLinks], lost[serverLinks])
	}

	// These ask while the directory still has the dead server.
	victim.kill()
	late := launch(t, settings, nil, "--join="+address, fmt.Sprint("--bots=", latecomers))
	await(t, "new players to join after the kill", func() bool { return late.scrape()[clientLinks] == latecomers })
	await(t, "the dead server's players to join the other", func() bool {
		now := survivor.scrape()
		if now[serverLinks] < before[serverLinks] {
			t.Fatalf("the survivor has gone from %v players to %v", before[serverLinks], now[serverLinks])
		}
		return now[serverLinks] == n+latecomers
	})
	measure(t, "On the one that is left", survivor, bots)
	d := survivor.scrape().minus(before)
	if ended := d["facet_worlds_started_total"] - d["facet_worlds"]; ended != 0 || d[frames] == 0 || d["facet_directory_other_servers"] != -1 {
		t.Errorf("on the survivor, %v matches ended, %v frames ran, and the directory changed by %v", ended, d[frames], d["facet_directory_other_servers"])
	}
}
