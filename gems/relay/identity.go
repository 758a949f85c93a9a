package relay

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"runtime"
	"time"
)

// An identity is a self-signed certificate and its key, in one PEM text. The
// embedded server and its clients each prove to the other that they have it. A
// token would not do, since a client would hand it to whoever had the port.
type identity []byte

const identityHost = "localhost"

// embeddedTLS returns the configuration of both ends of a connection to the
// embedded server. With no file named, it uses the user's own.
func embeddedTLS(file string, log *slog.Logger) (*tls.Config, error) {
	fresh, err := newIdentity()
	if err != nil {
		return nil, err
	}
	if file != "" {
		err = fresh.saveIfMissing(file)
	} else if file, err = fresh.saveForUser(); err != nil {
		// A service may have no home. Its own worlds still reach each other.
		log.Warn("the relay cannot keep a key for this user, so it cannot share a server with other processes; set /Relay/IdentityFile to a path that they can all read", "error", err)
		return fresh.tlsConfig()
	}
	var config *tls.Config
	if err == nil {
		config, err = loadIdentity(file)
	}
	if err != nil {
		return nil, fmt.Errorf("/Relay/IdentityFile: %w", err)
	}
	return config, nil
}

func newIdentity() (identity, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, err
	}
	template := &x509.Certificate{
		Subject:  pkix.Name{CommonName: "Facet relay"},
		DNSNames: []string{identityHost}, IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1), net.IPv6loopback},
		// It holds whatever the clock says. The end is RFC 5280's "never".
		NotBefore: time.Unix(0, 0), NotAfter: time.Date(9999, 12, 31, 23, 59, 59, 0, time.UTC),
	}
	certificate, certificateErr := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	private, keyErr := x509.MarshalPKCS8PrivateKey(key)
	text := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate})
	return append(text, pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: private})...), errors.Join(certificateErr, keyErr)
}

func (id identity) saveForUser() (file string, err error) {
	dir, err := os.UserConfigDir()
	if err != nil {
		return "", err
	}
	file = filepath.Join(dir, "facet", "relay.pem")
	return file, id.saveIfMissing(file)
}

// saveIfMissing never replaces a file, so that of several processes that start
// together, all end up with the first one's.
func (id identity) saveIfMissing(file string) error {
	if _, err := os.Stat(file); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
		return err
	}
	draft, err := os.CreateTemp(filepath.Dir(file), ".relay-*") // only its owner can read it
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	_, err = draft.Write(id)
	if err := errors.Join(err, draft.Sync(), draft.Close()); err != nil {
		return err
	}
	if err := os.Link(draft.Name(), file); !errors.Is(err, fs.ErrExist) {
		return err
	}
	return nil
}

func loadIdentity(file string) (*tls.Config, error) {
	const cure = "delete it, and a new one is made"
	// Windows reports this bit for every file, and guards a user's folders by other means.
	if info, err := os.Stat(file); err == nil && info.Mode()&0o004 != 0 && runtime.GOOS != "windows" {
		return nil, fmt.Errorf("every user can read the key in %s; %s", file, cure)
	}
	text, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	config, err := identity(text).tlsConfig()
	if err != nil {
		return nil, fmt.Errorf("%s: %w; %s", file, err, cure)
	}
	return config, nil
}

func (id identity) tlsConfig() (*tls.Config, error) {
	pair, err := tls.X509KeyPair(id, id)
	if err != nil {
		return nil, err
	}
	itself := x509.NewCertPool()
	itself.AppendCertsFromPEM(id)
	return &tls.Config{
		Certificates: []tls.Certificate{pair}, RootCAs: itself, ServerName: identityHost,
		ClientCAs: itself, ClientAuth: tls.RequireAndVerifyClientCert, MinVersion: tls.VersionTLS13,
	}, nil
}
