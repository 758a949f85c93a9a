package relay

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/facet-engine/facet/gems/relay/internal/hub"
)

const (
	networkTimeout = 2 * time.Second // for a dial, a handshake, a write, and the last flush
	pingInterval   = 5 * time.Second // two unanswered pings mean that the server is gone
	auditInterval  = time.Second
	// minInbox keeps a small QueueLimit from dropping bursts that the worlds have room for.
	minInbox = 1024
)

// A connection moves packets between a hub and NATS, on goroutines of its own.
type connection struct {
	hub     *hub.Hub
	options nats.Options
	log     *failureLog
	// inbox is shared by all subscriptions, which keeps a sender's order across buses.
	inbox       chan *nats.Msg
	stateChange chan struct{}

	// refused is set when the server says that there are too many subscriptions.
	refused atomic.Bool

	// These belong to the goroutine of keep.
	client        *nats.Conn
	subscriptions map[string]*subscription
	probed        bool // the last audit asked whether the server has room for a subscription
}

// connect keeps the hub connected until stop is called, which sends what is waiting.
func connect(h *hub.Hub, config config, log *slog.Logger) (stop func(), err error) {
	c := &connection{
		hub: h, options: nats.GetDefaultOptions(), log: &failureLog{Logger: log},
		inbox: make(chan *nats.Msg, max(config.QueueLimit, minInbox)), stateChange: make(chan struct{}, 1),
	}
	if err := config.Access.apply(&c.options); err != nil {
		return nil, err
	}
	d := &dialer{log: log}
	if config.URL == "" {
		if d.embed, err = embeddedTLS(config.IdentityFile, log); err != nil {
			return nil, err
		}
		c.options.Secure, c.options.TLSConfig, c.options.IgnoreDiscoveredServers = true, d.embed, true
	}
	stopping, cancel := context.WithCancel(context.Background())
	// A run too short to have connected still gets its messages out.
	dialing, endDialing := context.WithCancel(context.Background())
	d.stopping = dialing
	c.configure(config, d)
	h.SetState(hub.Connecting)

	var running sync.WaitGroup
	running.Go(func() { c.keep(stopping) })
	running.Go(func() { c.receive(stopping) })
	return func() {
		cancel()
		defer time.AfterFunc(networkTimeout, endDialing).Stop()
		running.Wait()
		endDialing()
		d.close()
		c.log.stop()
	}, nil
}

func (c *connection) configure(config config, d *dialer) {
	o := &c.options
	o.Servers, o.Name, o.CustomDialer = config.servers(), "facet "+config.Namespace, d
	o.Timeout, o.FlusherTimeout, o.PingInterval = networkTimeout, networkTimeout, pingInterval
	o.RetryOnFailedConnect, o.MaxReconnect, o.IgnoreAuthErrorAbort, o.ReconnectOnFlusherError = true, -1, true, true
	o.ReconnectWait, o.ReconnectJitter, o.ReconnectJitterTLS = config.ReconnectWait, config.ReconnectWait/4, config.ReconnectWait/4
	o.ReconnectBufSize = -1 // the client would otherwise hold stale messages, and lose them uncounted

	changed := func(*nats.Conn) {
		select {
		case c.stateChange <- struct{}{}:
		default:
		}
	}
	failed := func(_ *nats.Conn, err error) {
		c.log.failure("the relay is not connected, and keeps trying", d.explain(err))
		changed(nil)
	}
	o.ConnectedCB, o.ReconnectedCB, o.ClosedCB = changed, changed, changed
	o.DisconnectedErrCB, o.ReconnectErrCB = failed, failed
	o.AsyncErrorCB = func(_ *nats.Conn, _ *nats.Subscription, err error) {
		switch {
		case errors.Is(err, nats.ErrSlowConsumer): // audit counts those
		case errors.Is(err, nats.ErrMaxSubscriptionsExceeded):
			c.refused.Store(true)
			c.log.refusal("some handlers hear nothing until the NATS server has room; raise its max_subscriptions", err)
		case errors.Is(err, nats.ErrPermissionViolation):
			c.log.refusal("the NATS server denies a subject; allow it to this user", err)
		default:
			c.log.failure("the NATS server reports an error", err)
		}
	}
}

// keep runs one client after another. A client reconnects by itself, but gives
// up for good at some errors from a server.
func (c *connection) keep(stopping context.Context) {
	for {
		var err error
		if c.client, err = c.options.Connect(); err == nil {
			c.serve(stopping)
			err = c.client.LastError()
			c.client.Close()
		}
		c.hub.SetState(hub.Down)
		for len(c.hub.Outbox()) > 0 {
			c.drop(<-c.hub.Outbox(), hub.Disconnected, hub.ErrDisconnected)
		}
		if stopping.Err() != nil {
			return
		}
		c.log.failure("the relay's connection was closed, and is made again", err)
		select {
		case <-stopping.Done():
			return
		case <-time.After(c.options.ReconnectWait):
		}
	}
}

// serve subscribes and publishes until the client closes or the relay stops.
func (c *connection) serve(stopping context.Context) {
	c.subscriptions = map[string]*subscription{}
	for _, subject := range c.hub.Subjects() {
		c.subscribe(subject)
	}
	c.updateState()
	audit := time.NewTicker(auditInterval)
	defer audit.Stop()
	defer c.countOverflows()
	for stopping.Err() == nil && !c.client.IsClosed() {
		select {
		case p := <-c.hub.Outbox():
			c.resubscribe() // a handler that connected before this was sent must hear what it causes
			c.publish(p)
		case <-c.hub.Changed():
			c.resubscribe()
		case <-c.stateChange:
			c.updateState()
		case <-audit.C:
			c.countOverflows()
			c.retryRefused()
		case <-stopping.Done():
		}
	}
	for deadline := time.Now().Add(networkTimeout); len(c.hub.Outbox()) > 0 && time.Now().Before(deadline); {
		c.publish(<-c.hub.Outbox())
	}
	if c.client.IsConnected() {
		c.log.failure("the relay's last messages may not have arrived", c.client.FlushTimeout(networkTimeout))
	}
}

func (c *connection) updateState() {
	if !c.client.IsConnected() {
		c.hub.SetState(hub.Down)
		return
	}
	for _, s := range c.subscriptions {
		s.sent = time.Now() // the client sends them all again when it reconnects
	}
	limit := int(c.client.MaxPayload())
	// Once this returns, the server has the subscriptions. If it fails, a
	// disconnection or the answer is on its way.
	_ = c.client.FlushTimeout(networkTimeout)
	c.log.reset()
	if setting := c.hub.SetServerLimit(limit); limit < setting {
		c.log.Warn("the NATS server's max_payload is below /Relay/MaxMessageBytes, so it is the limit; raise the one or lower the other", "max_payload", limit, "MaxMessageBytes", setting)
	}
	if c.hub.SetState(hub.Up) != hub.Up {
		c.log.Info("the relay is connected", "server", c.client.ConnectedAddr())
	}
}

func (c *connection) publish(p hub.Packet) {
	err := c.client.PublishMsg(&nats.Msg{Subject: p.Subject, Reply: p.Reply, Data: p.Data})
	switch {
	case err == nil:
		if !p.Uncounted {
			c.hub.CountSent()
		}
	case errors.Is(err, nats.ErrMaxPayload):
		c.drop(p, hub.TooLarge, hub.OverServerLimit(len(p.Data), int(c.client.MaxPayload())))
	default:
		c.drop(p, hub.Disconnected, hub.ErrDisconnected)
		if errors.Is(err, os.ErrDeadlineExceeded) { // half a message may be on the socket
			c.log.failure("the relay cannot reconnect", c.client.ForceReconnect())
		}
	}
}

func (c *connection) drop(p hub.Packet, reason hub.Reason, err error) {
	if p.Uncounted {
		return
	}
	c.hub.Drop(reason, p.Subject, err)
	c.hub.Fail(p.Reply, err)
}

// receive hands what arrives to the hub.
func (c *connection) receive(stopping context.Context) {
	for {
		select {
		case <-stopping.Done():
			return
		case m := <-c.inbox:
			if len(m.Data) == 0 && m.Header.Get("Status") == "503" { // the server's "no responders"
				c.hub.Fail(m.Subject, hub.ErrNoAnswerer)
			} else {
				c.hub.Receive(hub.Packet{Subject: m.Subject, Reply: m.Reply, Data: m.Data})
			}
		}
	}
}
