package relay_test

import (
	"crypto/tls"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"

	"github.com/facet-engine/facet/app"
)

var hosting = regexp.MustCompile(`hosting a NATS server.* address=(127\.0\.0\.1:\d+)`)

// setHome gives the test a user of its own, whose folder is dir.
func setHome(t *testing.T, dir string) {
	for _, name := range []string{"HOME", "XDG_CONFIG_HOME", "AppData"} {
		t.Setenv(name, dir)
	}
}

// host starts a node that embeds a server, and returns the server's address.
func host(t *testing.T) (*node, string) {
	n := start(t, values{"Address": "127.0.0.1:0"})
	settle(n)
	return n, hosting.FindStringSubmatch(n.log.String())[1]
}

func TestTheEmbeddedServerIsSharedAndTakenOver(t *testing.T) {
	setHome(t, t.TempDir())
	first, address := host(t)
	second, third := start(t, values{"Address": address}), start(t, values{"Address": address})
	heard := listen(t, third.ctx)
	settle(second, third)
	must(t, chatBus.Broadcast(first.World(), chat{From: "first"}))
	until(t, "the host's message", func() bool { return len(*heard) == 1 }, third)

	must(t, first.Stop())
	until(t, "a new host", func() bool { return hosting.MatchString(second.log.String() + third.log.String()) })
	until(t, "a message through the new host", func() bool {
		_ = chatBus.Broadcast(second.World(), chat{From: "second"}) // it fails until that has reconnected
		return len(*heard) > 1
	}, third)
}

func TestTheEmbeddedServerAdmitsOnlyThoseWithTheKey(t *testing.T) {
	setHome(t, t.TempDir())
	_, address := host(t)
	dir, err := os.UserConfigDir()
	must(t, err)
	key := filepath.Join(dir, "facet", "relay.pem")
	if _, err := nats.Connect("nats://" + address); !errors.Is(err, nats.ErrAuthorization) {
		t.Errorf("a client with no TLS got %v", err)
	}
	otherCert, otherKey, _ := certificate(t)
	for name, c := range map[string]struct {
		options  []nats.Option
		admitted bool
	}{
		"no certificate":  {[]nats.Option{nats.Secure(&tls.Config{InsecureSkipVerify: true})}, false},
		"another key":     {[]nats.Option{nats.RootCAs(key), nats.ClientCert(otherCert, otherKey)}, false},
		"the user's file": {[]nats.Option{nats.RootCAs(key), nats.ClientCert(key, key)}, true},
	} {
		client, err := nats.Connect("nats://"+address, append(c.options, nats.NoReconnect())...)
		if client.Close(); (err == nil) != c.admitted {
			t.Errorf("a client with %s got %v", name, err)
		}
	}

	setHome(t, t.TempDir())
	settle(start(t, values{"Address": address, "IdentityFile": key}))
	if runtime.GOOS != "windows" {
		must(t, os.Chmod(key, 0o644))
		config, err := configure(values{"Address": address, "IdentityFile": key}, t.Output())
		must(t, err)
		if _, err := app.Start(config); err == nil || !strings.Contains(err.Error(), "every user can read") {
			t.Errorf("a key that all can read gave %v", err)
		}
	}
}

func TestAServerThatLacksTheKeyIsNotJoined(t *testing.T) {
	setHome(t, t.TempDir())
	_, anotherUsers := host(t)
	setHome(t, t.TempDir())
	for _, address := range []string{anotherUsers, serve(t, &server.Options{}).Addr().String()} {
		n := start(t, values{"Address": address})
		until(t, "the reason in the log", func() bool { return strings.Contains(n.log.String(), "lacks this user's key") })
		if n.stats().Connected {
			t.Errorf("it joined %s", address)
		}
	}
}

func TestAUserWithNoHomeGetsAServerOfItsOwn(t *testing.T) {
	setHome(t, "")
	if n, _ := host(t); !strings.Contains(n.log.String(), "/Relay/IdentityFile") {
		t.Errorf("the log does not say how to share it:\n%s", &n.log)
	}
}

func TestTheEmbeddedServerCarriesWhatEachProcessAllows(t *testing.T) {
	setHome(t, t.TempDir())
	_, address := host(t)
	large := values{"Address": address, "MaxMessageBytes": 4 << 20}
	a, b := start(t, large), start(t, large)
	heard := listen(t, b.ctx)
	settle(a, b)
	must(t, chatBus.Broadcast(a.World(), chat{From: strings.Repeat("x", 2<<20)}))
	until(t, "the message", func() bool { return len(*heard) == 1 }, b)
}
