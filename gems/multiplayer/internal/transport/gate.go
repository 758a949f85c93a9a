//go:build !js

package transport

import (
	"errors"
	"fmt"
	"net"
	"net/netip"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/time/rate"
)

const (
	// maxHandshakes bounds the clients that have connected and are not seated yet.
	maxHandshakes = 1024
	// A handshake counts for at least this long, which bounds how many begin in a second.
	minHandshake = time.Second

	// A client is read at up to maxRate bytes a second.
	maxRate  = 1 << 20
	maxBurst = 64 << 10
)

var (
	errServerFull  = errors.New("the server has all the connections that its /Multiplayer/MaxConnections allows")
	errAddressFull = errors.New("this address has all the connections that the server's /Multiplayer/MaxPerAddress allows")
	errGone        = errors.New("the client has gone")
)

func newLimiter() *rate.Limiter { return rate.NewLimiter(maxRate, maxBurst) }

// A gate counts connections, in all and by where they come from.
type gate struct {
	Limits
	proxies []netip.Prefix

	mu                sync.Mutex
	handshakes, links tally
}

// A tally counts by source. The zero source, of this machine and the proxies, has no limit of its own.
type tally struct {
	total    int
	bySource map[netip.Prefix]int
}

func (t *tally) add(source netip.Prefix, n int) {
	if t.total += n; !source.IsValid() {
		return
	}
	if t.bySource[source] += n; t.bySource[source] == 0 {
		delete(t.bySource, source)
	}
}

func newGate(limits Limits, proxies []string) (*gate, error) {
	g := &gate{Limits: limits, handshakes: tally{bySource: map[netip.Prefix]int{}}, links: tally{bySource: map[netip.Prefix]int{}}}
	for _, text := range proxies {
		network, err := netip.ParsePrefix(text)
		if ip, notIP := netip.ParseAddr(text); notIP == nil {
			network, err = ip.Prefix(ip.BitLen())
		}
		if err != nil || network.Bits() == 0 {
			return nil, fmt.Errorf(`/Multiplayer/Proxies has %q; give a proxy's IP address, or its network, such as "10.0.0.0/8"`, text)
		}
		g.proxies = append(g.proxies, network)
	}
	return g, nil
}

func ipOf(a net.Addr) netip.Addr {
	both, _ := netip.ParseAddrPort(a.String()) // of a TCP or UDP socket
	return both.Addr().Unmap().WithZone("")
}

func (g *gate) trusts(ip netip.Addr) bool {
	return ip.IsLoopback() || slices.ContainsFunc(g.proxies, func(p netip.Prefix) bool { return p.Contains(ip) })
}

// sourceOf returns what an address is counted under. One household has a whole /64 of IPv6.
func (g *gate) sourceOf(ip netip.Addr) netip.Prefix {
	if g.trusts(ip) {
		return netip.Prefix{}
	}
	source, _ := ip.Prefix(min(ip.BitLen(), 64))
	return source
}

// room returns the number of links that can still be seated.
func (g *gate) room() int {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.MaxConnections - g.links.total
}

// A pass is one connection's place in the counts.
type pass struct {
	gate     *gate
	began    time.Time
	peer     netip.Prefix // the source of the connection
	client   netip.Prefix // the same, unless a proxy has named another
	deadline *time.Timer

	seated, left bool
}

// passKey finds a connection's pass in its context.
type passKey struct{}

// enter begins a handshake. It returns nil if there are too many.
func (g *gate) enter(from net.Addr) *pass {
	source := g.sourceOf(ipOf(from))
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.handshakes.total >= maxHandshakes || g.handshakes.bySource[source] >= g.MaxPerAddress {
		return nil
	}
	g.handshakes.add(source, 1)
	return &pass{gate: g, began: time.Now(), peer: source, client: source}
}

// onTimeout has hangUp called if the handshake takes too long.
func (p *pass) onTimeout(hangUp func()) {
	p.gate.mu.Lock()
	defer p.gate.mu.Unlock()
	if !p.left {
		p.deadline = time.AfterFunc(p.gate.HandshakeTimeout-time.Since(p.began), hangUp)
	}
}

// forwardedFor takes the client's address from X-Forwarded-For. Each proxy adds the
// one that it saw at the end, so all before the last untrusted one may be made up.
func (p *pass) forwardedFor(headers []string) {
	for _, hop := range slices.Backward(strings.Split(strings.Join(headers, ","), ",")) {
		ip, err := netip.ParseAddr(strings.TrimSpace(hop))
		if both, noPort := netip.ParseAddrPort(strings.TrimSpace(hop)); noPort == nil {
			ip, err = both.Addr(), nil
		}
		if err != nil || p.client.IsValid() {
			return
		}
		p.client = p.gate.sourceOf(ip.Unmap().WithZone(""))
	}
}

// seat makes the handshake a link.
func (p *pass) seat() error {
	g := p.gate
	g.mu.Lock()
	defer g.mu.Unlock()
	switch {
	case p.left:
		return errGone
	case g.links.total >= g.MaxConnections:
		return errServerFull
	case g.links.bySource[p.client] >= g.MaxPerAddress:
		return errAddressFull
	}
	g.links.add(p.client, 1)
	p.seated = true
	p.endHandshake()
	return nil
}

// leave gives up the place. It may be called again.
func (p *pass) leave() {
	p.gate.mu.Lock()
	defer p.gate.mu.Unlock()
	switch {
	case p.left:
	case p.seated:
		p.gate.links.add(p.client, -1)
	default:
		p.endHandshake()
	}
	p.left = true
}

func (p *pass) endHandshake() {
	g := p.gate
	if p.deadline != nil {
		p.deadline.Stop()
	}
	if !p.peer.IsValid() {
		g.handshakes.add(p.peer, -1)
		return
	}
	time.AfterFunc(minHandshake-time.Since(p.began), func() {
		g.mu.Lock()
		defer g.mu.Unlock()
		g.handshakes.add(p.peer, -1)
	})
}
