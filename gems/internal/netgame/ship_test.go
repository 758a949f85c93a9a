//go:build ship

package netgame_test

import (
	"bytes"
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/facet-engine/facet/gems/internal/netgame"
	"github.com/facet-engine/facet/gems/internal/webtest"
	"github.com/facet-engine/facet/internal/testenv"
)

func TestMain(m *testing.M) { webtest.Main(m) }

// A command is facet, running until the test ends.
type command struct {
	t      *testing.T
	mu     sync.Mutex
	output []byte // that no call of expect has matched yet
}

func (c *command) Write(p []byte) (int, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.output = append(c.output, p...)
	return c.t.Output().Write(p)
}

func facet(dir string, args ...string) *exec.Cmd {
	cmd := exec.Command(cmp.Or(os.Getenv("FACET"), "facet"), args...)
	cmd.Dir = dir
	return cmd
}

func start(t *testing.T, dir string, args ...string) *command {
	c, cmd := &command{t: t}, facet(dir, args...)
	cmd.Stdout, cmd.Stderr = c, c
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := cmp.Or(cmd.Process.Signal(os.Interrupt), cmd.Wait()); err != nil {
			t.Error(args, err)
		}
	})
	return c
}

// expect waits for output that matches, takes that out, and returns the last group.
func (c *command) expect(pattern string) string {
	c.t.Helper()
	wanted := regexp.MustCompile(pattern)
	for deadline := time.Now().Add(5 * time.Minute); time.Now().Before(deadline); time.Sleep(100 * time.Millisecond) {
		c.mu.Lock()
		found := wanted.FindStringSubmatch(string(c.output))
		if found != nil {
			c.output = bytes.Replace(c.output, []byte(found[0]), nil, 1)
		}
		c.mu.Unlock()
		if found != nil {
			return found[len(found)-1]
		}
	}
	c.t.Fatal("timed out waiting for ", pattern)
	return ""
}

// TestAShippedGameOnline has a browser and a launcher play on a server that is hot-reloaded.
// It compiles for the web, so it needs the tag ship, and the command on PATH or in $FACET.
func TestAShippedGameOnline(t *testing.T) {
	dir := testenv.Tree(t, map[string]string{
		"project.json":  `{"project_name": "Online", "facet": {"level": "level.prefab", "gem_names": ["Multiplayer", "Directory"]}}`,
		"input.json":    `{"Actions": {"Move": ["WASD"]}}`,
		"runner.prefab": `{"ContainerEntity": {"Name": "Runner", "Components": [{"$type": "TransformComponent"}]}}`,
		"level.prefab":  `{"ContainerEntity": {"Components": [{"$type": "TransformComponent"}, {"$type": "PlayerStart", "Prefab": "runner.prefab"}]}}`,
	})
	address := netgame.FreeAddress(t)
	serverOnly := filepath.Join(testenv.Tree(t, map[string]string{"server.setreg": "{}"}), "server.setreg") // so that the page stays
	server := start(t, dir, "run", "--server", "--watch", "--worlds=0", "--host", address, "--regset=/Multiplayer/Grace=5m", "--regset-file", serverOnly,
		"--regset=/Relay/Address=127.0.0.1:0", "--regset=/Relay/IdentityFile="+filepath.Join(t.TempDir(), "relay.pem"))
	server.expect("msg=hosting address")

	page := start(t, dir, "run", "--web", "--join", address, "--regset=/Multiplayer/Name=Web").expect(`Game: (\S+)\n`)
	tab := webtest.NewTab(t)
	tab.Do(chromedp.Navigate(page))
	match := server.expect(`world=match:(\S+) event=Joined player=2 name=Web`)
	start(t, dir, "run", "--join", address+"/"+match, "--user-data", t.TempDir(), "--regset=/Multiplayer/Name=Native")
	server.expect(match + ` event=Joined player=3 name=Native`)

	if err := os.WriteFile(serverOnly, []byte(`{"Edited": true}`), 0o644); err != nil {
		t.Fatal(err)
	}
	server.expect("msg=hosting address")
	server.expect(match + ` event=Returned player=2`)
	server.expect(match + ` event=Returned player=3`)

	tab.Do(chromedp.Navigate(page + "?join=ws://" + address))
	tab.Do(chromedp.Poll[chromedp.Void](`document.getElementById("status").textContent.includes("/Multiplayer/Servers")`))
	tab.Do(chromedp.Navigate(page + "?match=open-gone"))
	tab.Do(chromedp.Poll[chromedp.Void](`document.getElementById("status").textContent.includes('no match called "open-gone"')`))
	tab.Do(chromedp.Navigate(page))
	server.expect(match + ` event=Returned player=2`)
	tab.Do(chromedp.Navigate("about:blank")) // or the page would report that the server has gone

	out := t.TempDir()
	if text, err := facet(dir, "build", "--web", "-o", out).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	program, err := os.ReadFile(filepath.Join(out, "game.wasm"))
	for name, wanted := range map[string]bool{"multiplayer/internal/transport": true, "nats-io": false, "quic-go": false, "net/http.": false, "crypto/tls.": false} {
		if err != nil || bytes.Contains(program, []byte(name)) != wanted {
			t.Errorf("the download has %s: %v, %v", name, !wanted, err)
		}
	}
}
