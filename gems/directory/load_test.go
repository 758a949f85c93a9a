package directory_test

import (
	"flag"
	"fmt"
	"math"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/facet-engine/facet/gem"
	"github.com/facet-engine/facet/gems/directory"
	"github.com/facet-engine/facet/gems/internal/netgame"
	"github.com/facet-engine/facet/gems/relay"
)

var (
	loadBots = flag.Int("load.bots", 0, "run the load test with this many bots, in matches of four")
	loadRate = flag.Int("load.rate", 30, "its frames in a second")
	loadTime = flag.Duration("load.time", 20*time.Second, "how long each of its two measurements takes")
)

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
	time.Sleep(*loadTime)
	table := title + "\n| Process | Links | Matches or bots | Frames a second | Mean tick | 99% within | Over their step | Cores | Memory | Sent on a link | Round trip |\n"
	for i, p := range processes {
		now, name, side := p.scrape(), "Server", `{side="server"}`
		if now[clientLinks] > 0 {
			name, side = "Bots", `{side="client"}`
		}
		d, links := now.minus(before[i]), now["facet_multiplayer_links"+side]
		seconds := d[scrapedAt]
		table += fmt.Sprintf("| %s | %.0f | %.0f | %.1f | %.3f ms | %.4g ms | %.2f%% | %.2f | %.0f MB | %.0f B/s | %.0f ms |\n",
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
		"Metrics":     netgame.Settings{"Profiling": true},
		"Relay":       netgame.Settings{"Address": netgame.FreeAddress(t), "IdentityFile": filepath.Join(t.TempDir(), "relay.pem")},
	}
	address, serverGems := netgame.FreeAddress(t), []gem.Declaration{relay.Gem, directory.Gem}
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
	if links := d[serverLinks] + before[serverLinks]; links != n+latecomers {
		t.Errorf("the survivor has dropped to %v players; if its frames are slow, the machine is overloaded", links)
	}
	if ended := d["facet_worlds_started_total"] - d["facet_worlds"]; ended != 0 || d[frames] == 0 || d["facet_directory_other_servers"] != -1 {
		t.Errorf("on the survivor, %v matches ended, %v frames ran, and the directory changed by %v", ended, d[frames], d["facet_directory_other_servers"])
	}
}
