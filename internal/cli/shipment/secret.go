package shipment

import (
	"bytes"
	"crypto/x509"
	"errors"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/facet-engine/facet/snapshot"
)

var (
	keyName = regexp.MustCompile(`(?i)^(` +
		`.*\.(pem|key|p8|p12|pfx|ppk|jks|keystore|kdbx|creds|nk|env|tfstate)|id_(rsa|dsa|ecdsa|ed25519)(_sk)?|` +
		`(credentials?|secrets?|passwords?|token|api[-_]?keys?|client_secret.*)(\.(json|txt|ya?ml|toml|ini|xml|csv|conf|setreg))?)$`)
	snapshotName = regexp.MustCompile(`(?i)\.snapshot$`)
	publicPEM    = regexp.MustCompile(`-----BEGIN (CERTIFICATE|(RSA )?PUBLIC KEY)-----`)
)

// keyTexts match secrets in text. Each starts with a literal, which makes a search fast.
var keyTexts = []*regexp.Regexp{
	regexp.MustCompile(`-----BEGIN [A-Z0-9 ]*PRIVATE KEY( BLOCK)?-----`),
	regexp.MustCompile(`-----BEGIN [A-Z ]*NKEY SEED-----`), // a NATS login
	regexp.MustCompile(`PuTTY-User-Key-File-\d`),
	regexp.MustCompile(`AGE-SECRET-KEY-1[0-9A-Z]{58}`),
	regexp.MustCompile(`aws_secret_access_key\s*=\s*\S{40}`),
	regexp.MustCompile(`AWS_SECRET_ACCESS_KEY\s*=\s*\S{40}`),
	regexp.MustCompile(`gh[pousr]_[0-9A-Za-z]{36}`), // GitHub
	regexp.MustCompile(`github_pat_\w{82}`),
	regexp.MustCompile(`xox[abp]-\d+-[0-9A-Za-z-]{20}`), // Slack
	regexp.MustCompile(`sk_live_[0-9A-Za-z]{24}`),       // Stripe
}

// passwordInURL is looked for only in settings, since manuals are full of made-up ones.
// To NATS, a user with no password is a token.
var passwordInURL = regexp.MustCompile(`://[^\s/@":]*:[^\s/@"]+@|\b(nats|tls|wss?)://[^\s/@"]+@`)

func holdsKey(text []byte) bool {
	return slices.ContainsFunc(keyTexts, func(key *regexp.Regexp) bool { return key.Match(text) })
}

const (
	chunkSize = 64 << 10
	overlap   = 256 // more than any match needs
)

// secretIn says why a file looks private by its name or content, or returns "".
// It reads all of a text file, and the start of any other.
func secretIn(path string, buffer []byte) (why string, err error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	n, err := io.ReadFull(file, buffer)
	head := buffer[:n]
	switch name := filepath.Base(path); {
	case isSnapshot(head) || snapshotName.MatchString(name):
		return "is a saved world", nil
	case keyName.MatchString(name) && !publicPEM.Match(head):
		return namedAsKey, nil
	case isDERKey(head):
		return holdsAKey, nil
	}
	wide := bytes.HasPrefix(head, []byte("\xff\xfe")) || bytes.HasPrefix(head, []byte("\xfe\xff")) // UTF-16
	binary := !wide && bytes.IndexByte(head, 0) >= 0
	for {
		text := buffer[:n]
		if wide {
			text = bytes.ReplaceAll(text, []byte{0}, nil)
		}
		switch {
		case holdsKey(text):
			return holdsAKey, nil
		case binary || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF):
			return "", nil
		case err != nil:
			return "", err
		}
		copy(buffer, buffer[n-overlap:])
		n, err = io.ReadFull(file, buffer[overlap:])
		n += overlap
	}
}

const (
	holdsAKey  = "holds a private key or a token"
	namedAsKey = "has the name of a key or a password file"
)

func isSnapshot(head []byte) bool {
	const enough = 12 // to know one by, and too little to decode
	if len(head) < enough {
		return false
	}
	_, err := snapshot.Read(bytes.NewReader(head[:enough]))
	return !errors.Is(err, snapshot.ErrNotSnapshot)
}

func isDERKey(data []byte) bool {
	_, pkcs8 := x509.ParsePKCS8PrivateKey(data)
	_, pkcs1 := x509.ParsePKCS1PrivateKey(data)
	_, sec1 := x509.ParseECPrivateKey(data)
	return pkcs8 == nil || pkcs1 == nil || sec1 == nil
}
