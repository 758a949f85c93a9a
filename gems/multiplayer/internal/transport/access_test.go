//go:build !js

package transport

import (
	"cmp"
	"errors"
	"io"
	"net"
	"net/http"
	"net/netip"
	"os"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/coder/websocket"

	"github.com/facet-engine/facet/gems/multiplayer/internal/testcert"
	"github.com/facet-engine/facet/gems/multiplayer/link"
)

func TestAPortAloneIsOnLoopback(t *testing.T) {
	for _, text := range []string{"", ":", "7777", ":7777"} {
		if host, port, err := splitHostPort(text, defaultPort); host != "127.0.0.1" || port != "7777" || err != nil {
			t.Errorf("%q is %s, port %s, %v", text, host, port, err)
		}
	}
}

func TestMistakesStopAListener(t *testing.T) {
	expired, expiredKey := testcert.New(t, time.Now().Add(-time.Hour))
	taken := newRig(t, plainWebSocket).address.port
	for want, change := range map[string]func(*ListenOptions){
		"certbot":            func(o *ListenOptions) { o.Address = "0.0.0.0:0" },
		"reverse-proxy":      func(o *ListenOptions) { o.Address = "[::]:0" },
		"set the other too":  func(o *ListenOptions) { o.CertFile = expired },
		"expired on":         func(o *ListenOptions) { o.CertFile, o.KeyFile = expired, expiredKey },
		"CertFile missing":   func(o *ListenOptions) { o.CertFile, o.KeyFile = "missing", "missing" },
		`Proxies has "0.0.0`: func(o *ListenOptions) { o.Proxies = []string{"0.0.0.0/0"} },
		"a site with no":     func(o *ListenOptions) { o.Origins = []string{"https://game.test/"} },
		"must be above 0":    func(o *ListenOptions) { o.MaxPerAddress = 0 },
		"choose another":     func(o *ListenOptions) { o.Address = taken },
	} {
		o := options(t)
		change(&o)
		if l, err := Listen(o); err == nil {
			l.Close()
			t.Errorf("it listens, in place of saying %q", want)
		} else if !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestClientsVerifyTheCertificate(t *testing.T) {
	for _, scheme := range []string{tlsWebSocket, overQUIC} {
		r := newRig(t, scheme)
		stranger, err := NewDialer(DialOptions{})
		if err != nil {
			t.Fatal(err)
		}
		defer stranger.Close()
		if err := ending(t, stranger.Route(r.address).Dial()); !strings.Contains(err.Error(), "/Multiplayer/CAFile") {
			t.Errorf("%s with an unknown CA: %v", scheme, err)
		}
		r.address.host = "localhost" // which the certificate is not for
		if err := ending(t, r.dialer.Route(r.address).Dial()); !strings.Contains(err.Error(), "not localhost") {
			t.Errorf("%s with another name: %v", scheme, err)
		}
	}
}

func TestARenewedCertificateIsTakenUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		certFile, keyFile := testcert.New(t, time.Now().Add(time.Hour))
		c, err := loadCertificate(certFile, keyFile, options(t).Logger)
		if err != nil {
			t.Fatal(err)
		}
		left := func() time.Duration {
			time.Sleep(2 * time.Minute)
			served, _ := c.config().GetCertificate(nil)
			return time.Until(served.Leaf.NotAfter)
		}
		newCert, newKey := testcert.New(t, time.Now().Add(24*time.Hour))
		if err := os.Rename(newCert, certFile); err != nil || left() > time.Hour {
			t.Error("half of a renewal was taken up: ", err)
		}
		if err := os.Rename(newKey, keyFile); err != nil || left() < time.Hour {
			t.Error("the renewal was not taken up: ", err)
		}
	})
}

// upgrade opens a WebSocket to the rig's own listener, with the given Host and headers.
func (r rig) upgrade(host string, header http.Header) (*websocket.Conn, int) {
	r.Helper()
	c, response, err := websocket.Dial(r.Context(), r.address.url(plainWebSocket), &websocket.DialOptions{Host: host, HTTPHeader: header})
	if response == nil {
		r.Fatal(err)
	}
	if err == nil {
		r.Cleanup(func() { _ = c.CloseNow() })
	}
	return c, response.StatusCode
}

func TestHostsAndOrigins(t *testing.T) {
	r := newRig(t, plainWebSocket, func(o *ListenOptions) {
		o.Hosts, o.Origins = []string{"game.test"}, []string{"https://*.pages.test"}
	})
	for _, c := range []struct {
		host, origin string
		admitted     bool
	}{
		{"", "", true},
		{"", "http://127.0.0.1:24000", true},
		{"", "http://localhost:24000", true},
		{"game.test:7777", "https://game.test", true},
		{"game.test", "https://ann.pages.test", true},
		{"game.test", "http://ann.pages.test", false},
		{"game.test", "http://localhost:24000", false},
		{"", "https://other.test", false},
		{"", "http://localhost.other.test", false},
		{"", "null", false},
		{"other.test", "http://other.test", false},
	} {
		header := http.Header{}
		if c.origin != "" {
			header.Set("Origin", c.origin)
		}
		if _, status := r.upgrade(c.host, header); status != map[bool]int{true: 101, false: 403}[c.admitted] {
			t.Errorf("%+v gets %d", c, status)
		}
	}
	if secure := newRig(t, tlsWebSocket).listener; !secure.goesBy("game.test:1") || secure.goesBy("other.test") {
		t.Error("a server does not go by the names in its certificate alone")
	}
}

func TestASilentClientIsHungUpOn(t *testing.T) {
	r := newRig(t, overQUIC, func(o *ListenOptions) { o.HandshakeTimeout = time.Second })
	tcp, err := net.Dial("tcp", r.address.server())
	if err != nil {
		t.Fatal(err)
	}
	defer tcp.Close()
	var lines []carrier
	for _, r.address.scheme = range []string{tlsWebSocket, overQUIC} {
		if line, err := r.dialer.open(t.Context(), r.address); err == nil { // on a busy machine it is too late already
			defer line.close()
			lines = append(lines, line)
		}
	}
	if _, err := tcp.Read(make([]byte, 1)); !errors.Is(err, io.EOF) {
		t.Error(err)
	}
	for _, line := range lines {
		if packet, err := line.read(); err == nil {
			t.Errorf("it was sent %q", packet)
		}
	}
	await(t, "the handshakes to be forgotten", func() bool {
		g := r.listener.gate
		g.mu.Lock()
		defer g.mu.Unlock()
		return g.handshakes.total == 0
	})
}

func TestAFullServerSaysSo(t *testing.T) {
	r := newRig(t, plainWebSocket, func(o *ListenOptions) { o.MaxConnections = 1 })
	first, _ := r.connect()
	second := r.dialer.Route(r.address).Dial()
	if r.arrival(second).Seat("") != nil {
		t.Fatal("it was seated")
	}
	if _, refused := errors.AsType[*link.Refusal](ending(t, second)); refused || second.Err().Error() != errServerFull.Error() {
		t.Error(second.Err())
	}
	first.Close("")
	await(t, "room", func() bool { return r.listener.Room() == 1 })
	r.connect()
}

func TestBehindAProxyClientsAreCountedByTheirOwnAddress(t *testing.T) {
	r := newRig(t, plainWebSocket, func(o *ListenOptions) { o.MaxPerAddress, o.Proxies = 1, []string{"10.0.0.0/8"} })
	for _, c := range []struct {
		forwarded string
		seated    bool
	}{
		{"192.0.2.1", true},
		{"192.0.2.1:5000", false},
		{"192.0.2.9, 192.0.2.1, 10.1.1.1", false}, // the client wrote the first itself
		{"192.0.2.2", true},
		{"2001:db8::1", true},
		{"2001:db8::2", false},
	} {
		socket, _ := r.upgrade("", http.Header{"X-Forwarded-For": {c.forwarded}})
		if err := socket.Write(t.Context(), websocket.MessageBinary, Greeting{}.packet()); err != nil {
			t.Fatal(err)
		}
		var a *Arrival
		await(t, "a client", func() bool { a = r.listener.Next(); return a != nil })
		if seated := a.Seat("") != nil; seated != c.seated {
			t.Errorf("%s is seated: %v", c.forwarded, seated)
		}
	}
}

func TestTheGateBoundsHandshakes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g, _ := newGate(DefaultLimits(), nil)
		enter := func(ip string) *pass {
			return g.enter(net.TCPAddrFromAddrPort(netip.AddrPortFrom(netip.MustParseAddr(ip), 1)))
		}
		for range g.MaxPerAddress {
			enter("192.0.2.1").leave()
		}
		if enter("::ffff:192.0.2.1") != nil {
			t.Error("one address began more in a second than it may")
		}
		time.Sleep(2 * minHandshake)
		p := enter("192.0.2.1")
		if p.forwardedFor([]string{"127.0.0.1"}); p.client != p.peer {
			t.Error("a stranger's X-Forwarded-For was believed")
		}
		entered := 1
		for ; entered <= maxHandshakes && enter("127.0.0.1") != nil; entered++ {
		}
		if entered != maxHandshakes {
			t.Errorf("%d handshakes are in flight", entered)
		}
	})
}

func TestAClientIsReadAtABoundedRate(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		client, server := net.Pipe()
		go func() {
			_, err := client.Write(make([]byte, 3*maxRate+maxBurst))
			if err := cmp.Or(err, client.Close()); err != nil {
				t.Error(err)
			}
		}()
		began := time.Now()
		if _, err := io.ReadAll(&gatedConn{Conn: server, limiter: newLimiter()}); err != nil || time.Since(began).Round(time.Second) != 3*time.Second {
			t.Errorf("it took %v: %v", time.Since(began), err)
		}
	})
}

// A stranger is a connection that seems to come from another machine, and a listener of that one alone.
type stranger struct {
	net.Conn
	accepted bool
}

func (*stranger) RemoteAddr() net.Addr { return &net.TCPAddr{IP: net.IPv4(192, 0, 2, 1)} }
func (*stranger) Addr() net.Addr       { return nil }

func (s *stranger) Accept() (net.Conn, error) {
	if s.accepted {
		return nil, net.ErrClosed
	}
	s.accepted = true
	return s, nil
}

func TestWithoutTLSOnlyProxiesAreTaken(t *testing.T) {
	r := newRig(t, plainWebSocket, func(o *ListenOptions) { o.Proxies = []string{"10.0.0.1"} })
	client, server := net.Pipe()
	if _, err := (gatedListener{&stranger{Conn: server}, r.listener}).Accept(); err == nil {
		t.Fatal("it was taken")
	}
	if _, err := client.Read(make([]byte, 1)); !errors.Is(err, io.EOF) {
		t.Error(err)
	}
}
