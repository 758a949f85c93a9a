package transport

import (
	"log/slog"
	"time"

	"github.com/facet-engine/facet/gems/multiplayer/link"
)

// Access is the part of the setting /Multiplayer that says who can reach a server.
type Access struct {
	CertFile, KeyFile string
	// Hosts are further names that the server goes by.
	Hosts []string
	// Origins are patterns for the further sites whose pages may join.
	Origins []string
	// Proxies are the networks whose X-Forwarded-For is believed, and which need no TLS.
	Proxies []string
}

// Limits are the part that bounds its connections.
type Limits struct {
	MaxConnections, MaxPerAddress int
	// HandshakeTimeout is the time from connecting to being seated in a match.
	HandshakeTimeout time.Duration
}

// DefaultLimits returns the limits where the settings give none.
func DefaultLimits() Limits {
	return Limits{MaxConnections: 4096, MaxPerAddress: 32, HandshakeTimeout: 10 * time.Second}
}

// ListenOptions are all that a listener is made from.
type ListenOptions struct {
	// Address is HOST:PORT, either of which may be left out.
	Address string
	Access
	Limits
	Conditions link.Conditions
	Logger     *slog.Logger
}
