//go:build !js

package transport

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"os"
	"time"
)

// quicPatience is how long a client with no scheme tries QUIC, before it takes UDP to be blocked.
const quicPatience = time.Second

func newOpener(caFile string) (opener, error) {
	config := new(tls.Config)
	if caFile != "" {
		text, err := os.ReadFile(caFile)
		if err != nil {
			return nil, fmt.Errorf("/Multiplayer/CAFile: %w", err)
		}
		if config.RootCAs = x509.NewCertPool(); !config.RootCAs.AppendCertsFromPEM(text) {
			return nil, fmt.Errorf("/Multiplayer/CAFile: %s has no certificate in PEM form", caFile)
		}
	}
	return func(ctx context.Context, a Address) (carrier, error) {
		line, err := open(ctx, a, config)
		if _, unknown := errors.AsType[x509.UnknownAuthorityError](err); unknown {
			err = fmt.Errorf("%w; if its certificate is from a private CA, name that in /Multiplayer/CAFile", err)
		}
		return line, err
	}, nil
}

func open(ctx context.Context, a Address, config *tls.Config) (carrier, error) {
	switch {
	case a.scheme == overQUIC:
		return dialQUIC(ctx, a, config)
	case a.scheme != "":
		return dialWebSocket(ctx, a.url(a.scheme), config)
	case a.IsLoopback() && config.RootCAs == nil:
		return dialWebSocket(ctx, a.url(plainWebSocket), config)
	}
	brief, cancel := context.WithTimeout(ctx, quicPatience)
	defer cancel()
	if line, err := dialQUIC(brief, a, config); err == nil {
		return line, nil
	}
	return dialWebSocket(ctx, a.url(tlsWebSocket), config)
}
