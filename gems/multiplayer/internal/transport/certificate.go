//go:build !js

package transport

import (
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"
)

// A certificate follows its files, so that a renewal needs no restart.
type certificate struct {
	certFile, keyFile string
	log               *slog.Logger
	current           atomic.Pointer[tls.Certificate]
	reread            rate.Sometimes
}

func loadCertificate(certFile, keyFile string, log *slog.Logger) (*certificate, error) {
	if certFile == "" || keyFile == "" {
		return nil, errors.New("TLS needs both /Multiplayer/CertFile and /Multiplayer/KeyFile; set the other too")
	}
	c := &certificate{certFile: certFile, keyFile: keyFile, log: log, reread: rate.Sometimes{Interval: time.Minute}}
	return c, c.read()
}

func (c *certificate) read() error {
	pair, err := tls.LoadX509KeyPair(c.certFile, c.keyFile)
	if err != nil {
		return fmt.Errorf("/Multiplayer/CertFile %s and KeyFile %s: %w", c.certFile, c.keyFile, err)
	}
	if time.Now().After(pair.Leaf.NotAfter) {
		return fmt.Errorf("the certificate %s expired on %s; renew it", c.certFile, pair.Leaf.NotAfter.Format(time.DateOnly))
	}
	c.current.Store(&pair)
	return nil
}

func (c *certificate) covers(host string) bool {
	return c.current.Load().Leaf.VerifyHostname(host) == nil
}

func (c *certificate) config() *tls.Config {
	return &tls.Config{GetCertificate: func(*tls.ClientHelloInfo) (*tls.Certificate, error) {
		c.reread.Do(func() {
			if err := c.read(); err != nil {
				c.log.Warn("the server keeps the certificate that it has", "error", err)
			}
		})
		return c.current.Load(), nil
	}}
}
