//go:build !js

package transport

import (
	"context"
	"crypto/tls"
	"errors"
	"net"
	"sync"
	"time"

	"github.com/quic-go/quic-go"
	"golang.org/x/time/rate"

	"github.com/facet-engine/facet/gems/multiplayer/link"
)

const alpn = "facet/1"

// A quicLine sends datagrams as QUIC's own, and all other packets on one stream.
type quicLine struct {
	conn     *quic.Conn
	stream   *stream
	limiter  *rate.Limiter
	incoming chan []byte
	broken   chan struct{}
	err      error // set before broken is closed
	readers  sync.WaitGroup
}

func quicConfig(streams int64, window uint64) *quic.Config {
	return &quic.Config{
		EnableDatagrams: true, MaxIncomingStreams: streams, MaxIncomingUniStreams: -1, KeepAlivePeriod: 5 * time.Second,
		InitialStreamReceiveWindow: window, MaxStreamReceiveWindow: window,
		InitialConnectionReceiveWindow: window, MaxConnectionReceiveWindow: window,
	}
}

func forQUIC(config *tls.Config) *tls.Config {
	config = config.Clone()
	config.NextProtos = []string{alpn}
	return config
}

func dialQUIC(ctx context.Context, a Address, config *tls.Config) (carrier, error) {
	conn, err := quic.DialAddr(ctx, a.server(), forQUIC(config), quicConfig(-1, 1<<20))
	if err != nil {
		return nil, err
	}
	s, err := conn.OpenStream()
	if err != nil {
		return nil, errors.Join(err, conn.CloseWithError(0, ""))
	}
	return newQUICLine(conn, newStream(s, link.MaxFromServer), rate.NewLimiter(rate.Inf, 0)), nil
}

func newQUICLine(conn *quic.Conn, s *stream, limiter *rate.Limiter) *quicLine {
	q := &quicLine{conn: conn, stream: s, limiter: limiter, incoming: make(chan []byte), broken: make(chan struct{})}
	q.readers.Go(func() {
		q.err = q.pump(s.read)
		close(q.broken)
	})
	q.readers.Go(func() {
		_ = q.pump(func() ([]byte, error) { // the stream fails too
			message, err := conn.ReceiveDatagram(context.Background())
			return newPacket(kindDatagram, message), err
		})
	})
	return q
}

func (q *quicLine) pump(read func() ([]byte, error)) error {
	const overhead = 40 // so that tiny packets are not free
	for ctx := q.conn.Context(); ; {
		packet, err := read()
		if err != nil {
			return err
		}
		if err := q.limiter.WaitN(ctx, overhead+len(packet)); err != nil {
			return err
		}
		select {
		case q.incoming <- packet:
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

func (q *quicLine) read() ([]byte, error) {
	select {
	case packet := <-q.incoming:
		return packet, nil
	case <-q.broken:
		return nil, q.err
	}
}

func (q *quicLine) write(packet []byte) error {
	if packet[0] != kindDatagram {
		return q.stream.write(packet)
	}
	_ = q.conn.SendDatagram(packet[1:]) // it may be lost in any case
	return nil
}

func (q *quicLine) close() {
	_ = q.conn.CloseWithError(0, "") // nothing more is wanted of it
	q.readers.Wait()
}

// serveQUIC takes connections on a UDP socket, until stop closes them and it.
func (l *Listener) serveQUIC(socket net.PacketConn, config *tls.Config) (stop func(), err error) {
	transport := &quic.Transport{
		Conn: socket,
		// Or a forged packet would use up the handshakes of someone else's address.
		VerifySourceAddress: func(net.Addr) bool { return true },
		ConnContext: func(ctx context.Context, client *quic.ClientInfo) (context.Context, error) {
			p := l.gate.enter(client.RemoteAddr)
			if p == nil {
				return nil, errors.New("too many handshakes")
			}
			context.AfterFunc(ctx, p.leave)
			return context.WithValue(ctx, passKey{}, p), nil
		},
	}
	settings := quicConfig(1, 4*link.MaxFromClient)
	settings.HandshakeIdleTimeout = l.options.HandshakeTimeout / 2 // a handshake may take twice that
	listener, err := transport.Listen(forQUIC(config), settings)
	if err != nil {
		return nil, err
	}
	l.servers.Go(func() {
		for {
			conn, err := listener.Accept(context.Background())
			if err != nil {
				return
			}
			l.servers.Go(func() { l.acceptQUIC(conn) })
		}
	})
	return func() { _ = errors.Join(transport.Close(), socket.Close()) }, nil // nothing can be done about a failure
}

func (l *Listener) acceptQUIC(conn *quic.Conn) {
	p := conn.Context().Value(passKey{}).(*pass)
	p.onTimeout(func() { _ = conn.CloseWithError(0, "the handshake took too long") })
	if s, err := conn.AcceptStream(context.Background()); err == nil { // else the connection is closed
		l.serve(newQUICLine(conn, newStream(s, link.MaxFromClient), newLimiter()), p)
	}
}
