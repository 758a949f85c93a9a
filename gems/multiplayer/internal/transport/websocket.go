//go:build !js

package transport

import (
	"bytes"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"strings"

	"github.com/coder/websocket"
	"golang.org/x/time/rate"

	"github.com/facet-engine/facet/gems/multiplayer/link"
	"github.com/facet-engine/facet/gems/webguard"
)

// sendBuffer keeps the system from holding seconds of stale updates for a slow client.
const sendBuffer = 64 << 10

// A webSocket carries each packet as a binary message.
type webSocket struct {
	*websocket.Conn
	tcp     io.Closer // if set, closing it spares the wait for TLS to take its leave
	scratch bytes.Buffer
}

func newWebSocket(c *websocket.Conn, tcp io.Closer, maxRead int) *webSocket {
	c.SetReadLimit(1 + int64(maxRead))
	return &webSocket{Conn: c, tcp: tcp}
}

// read is the library's Read, without the 512 bytes that each small message would take.
func (s *webSocket) read() ([]byte, error) {
	_, message, err := s.Reader(context.Background())
	if err != nil {
		return nil, err
	}
	s.scratch.Reset()
	_, err = s.scratch.ReadFrom(message)
	packet := bytes.Clone(s.scratch.Bytes())
	if s.scratch.Cap() > link.MaxFromClient {
		s.scratch = bytes.Buffer{}
	}
	return packet, err
}

func (s *webSocket) write(packet []byte) error {
	return s.Write(context.Background(), websocket.MessageBinary, packet)
}

func (s *webSocket) close() {
	if s.tcp != nil {
		_ = s.tcp.Close() // nothing more is wanted of it
	}
	_ = s.CloseNow()
}

func dialWebSocket(ctx context.Context, address string, config *tls.Config) (carrier, error) {
	transport := &http.Transport{Proxy: http.ProxyFromEnvironment, TLSClientConfig: config}
	defer transport.CloseIdleConnections()
	c, response, err := websocket.Dial(ctx, address, &websocket.DialOptions{HTTPClient: &http.Client{
		Transport: transport, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}})
	if err == nil {
		return newWebSocket(c, nil, link.MaxFromServer), nil
	}
	if response != nil {
		body, _ := io.ReadAll(response.Body) // the library has kept its start in memory
		line, _, _ := strings.Cut(plainText(body), "\n")
		return nil, fmt.Errorf("it answers %s with status %d: %.200s", address, response.StatusCode, line)
	}
	if failure, ok := errors.AsType[*url.Error](err); ok {
		err = failure.Err // without the three layers that only repeat the address
	}
	return nil, err
}

// serveWebSocket takes connections on a TCP socket until stop is called. The config may be nil.
func (l *Listener) serveWebSocket(socket net.Listener, config *tls.Config) (stop func()) {
	socket = gatedListener{socket, l}
	if config != nil {
		socket = tls.NewListener(socket, config)
	}
	server := &http.Server{
		Handler: http.HandlerFunc(l.upgrade), MaxHeaderBytes: 16 << 10, ReadHeaderTimeout: l.options.HandshakeTimeout,
		ErrorLog: slog.NewLogLogger(l.options.Logger.Handler(), slog.LevelDebug), // anyone can fail a TLS handshake
		ConnContext: func(ctx context.Context, c net.Conn) context.Context {
			if secure, ok := c.(*tls.Conn); ok {
				c = secure.NetConn()
			}
			return context.WithValue(ctx, passKey{}, c)
		},
	}
	server.SetKeepAlivesEnabled(false)
	l.servers.Go(func() { _ = server.Serve(socket) }) // it returns when closed
	return func() { _ = server.Close() }
}

func (l *Listener) upgrade(w http.ResponseWriter, r *http.Request) {
	tcp := r.Context().Value(passKey{}).(*gatedConn)
	origin := r.Header.Get("Origin")
	if !l.goesBy(r.Host) {
		l.warn("a client used a host name that is not in /Multiplayer/Hosts", "host", fmt.Sprintf("%.100s", r.Host))
		http.Error(w, "The server does not go by that host name. List it in the server's /Multiplayer/Hosts.", http.StatusForbidden)
		return
	}
	c, err := websocket.Accept(w, r, &websocket.AcceptOptions{InsecureSkipVerify: sameMachine(origin, r.Host), OriginPatterns: l.options.Origins})
	if err != nil { // it has answered
		if origin != "" {
			l.warn("a web page was turned away; to admit its site, list that in /Multiplayer/Origins", "origin", fmt.Sprintf("%.100s", origin))
		}
		return
	}
	tcp.pass.forwardedFor(r.Header.Values("X-Forwarded-For"))
	l.serve(newWebSocket(c, tcp, link.MaxFromClient), tcp.pass)
}

func (l *Listener) goesBy(host string) bool {
	return webguard.KnownHost(host, l.names...) || l.certificate != nil && l.certificate.covers(hostName(host))
}

// sameMachine reports whether a page came from the host that it is joining, on any port.
func sameMachine(origin, host string) bool {
	page, err := url.Parse(origin)
	if err != nil || page.Host == "" {
		return false
	}
	return strings.EqualFold(page.Hostname(), hostName(host)) || isLoopback(page.Hostname()) && isLoopback(hostName(host))
}

func hostName(hostPort string) string { return (&url.URL{Host: hostPort}).Hostname() }

// A gatedListener closes the connections that the gate does not let in.
type gatedListener struct {
	net.Listener
	owner *Listener
}

func (g gatedListener) Accept() (net.Conn, error) {
	for l := g.owner; ; {
		c, err := g.Listener.Accept()
		if err != nil {
			return nil, err
		}
		if l.certificate == nil && !l.gate.trusts(ipOf(c.RemoteAddr())) {
			l.warn("a client with no TLS is not among /Multiplayer/Proxies", "address", c.RemoteAddr())
		} else if p := l.gate.enter(c.RemoteAddr()); p != nil {
			_ = c.(*net.TCPConn).SetWriteBuffer(sendBuffer) // the system's own size works too
			gated := &gatedConn{Conn: c, pass: p, limiter: newLimiter()}
			p.onTimeout(func() { _ = gated.Close() })
			return gated, nil
		}
		_ = c.Close() // it has been told nothing
	}
}

// A gatedConn is read at a bounded rate. That is done below WebSocket, whose pings
// and empty frames never become messages.
type gatedConn struct {
	net.Conn
	pass    *pass
	limiter *rate.Limiter
}

func (c *gatedConn) Read(p []byte) (int, error) {
	n, err := c.Conn.Read(p[:min(len(p), maxBurst)])
	_ = c.limiter.WaitN(context.Background(), n) // it fails only over the burst
	return n, err
}

func (c *gatedConn) Close() error {
	c.pass.leave()
	return c.Conn.Close()
}
