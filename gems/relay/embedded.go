package relay

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/netip"
	"sync"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
)

// maxEmbeddedPayload is the embedded server's max_payload. It does not follow the
// host's MaxMessageBytes, since those that join have settings of their own.
const maxEmbeddedPayload = 64 << 20

// A dialer opens the client's sockets. If it is to embed a server, it starts one
// whenever the address is free. So the first process on a machine is the host,
// later ones join it, and one of them takes over when it leaves.
type dialer struct {
	stopping context.Context
	embed    *tls.Config // of the server to embed, if any
	log      *slog.Logger

	mu     sync.Mutex
	server *server.Server
}

func (d *dialer) Dial(network, address string) (conn net.Conn, err error) {
	if d.embed != nil {
		if address, err = d.host(address); err != nil {
			return nil, err
		}
	}
	plain := net.Dialer{Timeout: networkTimeout}
	return plain.DialContext(d.stopping, network, address)
}

// host starts a server unless the address is taken, and returns where to connect.
func (d *dialer) host(address string) (string, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if err := d.stopping.Err(); err != nil {
		return "", err
	}
	if d.server != nil {
		return d.server.Addr().String(), nil
	}
	at, err := netip.ParseAddrPort(address)
	if err != nil {
		return "", err
	}
	s, err := server.NewServer(&server.Options{
		Host: at.Addr().String(), Port: cmp.Or(int(at.Port()), server.RANDOM_PORT), NoSigs: true, NoLog: true, NoSystemAccount: true,
		TLSConfig: d.embed, TLSVerify: true, AllowNonTLS: true, CustomClientAuthentication: certified{},
		MaxPayload: maxEmbeddedPayload, MaxPending: 4 * maxEmbeddedPayload,
	})
	if err != nil {
		return "", err
	}
	if s.Start(); s.Addr() == nil {
		s.Shutdown()
		return address, nil
	}
	d.server, address = s, s.Addr().String()
	d.log.Info("hosting a NATS server for this machine", "address", address)
	return address, nil
}

// certified admits the clients whose certificate was verified. One that speaks
// no TLS gets this far only so that it is told of its refusal, and not just cut off.
type certified struct{}

func (certified) Check(c server.ClientAuthentication) bool {
	if state := c.GetTLSConnectionState(); state != nil && len(state.VerifiedChains) > 0 {
		return true
	}
	// The server closes the socket as it refuses. A client that is still writing
	// its first commands would get a broken pipe in place of the reason.
	time.Sleep(100 * time.Millisecond)
	return false
}

// explain adds the likely cause to a failure to join the embedded server.
func (d *dialer) explain(err error) error {
	_, foreign := errors.AsType[*tls.CertificateVerificationError](err)
	if d.embed != nil && (foreign || errors.Is(err, nats.ErrSecureConnWanted)) {
		return fmt.Errorf("the server at /Relay/Address lacks this user's key: %w; choose another port, share a /Relay/IdentityFile, or set /Relay/URL to join a server that you run", err)
	}
	return err
}

// close stops the embedded server. Call it after stopping has ended.
func (d *dialer) close() {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.server != nil {
		d.server.Shutdown()
		d.server.WaitForShutdown()
	}
}
