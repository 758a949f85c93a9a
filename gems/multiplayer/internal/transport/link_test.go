//go:build !js

package transport

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"go.uber.org/goleak"

	"github.com/facet-engine/facet/gems/multiplayer/internal/testcert"
	"github.com/facet-engine/facet/gems/multiplayer/link"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// A rig is a listener on loopback, and a dialer that trusts it.
type rig struct {
	*testing.T
	listener *Listener
	dialer   *Dialer
	address  Address
}

func options(t *testing.T) ListenOptions {
	return ListenOptions{Address: "0", Limits: DefaultLimits(), Logger: slog.New(slog.NewTextHandler(t.Output(), nil))}
}

func newRig(t *testing.T, scheme string, change ...func(*ListenOptions)) rig {
	t.Helper()
	o := options(t)
	if scheme != plainWebSocket {
		o.CertFile, o.KeyFile = testcert.New(t, time.Now().Add(time.Hour))
	}
	for _, f := range change {
		f(&o)
	}
	l, err := Listen(o)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(l.Close)
	r := rig{T: t, listener: l, address: l.Address()}
	if scheme == "local" {
		r.dialer = l.Dialer()
	} else if r.dialer, err = NewDialer(DialOptions{CAFile: o.CertFile}); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(r.dialer.Close)
	r.address.scheme = scheme
	return r
}

func onEach(t *testing.T, test func(rig)) {
	for _, scheme := range []string{plainWebSocket, tlsWebSocket, overQUIC, "local"} {
		t.Run(scheme, func(t *testing.T) {
			t.Parallel()
			test(newRig(t, scheme))
		})
	}
}

func await(t *testing.T, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(30 * time.Second); !done(); time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("timed out waiting for ", what)
		}
	}
}

func (r rig) arrival(client link.Conn) (a *Arrival) {
	r.Helper()
	await(r.T, "a client", func() bool {
		if err := client.Err(); err != nil {
			r.Fatal(err)
		}
		a = r.listener.Next()
		return a != nil
	})
	return a
}

func (r rig) connect() (client, server link.Conn) {
	r.Helper()
	client = r.dialer.Route(r.address).Dial()
	client.Send([]byte("hello"))
	server = r.arrival(client).Seat("")
	if got := receive(r.T, server); string(got) != "hello" {
		r.Fatalf("what was sent while connecting came as %q", got)
	}
	return client, server
}

func receive(t *testing.T, c link.Conn) (message []byte) {
	t.Helper()
	await(t, "a message", func() bool { message = c.Receive(); return message != nil || c.Err() != nil })
	return message
}

func ending(t *testing.T, c link.Conn) error {
	t.Helper()
	await(t, "the link's end", func() bool { c.Receive(); return c.Err() != nil })
	return c.Err()
}

func TestMessagesArriveWholeAndInOrder(t *testing.T) {
	onEach(t, func(r rig) {
		client, server := r.connect()
		want := [][]byte{bytes.Repeat([]byte{7}, link.MaxFromServer)}
		for i := range 3 * maxInboxMessages {
			want = append(want, fmt.Append(nil, i))
		}
		for _, message := range want {
			server.Send(message)
		}
		for i, message := range want {
			if got := receive(r.T, client); !bytes.Equal(got, message) {
				r.Fatalf("message %d is %.20q: %v", i, got, client.Err())
			}
		}
		await(r.T, "an empty backlog", func() bool { return server.Backlog() == 0 })
		if client.Send(make([]byte, link.MaxFromClient)); len(receive(r.T, server)) != link.MaxFromClient {
			r.Error("a client's longest message was lost: ", server.Err())
		}
		for from, to := range map[link.Conn]link.Conn{client: server, server: client} {
			await(r.T, "the longest datagram", func() bool {
				from.SendDatagram(make([]byte, link.MaxDatagram))
				return len(to.Receive()) == link.MaxDatagram
			})
		}
	})
}

func TestARefusalComesWholeAndAfterTheMessages(t *testing.T) {
	onEach(t, func(r rig) {
		client, server := r.connect()
		reason := strings.Repeat("Pilot has another version. ", 200)
		server.Send([]byte("last"))
		server.Close(reason + "\x1b[2J")
		if got := receive(r.T, client); string(got) != "last" {
			r.Errorf("the last message is %q", got)
		}
		if refusal, _ := errors.AsType[*link.Refusal](ending(r.T, client)); refusal == nil || refusal.Reason != reason+"\ufffd[2J" {
			r.Errorf("got %.80q", client.Err())
		}
		await(r.T, "its place to be free", func() bool { return r.listener.Room() == DefaultLimits().MaxConnections })
	})
}

func TestAListenerThatClosesLetsClientsTryAgain(t *testing.T) {
	onEach(t, func(r rig) {
		client, _ := r.connect()
		r.listener.Close()
		if _, refused := errors.AsType[*link.Refusal](ending(r.T, client)); refused {
			r.Error(client.Err())
		}
	})
}

func TestAClientThatDoesNotReadIsBounded(t *testing.T) {
	onEach(t, func(r rig) {
		_, server := r.connect()
		for range 100_000 {
			server.SendDatagram(make([]byte, 1000))
		}
		c := server.(*conn)
		c.mu.Lock()
		unsent := c.unsent
		c.mu.Unlock()
		if unsent > 2*congested {
			r.Errorf("%d bytes of datagrams wait", unsent)
		}
		for i := 0; i < 100 && server.Err() == nil; i++ {
			server.Send(make([]byte, 1<<20))
		}
		if !errors.Is(server.Err(), errBacklog) {
			r.Errorf("with a backlog of %d the link has %v", server.Backlog(), server.Err())
		}
	})
}

func TestAClientThatBreaksTheProtocolIsDropped(t *testing.T) {
	onEach(t, func(r rig) {
		for _, packet := range [][]byte{newPacket(kindMessage, make([]byte, link.MaxFromClient+1)), {kindMessage}, {99}, {kindRedirect, 'a'}} {
			client, server := r.connect()
			c := client.(*conn)
			c.mu.Lock()
			c.enqueue(packet)
			c.mu.Unlock()
			if got := receive(r.T, server); got != nil {
				r.Errorf("%.10q was received", packet)
			}
			_ = ending(r.T, client)
		}
	})
}

func TestARouteFollowsARedirectAndReturnsToItsMatch(t *testing.T) {
	first, second := newRig(t, plainWebSocket), newRig(t, plainWebSocket)
	dead := newRig(t, plainWebSocket)
	route := first.dialer.Route(first.address)
	client := route.Dial()

	// The server that it is sent to goes down before it answers.
	first.arrival(client).Redirect(dead.address.String())
	dead.arrival(client)
	dead.listener.Close()

	first.arrival(client).Redirect(second.address.String())
	a := second.arrival(client)
	if a.Greeting != (Greeting{Intent: Sent}) {
		t.Errorf("it comes with %+v", a.Greeting)
	}
	a.Seat("m7").Close("")
	if err := ending(t, client); !errors.Is(err, link.ErrClosed) {
		t.Error(err)
	}
	if a := second.arrival(route.Dial()); a.Greeting != (Greeting{Match: "m7", Intent: Return}) {
		t.Errorf("it comes back with %+v", a.Greeting)
	}
}

func TestWithNoSchemeAClientPrefersQUIC(t *testing.T) {
	r := newRig(t, "")
	kindOfLine := func() string {
		line, err := r.dialer.open(t.Context(), r.address)
		if err != nil {
			t.Fatal(err)
		}
		defer line.close()
		return fmt.Sprintf("%T", line)
	}
	await(t, "QUIC", func() bool { return kindOfLine() == "*transport.quicLine" }) // a busy machine may lose patience
	r.listener.stopUDP()
	if got := kindOfLine(); got != "*transport.webSocket" {
		t.Errorf("without UDP it takes a %s", got)
	}
}

// A loop is a carrier that reads what was written to it.
type loop chan []byte

func (l loop) read() ([]byte, error) {
	if packet, ok := <-l; ok {
		return packet, nil
	}
	return nil, io.EOF
}
func (l loop) write(packet []byte) error { l <- packet; return nil }
func (l loop) close()                    { close(l) }

func TestASpoiledLineKeepsItsConditions(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const count, delay, jitter = 250, 150 * time.Millisecond, 30 * time.Millisecond
		line, began := spoil(make(loop, 2*count), link.Conditions{Delay: delay, Jitter: jitter, Loss: 0.2}), time.Now()
		for i := range byte(count) {
			_, _ = line.write([]byte{kindDatagram, i}), line.write([]byte{kindMessage, i})
		}
		time.AfterFunc(time.Minute, line.close)
		messages, datagrams, overtaken, last := 0, 0, false, byte(0)
		for packet, err := line.read(); err == nil; packet, err = line.read() {
			took := time.Since(began)
			if packet[0] == kindDatagram {
				datagrams, overtaken, last = datagrams+1, overtaken || packet[1] < last, packet[1]
			} else if messages++; int(packet[1]) != messages-1 {
				t.Fatalf("message %d came as number %d", packet[1], messages)
			}
			if took < delay || packet[0] == kindDatagram && took > delay+2*jitter {
				t.Fatalf("%v came back after %v", packet, took)
			}
		}
		// 160 datagrams are expected, and these bounds are over six deviations away.
		if messages != count || datagrams < 110 || datagrams > 210 || !overtaken {
			t.Errorf("%d messages and %d datagrams came; some overtaken: %v", messages, datagrams, overtaken)
		}
	})
}

type recording struct{ io.Reader }

func (recording) Write(p []byte) (int, error) { return len(p), nil }
func (recording) Close() error                { return nil }

// FuzzStream gives a server's end whatever bytes a client may put on a stream.
func FuzzStream(f *testing.F) {
	greeting := Greeting{Match: "friday", Intent: Return}.packet()
	f.Add(append(append([]byte{byte(len(greeting))}, greeting...), 2, kindMessage, 'a', 2, kindDatagram, 'b', 2, kindRefusal, 27))
	f.Add([]byte{0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 1})
	f.Fuzz(func(t *testing.T, data []byte) {
		line := newStream(recording{bytes.NewReader(data)}, link.MaxFromClient)
		_, body, _ := readReliable(line)
		if g, err := decodeGreeting(body); err == nil && (len(g.Match) > MaxMatchName || strings.ContainsAny(g.Match, " /:.\n")) {
			t.Fatalf("the match is %q", g.Match)
		}
		c := newConn(t.Context(), link.MaxFromServer)
		c.cut() // so that a full inbox is not waited on
		c.carry(line)
		for message := c.Receive(); message != nil; message = c.Receive() {
			if len(message) == 0 || len(message) > link.MaxFromClient {
				t.Fatalf("a message has %d bytes", len(message))
			}
		}
		if err := c.Err(); err == nil || strings.Contains(err.Error(), "\x1b") {
			t.Fatalf("it ends with %q", err)
		}
	})
}
