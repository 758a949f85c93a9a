package relay_test

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/jwt/v2"
	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nkeys"

	"github.com/facet-engine/facet/app"
	"github.com/facet-engine/facet/gems/relay/relayed"
)

const secret = "opensesame"

func file(t *testing.T, content []byte) string {
	path := filepath.Join(t.TempDir(), "file")
	must(t, os.WriteFile(path, content, 0o600))
	return path
}

// certificate makes a self-signed one for loopback, and a server's configuration that uses and trusts it.
func certificate(t *testing.T) (certFile, keyFile string, config *tls.Config) {
	public, private, err := ed25519.GenerateKey(nil)
	must(t, err)
	template := &x509.Certificate{IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}, NotAfter: time.Now().Add(time.Hour)}
	der, certErr := x509.CreateCertificate(rand.Reader, template, template, public, private)
	key, keyErr := x509.MarshalPKCS8PrivateKey(private)
	must(t, errors.Join(certErr, keyErr))
	certPEM := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der})
	config = &tls.Config{Certificates: []tls.Certificate{{Certificate: [][]byte{der}, PrivateKey: private}}, ClientCAs: x509.NewCertPool()}
	config.ClientCAs.AppendCertsFromPEM(certPEM)
	return file(t, certPEM), file(t, pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})), config
}

// operator makes the options of a server that trusts one account, and a credentials file of that account.
func operator(t *testing.T) (options *server.Options, credentialsFile string) {
	pair := func(kind nkeys.PrefixByte) (nkeys.KeyPair, string) {
		keys, err := nkeys.CreatePair(kind)
		must(t, err)
		public, err := keys.PublicKey()
		must(t, err)
		return keys, public
	}
	operatorKeys, operatorID := pair(nkeys.PrefixByteOperator)
	accountKeys, accountID := pair(nkeys.PrefixByteAccount)
	userKeys, userID := pair(nkeys.PrefixByteUser)
	account, accountErr := jwt.NewAccountClaims(accountID).Encode(operatorKeys)
	user, userErr := jwt.NewUserClaims(userID).Encode(accountKeys)
	seed, seedErr := userKeys.Seed()
	credentials, err := jwt.FormatUserConfig(user, seed)
	accounts := new(server.MemAccResolver)
	must(t, errors.Join(accountErr, userErr, seedErr, err, accounts.Store(accountID, account)))
	return &server.Options{TrustedKeys: []string{operatorID}, AccountResolver: accounts}, file(t, credentials)
}

func TestCredentialsAndTLS(t *testing.T) {
	cert, key, config := certificate(t)
	otherCert, _, _ := certificate(t)
	mutual := config.Clone()
	mutual.ClientAuth = tls.RequireAndVerifyClientCert
	byJWT, credentials := operator(t)
	secretFile := file(t, []byte(secret+"\r\n"))

	at := func(o *server.Options) string {
		o.TLSTimeout, o.AuthTimeout = waitLimit.Seconds(), waitLimit.Seconds()
		return serve(t, o).Addr().String()
	}
	password := at(&server.Options{Username: "ann", Password: secret, TLSConfig: config})
	token, certified := at(&server.Options{Authorization: secret}), at(&server.Options{TLSConfig: mutual, TLSVerify: true})
	for name, c := range map[string]struct {
		values  values
		refusal string
	}{
		"a password in the URL": {values{"URL": "tls://ann:" + secret + "@" + password, "CAFile": cert}, ""},
		"a password file":       {values{"URL": "tls://" + password, "User": "ann", "PasswordFile": secretFile, "CAFile": cert}, ""},
		"a token file":          {values{"URL": "nats://" + token, "TokenFile": secretFile}, ""},
		"a credentials file":    {values{"URL": "nats://" + at(byJWT), "CredentialsFile": credentials}, ""},
		"a client certificate":  {values{"URL": "tls://" + certified, "CAFile": cert, "CertFile": cert, "KeyFile": key}, ""},
		"a wrong password":      {values{"URL": "tls://ann:" + secret + "2@" + password, "CAFile": cert}, "authorization violation"},
		"an unknown server":     {values{"URL": "tls://ann:" + secret + "@" + password, "CAFile": otherCert}, "unknown authority"},
		"a server without TLS":  {values{"URL": "tls://" + token, "TokenFile": secretFile}, "secure connection not available"},
	} {
		t.Run(name, func(t *testing.T) {
			n := start(t, c.values)
			if c.refusal == "" {
				settle(n)
			} else {
				until(t, "the reason in the log", func() bool { return strings.Contains(strings.ToLower(n.log.String()), c.refusal) }, n)
			}
			if connected := n.stats().Connected; connected != (c.refusal == "") || strings.Contains(n.log.String(), secret) {
				t.Errorf("connected is %v, with the log:\n%s", connected, &n.log)
			}
		})
	}
}

func TestAMistakeInTheSettingsStopsTheStart(t *testing.T) {
	s := serve(t, &server.Options{})
	url, at, missing := s.ClientURL(), s.Addr().String(), filepath.Join(t.TempDir(), "missing")
	for _, c := range []struct {
		values values
		want   string
	}{
		{values{"URL": "http://ann:" + secret + "@" + at}, "server 1 is not of the form"},
		{values{"URL": url + ", nats://ann:" + secret + "/@" + at}, "server 2 is not of the form"},
		{values{"URL": url + ","}, "server 2 is not of the form"},
		{values{"URL": []string{"nats://" + secret + "@" + at}}, "put commas between"},
		{values{"URL": url, "Password": secret}, "name a file in PasswordFile"},
		{values{"URL": url, "User": "ann"}, "go together"},
		{values{"URL": url, "CertFile": missing}, "go together"},
		{values{"URL": url, "TokenFile": missing}, "/Relay/TokenFile"},
		{values{"URL": url, "CredentialsFile": missing}, "/Relay/CredentialsFile"},
		{values{"URL": url, "CAFile": file(t, []byte("text"))}, "/Relay/CAFile"},
		{values{"URL": url, "QueueLimit": 0}, "from 1 to"},
		{values{"URL": url, "MaxMessageBytes": 0}, "a positive number"},
		{values{"URL": url, "ReconnectWait": "0s"}, "a positive duration"},
		{values{"URL": url + ",ws://ann:" + secret + "@" + at}, "server 1 is nats:// and server 2 is ws://"},
		{values{"URL": "wss://" + at + ",ws://" + at + ",tls://" + at}, "server 3 is tls://"},
		{values{"Address": at, "MaxMessageBytes": 1 << 30}, "give at most"},
		{values{"Address": at, "IdentityFile": file(t, []byte("text"))}, "/Relay/IdentityFile"},
		{values{"Address": at, "TokenFile": missing}, "but no URL"},
		{values{"Address": "0.0.0.0:0"}, "must be a loopback address"},
	} {
		config, err := configure(c.values, t.Output())
		must(t, err)
		a, err := app.Start(config)
		if err == nil {
			t.Errorf("%v started, and stopped with %v", c.values, a.Stop())
		} else if !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), secret) {
			t.Errorf("%v gave %q, want %q and no secret", c.values, err, c.want)
		}
	}
}

func TestEachDeniedSubjectIsLoggedOnce(t *testing.T) {
	denied := &server.SubjectPermission{Deny: []string{"facet.Game.to.>"}}
	s := serve(t, &server.Options{Users: []*server.User{
		{Username: "ann", Password: secret, Permissions: &server.Permissions{Publish: denied, Subscribe: denied}},
	}})
	n := start(t, values{"URL": "nats://ann:" + secret + "@" + s.Addr().String()})
	must(t, whisperBus.ConnectTo(n.ctx, "heard", func(chat) {}))
	for _, key := range []string{"first", "second", "first", "last"} {
		must(t, whisperBus.Send(n.World(), key, chat{}))
	}
	until(t, "the last denial", func() bool { return strings.Contains(n.log.String(), "Whisper.last") })
	for _, key := range []string{"heard", "first", "second"} {
		if got := strings.Count(n.log.String(), "Whisper."+key); got != 1 {
			t.Errorf("%s is logged %d times", key, got)
		}
	}
}

func TestAReceiptDoesNotUseUpTheOneReplyAllowed(t *testing.T) {
	s := serve(t, &server.Options{NoAuthUser: "asker", Users: []*server.User{
		{Username: "asker"},
		{Username: "ann", Password: secret, Permissions: &server.Permissions{
			Publish: &server.SubjectPermission{Allow: []string{"facet.Game.ask.>"}}, Response: &server.ResponsePermission{MaxMsgs: 1, Expires: waitLimit},
		}},
	}})
	asker, n := join(t, s), start(t, values{"URL": "nats://ann:" + secret + "@" + s.Addr().String()})
	must(t, doubleBus.ConnectTo(n.ctx, "slow", func(r relayed.Request[int, int]) {
		until(t, "the receipt to be denied", func() bool { return strings.Contains(n.log.String(), "-seen") })
		must(t, r.Reply(2))
	}))
	settle(n)
	if got, err := asker.ask("slow", 1, waitLimit, n); got != 2 || err != nil {
		t.Errorf("got %d, %v", got, err)
	}
}
