package relay

import (
	"cmp"
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/facet-engine/facet/gem"
	"github.com/facet-engine/facet/gems/relay/internal/hub"
)

const (
	defaultAddress = "127.0.0.1:14222"
	maxQueueLimit  = 1 << 20
)

// config is the setting /Relay.
type config struct {
	URL     string // of one server or several, with commas between
	Address string // of the embedded server, used if there is no URL; port 0 is any free one
	// IdentityFile admits to the embedded server. If it is empty, the user's own is used.
	IdentityFile string

	Access access `json:"-"`

	Namespace       string
	QueueLimit      int
	MaxMessageBytes int
	ReconnectWait   time.Duration
}

// access is the part of /Relay that gets a client into a cluster.
type access struct {
	User, PasswordFile, TokenFile, CredentialsFile string
	CAFile, CertFile, KeyFile                      string
}

// readConfig returns no error that quotes a URL, which can hold a password.
func readConfig(host gem.Host) (config, error) {
	c := config{Address: defaultAddress, Namespace: host.Project, QueueLimit: 4096, MaxMessageBytes: 64 << 10, ReconnectWait: time.Second}
	var secrets struct{ URL, Password, Token any }
	if host.Settings.Decode("/Relay", &secrets) != nil {
		return c, errors.New(`/Relay must be an object, such as {"URL": "tls://host:4222"}`)
	}
	if _, isText := secrets.URL.(string); secrets.URL != nil && !isText {
		return c, errors.New("/Relay/URL must be a string; put commas between several servers")
	}
	if secrets.Password != nil || secrets.Token != nil {
		return c, errors.New("/Relay has no Password or Token, since settings are printed and shipped; name a file in PasswordFile or TokenFile")
	}
	for _, into := range []any{&c, &c.Access} {
		if err := host.Settings.Decode("/Relay", into); err != nil {
			return c, err
		}
	}
	return c, c.check()
}

func (c config) check() error {
	switch {
	case c.QueueLimit < 1 || c.QueueLimit > maxQueueLimit:
		return fmt.Errorf("/Relay/QueueLimit is %d; give a number from 1 to %d", c.QueueLimit, maxQueueLimit)
	case c.MaxMessageBytes < 1:
		return fmt.Errorf("/Relay/MaxMessageBytes is %d; give a positive number", c.MaxMessageBytes)
	case c.ReconnectWait <= 0:
		return fmt.Errorf(`/Relay/ReconnectWait is %v; give a positive duration, such as "1s"`, c.ReconnectWait)
	case (c.Access.CertFile == "") != (c.Access.KeyFile == ""):
		return errors.New("/Relay/CertFile and /Relay/KeyFile go together; set both")
	case (c.Access.User == "") != (c.Access.PasswordFile == ""):
		return errors.New("/Relay/User and /Relay/PasswordFile go together; set both")
	case c.URL != "":
		return c.checkURLs()
	case c.MaxMessageBytes > maxEmbeddedPayload:
		return fmt.Errorf("/Relay/MaxMessageBytes is %d; give at most %d, which is what the embedded server carries", c.MaxMessageBytes, maxEmbeddedPayload)
	case c.Access != access{}:
		return errors.New("/Relay has credentials or certificates but no URL; set /Relay/URL to the server that they are for")
	}
	if address, err := netip.ParseAddrPort(c.Address); err != nil || !address.Addr().IsLoopback() {
		return fmt.Errorf("/Relay/Address must be a loopback address and a port, such as %s; to reach other machines, set /Relay/URL", defaultAddress)
	}
	return nil
}

func (c config) servers() []string {
	if c.URL == "" {
		return []string{"nats://" + c.Address}
	}
	servers := strings.Split(c.URL, ",")
	for i, server := range servers {
		servers[i] = strings.TrimSpace(server)
	}
	return servers
}

func (c config) checkURLs() error {
	var first string // scheme
	for i, server := range c.servers() {
		u, err := url.Parse(server)
		// An @ after the host means that part of a password was taken for the host.
		if err != nil || u.Hostname() == "" || !slices.Contains([]string{"nats", "tls", "ws", "wss"}, u.Scheme) ||
			strings.Contains(u.Path+u.RawQuery+u.Fragment, "@") {
			return fmt.Errorf("/Relay/URL: server %d is not of the form nats://host:4222 or tls://user:password@host:4222; percent-encode any punctuation in a password", i+1)
		}
		if first = cmp.Or(first, u.Scheme); isWebSocket(first) != isWebSocket(u.Scheme) {
			return fmt.Errorf("/Relay/URL: server 1 is %s:// and server %d is %s://, but a NATS client cannot mix WebSocket with plain connections; list only nats:// and tls://, or only ws:// and wss://", first, i+1, u.Scheme)
		}
	}
	return nil
}

func isWebSocket(scheme string) bool { return scheme == "ws" || scheme == "wss" }

func (c config) hubOptions() hub.Options {
	return hub.Options{Namespace: c.Namespace, QueueLimit: c.QueueLimit, MaxMessageBytes: c.MaxMessageBytes}
}

// apply reads the files, so that a mistake in one is an error at start-up.
func (a access) apply(o *nats.Options) error {
	o.User = a.User
	for _, file := range []struct {
		setting, path string
		option        nats.Option
	}{
		{"PasswordFile", a.PasswordFile, readSecret(a.PasswordFile, &o.Password)},
		{"TokenFile", a.TokenFile, readSecret(a.TokenFile, &o.Token)},
		{"CredentialsFile", a.CredentialsFile, nats.UserCredentials(a.CredentialsFile)},
		{"CAFile", a.CAFile, nats.RootCAs(a.CAFile)},
		{"CertFile", a.CertFile, nats.ClientCert(a.CertFile, a.KeyFile)},
	} {
		if file.path == "" {
			continue
		}
		if err := file.option(o); err != nil {
			return fmt.Errorf("/Relay/%s: %w", file.setting, err)
		}
	}
	return nil
}

// readSecret leaves out the byte order mark and the line end that an editor adds.
func readSecret(path string, into *string) nats.Option {
	return func(*nats.Options) error {
		text, err := os.ReadFile(path)
		*into = strings.TrimRight(strings.TrimPrefix(string(text), "\ufeff"), "\r\n")
		return err
	}
}
