package directory_test

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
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

// A process is a launcher, watched through its metrics.
type process struct {
	*exec.Cmd
	t       *testing.T
	metrics string
	log     string // its file
	ended   chan struct{}
}

func launch(t *testing.T, settings map[string]any, more []gem.Declaration, args ...string) *process {
	t.Helper()
	dir, p := t.TempDir(), &process{t: t, metrics: netgame.FreeAddress(t), ended: make(chan struct{})}
	pl := plan.Plan{Project: "Load", Kind: gem.Server, Level: netgame.Level}
	for _, m := range append(append(netgame.Modules(), metrics.Gem), more...) {
		pl.Modules = append(pl.Modules, plan.Module{Name: m.Name})
	}
	text, err := json.Marshal(settings)
	must(t, cmp.Or(err, pl.Write(dir), os.WriteFile(filepath.Join(dir, plan.SettingsFile), text, 0o600), os.CopyFS(filepath.Join(dir, plan.AssetsDir), netgame.Assets())))
	log, err := os.Create(filepath.Join(t.ArtifactDir(), filepath.Base(dir)+".log"))
	must(t, err)
	defer log.Close()
	p.log = log.Name()

	p.Cmd = exec.Command(os.Args[0], append(args, fmt.Sprint("--rate=", *loadRate), "--user-data="+t.TempDir(), "--regset=/Metrics/Address="+p.metrics)...)
	p.Env, p.Stderr = append(os.Environ(), plan.DataVariable+"="+dir, shutdown.ParentEnv()), log
	must(t, p.Start())
	t.Logf("%v has its metrics and profiles at http://%s", args, p.metrics)
	go func() { _ = p.Wait(); close(p.ended) }() // ProcessState has the result
	t.Cleanup(func() {
		if p.kill(); t.Failed() {
			text, _ := os.ReadFile(p.log)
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
	scrapedAt   = "the time of the scrape"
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
	f[scrapedAt] = float64(time.Now().UnixMilli()) / 1000
	for lines := bufio.NewScanner(response.Body); lines.Scan(); {
		name, value, _ := strings.Cut(lines.Text(), " ")
		f[name], _ = strconv.ParseFloat(value, 64) // a comment counts as 0
	}
	return f
}

func (f figures) matches() float64 { return f["facet_worlds"] - 1 }

// The flags and the figures of the Multiplayer Gem are tested here, where the load test needs a launcher too.
func TestLaunchersHostJoinAndMeasure(t *testing.T) {
	t.Parallel()
	address := netgame.FreeAddress(t)
	ends := func(p *process, code int, words string) {
		t.Helper()
		<-p.ended
		if text, _ := os.ReadFile(p.log); p.ProcessState.ExitCode() != code || !strings.Contains(string(text), words) {
			t.Errorf("%v ends with %v, want %d and %q", p.Args[1:], p.ProcessState, code, words)
		}
	}
	server := launch(t, map[string]any{}, nil, "--host", address, "--net-delay=50ms")
	netgame.Await(t, "the server to start", func() bool { return server.scrape()[frames] > 0 })
	bots := launch(t, map[string]any{}, nil, "--join", address, "--bots=2", "--frames=90", "--stats")
	ends(launch(t, map[string]any{}, nil, "--join", address+"/friday", "--bots=1"), 1, "this server has one match")
	ends(bots, 0, "As a client: round trip")

	netgame.Await(t, "the links to end", func() bool { return server.scrape()[serverLinks] == 0 })
	f := server.scrape()
	of := func(name string) float64 { return f["facet_multiplayer_"+name+`{side="server"}`] }
	if trip := of("round_trip_seconds_sum") / of("round_trip_seconds_count"); !(trip >= 0.05) || of("sent_bytes_total") == 0 || of("received_bytes_total") == 0 {
		t.Errorf("the round trip is %v s, with %v bytes sent and %v received", trip, of("sent_bytes_total"), of("received_bytes_total"))
	}
}
