package relay_test

import (
	"bytes"
	"errors"
	"io"
	"log/slog"
	"sync"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"

	"github.com/facet-engine/facet/app"
	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gem"
	"github.com/facet-engine/facet/gems/relay"
	"github.com/facet-engine/facet/gems/relay/relayed"
	"github.com/facet-engine/facet/settings"
)

// waitLimit bounds a wait for something that must happen.
const waitLimit = 30 * time.Second

type chat struct {
	From string
	N    int
}

var (
	chatBus    = relayed.NewBus[chat]("Chat")
	whisperBus = relayed.NewKeyedBus[chat]("Whisper")
	doubleBus  = relayed.NewRequestBus[int, int]("Double")
)

// values are the members of the setting /Relay.
type values map[string]any

func configure(v values, log io.Writer) (app.Config, error) {
	registry := new(settings.Registry)
	err := errors.Join(registry.Set("/Relay", v), registry.Set("/Metrics/Address", "127.0.0.1:0"))
	if v["ReconnectWait"] == nil {
		err = errors.Join(err, registry.Set("/Relay/ReconnectWait", "10ms"))
	}
	return app.Config{
		Host:    gem.Host{Project: "Game", Kind: gem.Server, Settings: registry},
		Modules: []gem.Source{relay.Gem.Source()},
		Logger:  slog.New(slog.NewTextHandler(log, nil)),
	}, err
}

type logBuffer struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (l *logBuffer) Write(p []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.Write(p)
}

func (l *logBuffer) String() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.String()
}

// A node is an application with the Relay Gem, which the test's goroutine ticks.
type node struct {
	*app.App
	t   *testing.T
	ctx entity.Context // in the main world
	log logBuffer
}

func start(t *testing.T, v values, more ...gem.Source) *node {
	t.Helper()
	n := &node{t: t}
	config, err := configure(v, io.MultiWriter(&n.log, t.Output()))
	must(t, err)
	config.Modules = append(config.Modules, more...)
	n.App, err = app.Start(config)
	must(t, err)
	t.Cleanup(func() { must(t, n.Stop()) })
	n.ctx, _ = n.World().NewContext()
	return n
}

func join(t *testing.T, s *server.Server) *node {
	t.Helper()
	return start(t, values{"URL": s.ClientURL()})
}

func (n *node) stats() relayed.Stats { return relayed.StatsOf(n.World()) }

// listen collects the broadcasts that reach a context's world.
func listen(t *testing.T, ctx entity.Context) *[]chat {
	heard := new([]chat)
	must(t, chatBus.Connect(ctx, func(c chat) { *heard = append(*heard, c) }))
	return heard
}

// ask ticks n and the others until n has the outcome of a request.
func (n *node) ask(key string, question int, timeout time.Duration, others ...*node) (answer int, err error) {
	n.t.Helper()
	done := false
	doubleBus.Ask(n.ctx, key, question, timeout, func(a int, e error) { answer, err, done = a, e, true })
	until(n.t, "the outcome of a request", func() bool { return done }, append(others, n)...)
	return answer, err
}

// settle makes a round trip. The server then has each node's subscriptions and
// messages, and the node has what the server sent it before.
func settle(nodes ...*node) {
	for _, n := range nodes {
		n.t.Helper()
		until(n.t, "a connection", func() bool { return n.stats().Connected })
		if _, err := n.ask("nobody", 0, waitLimit); !errors.Is(err, relayed.ErrNoAnswerer) {
			n.t.Fatalf("asking nobody gave %v", err)
		}
	}
}

// until ticks the nodes until a condition holds.
func until(t *testing.T, what string, holds func() bool, nodes ...*node) {
	t.Helper()
	poll := time.NewTicker(time.Millisecond)
	defer poll.Stop()
	for deadline := time.Now().Add(waitLimit); !holds(); <-poll.C {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
		for _, n := range nodes {
			must(t, n.Tick(time.Second/60))
		}
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// serve starts a NATS server on loopback, on a free port unless the options have one.
func serve(t *testing.T, o *server.Options) *server.Server {
	t.Helper()
	o.Host, o.NoLog, o.NoSigs = "127.0.0.1", true, true
	if o.Port == 0 {
		o.Port = server.RANDOM_PORT
	}
	s, err := server.NewServer(o)
	must(t, err)
	t.Cleanup(func() { shutDown(s) })
	if s.Start(); s.Addr() == nil {
		t.Fatal("the NATS server did not start")
	}
	return s
}

func shutDown(s *server.Server) {
	s.Shutdown()
	s.WaitForShutdown()
}

// outsider connects a program that is not Facet.
func outsider(t *testing.T, s *server.Server) *nats.Conn {
	t.Helper()
	c, err := nats.Connect(s.ClientURL(), nats.NoReconnect())
	must(t, err)
	t.Cleanup(c.Close)
	return c
}
