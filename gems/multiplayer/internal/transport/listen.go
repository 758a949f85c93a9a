//go:build !js

package transport

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"github.com/facet-engine/facet/gems/multiplayer/link"
)

// ErrNeedsTLS reports an address beyond loopback with neither a certificate nor a proxy.
var ErrNeedsTLS = errors.New(`other machines can reach that address, so it needs TLS. Do one of these:
  - Get a certificate for the server's name, free from Let's Encrypt: certbot certonly --standalone -d NAME
    On a private network, mkcert NAME makes one. Put the two files in /Multiplayer/CertFile and /Multiplayer/KeyFile.
  - Host on loopback behind a proxy that does TLS: caddy reverse-proxy --from NAME --to 127.0.0.1:7777
    List NAME in /Multiplayer/Hosts and, if the proxy is on another machine, its IP address in /Multiplayer/Proxies`)

// A Listener takes clients over WebSocket and, if it has a certificate, over QUIC.
type Listener struct {
	*group
	options     ListenOptions
	address     Address
	names       []string
	certificate *certificate // nil without TLS
	gate        *gate
	arrivals    chan *Arrival
	warnings    rate.Sometimes

	stopTCP, stopUDP func()
	servers          sync.WaitGroup
}

// Listen opens the port. The listener must be closed.
func Listen(o ListenOptions) (*Listener, error) {
	host, port, err := splitHostPort(strings.TrimSpace(o.Address), defaultPort)
	if err != nil {
		return nil, err
	}
	l := &Listener{
		options: o, names: append(slices.Clone(o.Hosts), host), arrivals: make(chan *Arrival, maxHandshakes),
		warnings: rate.Sometimes{First: 3, Interval: 10 * time.Second}, stopUDP: func() {},
	}
	if err := l.configure(); err != nil {
		return nil, err
	}
	at, err := net.ResolveTCPAddr("tcp", net.JoinHostPort(host, port))
	if err != nil {
		return nil, err
	}
	if !at.IP.IsLoopback() && l.certificate == nil && len(o.Proxies) == 0 {
		return nil, ErrNeedsTLS
	}
	tcp, udp, err := bind(at, l.certificate != nil)
	if err != nil {
		return nil, fmt.Errorf("%w; free that address, or choose another", err)
	}
	l.group = newGroup()
	l.address = Address{host: host, port: strconv.Itoa(tcp.Addr().(*net.TCPAddr).Port), path: "/"}
	var config *tls.Config
	if l.certificate != nil {
		config = l.certificate.config()
		if l.stopUDP, err = l.serveQUIC(udp, config); err != nil {
			return nil, errors.Join(err, tcp.Close(), udp.Close())
		}
	}
	l.stopTCP = l.serveWebSocket(tcp, config)
	return l, nil
}

func (l *Listener) configure() (err error) {
	o := l.options
	if o.MaxConnections < 1 || o.MaxPerAddress < 1 || o.HandshakeTimeout <= 0 {
		return errors.New("/Multiplayer/MaxConnections, MaxPerAddress and HandshakeTimeout must be above 0")
	}
	for _, pattern := range o.Origins {
		if _, err := path.Match(pattern, ""); err != nil || strings.Contains(strings.Replace(pattern, "://", "", 1), "/") {
			return fmt.Errorf(`/Multiplayer/Origins has %q; give a site with no path, such as "https://example.com" or "*.example.com"`, pattern)
		}
	}
	if l.gate, err = newGate(o.Limits, o.Proxies); err == nil && o.CertFile+o.KeyFile != "" {
		l.certificate, err = loadCertificate(o.CertFile, o.KeyFile, o.Logger)
	}
	return err
}

// bind opens one port number for TCP and, if asked, for UDP.
func bind(at *net.TCPAddr, withUDP bool) (tcp *net.TCPListener, udp *net.UDPConn, err error) {
	for range 10 { // a free TCP port may be taken for UDP
		if tcp, err = net.ListenTCP("tcp", at); err != nil || !withUDP {
			return tcp, nil, err
		}
		if udp, err = net.ListenUDP("udp", net.UDPAddrFromAddrPort(tcp.Addr().(*net.TCPAddr).AddrPort())); err == nil {
			return tcp, udp, nil
		}
		if _ = tcp.Close(); at.Port != 0 {
			break
		}
	}
	return nil, nil, err
}

// Address returns the host that the listener was given, and the port that it has.
func (l *Listener) Address() Address { return l.address }

// Room returns the number of clients that can still be seated.
func (l *Listener) Room() int { return l.gate.room() }

// Shut is the part of Close that does not wait: no more clients get in over TCP.
func (l *Listener) Shut() { l.stopTCP() }

// Close closes the port and every link, whose clients may try again. It waits a
// moment for them to hear of that.
func (l *Listener) Close() {
	l.Shut()
	l.close()
	l.stopUDP()
	l.servers.Wait()
}

// warn logs what a stranger can cause, and so only now and then.
func (l *Listener) warn(message string, args ...any) {
	l.warnings.Do(func() { l.options.Logger.Warn(message, args...) })
}

// Dialer returns a dialer whose links reach this listener within the process,
// whatever their address. It must be closed.
func (l *Listener) Dialer() *Dialer {
	return &Dialer{group: newGroup(), open: func(context.Context, Address) (carrier, error) {
		p := l.gate.enter(&net.TCPAddr{IP: net.IPv6loopback})
		if p == nil {
			return nil, errServerFull
		}
		client, server := net.Pipe()
		p.onTimeout(func() { _ = server.Close() })
		l.serve(newStream(server, link.MaxFromClient), p)
		return newStream(client, link.MaxFromServer), nil
	}}
}

// serve takes over a client's connection, and does not block.
func (l *Listener) serve(line carrier, p *pass) {
	c := newConn(l.ctx, link.MaxFromServer)
	finish := func() {
		c.cut()
		line.close()
		p.leave()
	}
	if !l.start(c, func() { defer finish(); l.greet(c, line, p) }) {
		finish()
	}
}

func (l *Listener) greet(c *conn, line carrier, p *pass) {
	keep := context.AfterFunc(c.ctx, line.close)
	kind, body, err := readReliable(line)
	if !keep() || err != nil {
		return
	}
	c.setCarried()
	a := &Arrival{conn: c, pass: p}
	if a.Greeting, err = decodeGreeting(body); err != nil || kind != kindGreeting {
		a.Refuse(errProtocol.Error())
	} else {
		select {
		case l.arrivals <- a:
		default:
			a.Postpone("the server is not keeping up")
		}
	}
	c.carry(spoil(line, l.options.Conditions))
}

// Next returns a client that waits for an answer, or nil if none does.
func (l *Listener) Next() *Arrival {
	for {
		select {
		case a := <-l.arrivals:
			if a.conn.ctx.Err() == nil {
				return a
			}
		default:
			return nil
		}
	}
}

// An Arrival is a client that has greeted the server. Call one of its methods; none blocks.
type Arrival struct {
	Greeting
	conn *conn
	pass *pass
}

// Seat tells the client its match, and returns the link. If the server has too many,
// it tells the client that, and returns nil.
func (a *Arrival) Seat(match string) link.Conn {
	if err := a.pass.seat(); err != nil {
		a.Postpone(err.Error())
		return nil
	}
	a.conn.mu.Lock()
	defer a.conn.mu.Unlock()
	a.conn.enqueue(newPacket(kindSeated, match))
	return a.conn
}

// Redirect sends the client to another server.
func (a *Arrival) Redirect(address string) { a.conn.closeWith(kindRedirect, address) }

// Refuse turns the client away for good.
func (a *Arrival) Refuse(reason string) { a.conn.closeWith(kindRefusal, reason) }

// Postpone turns the client away for now. One that has been playing tries again.
func (a *Arrival) Postpone(reason string) { a.conn.closeWith(kindGoodbye, reason) }
