package transport

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"strconv"
	"strings"
)

const (
	defaultPort = "7777"
	// MaxMatchName is the length of the longest name of a match.
	MaxMatchName = 32

	maxAddress = 512
)

// The schemes of an address. With none, the client chooses.
const (
	plainWebSocket = "ws"
	tlsWebSocket   = "wss"
	overQUIC       = "quic"
)

// An Address is where a client joins: [SCHEME://]HOST[:PORT][/PATH/][MATCH].
type Address struct {
	scheme     string
	host, port string
	path       string // for a proxy; it begins and ends with a slash
	// Match is empty for any match that has room.
	Match string
}

// ParseAddress reads an address as a player gives it.
func ParseAddress(text string) (Address, error) {
	a, err := parseAddress(strings.TrimSpace(text))
	if err != nil {
		return Address{}, fmt.Errorf("the address %.80q cannot be joined: %w", text, err)
	}
	return a, nil
}

func parseAddress(text string) (a Address, err error) {
	port := defaultPort
	if scheme, rest, ok := strings.Cut(text, "://"); ok {
		a.scheme, text = strings.ToLower(scheme), rest
		if port = map[string]string{plainWebSocket: "80", tlsWebSocket: "443", overQUIC: defaultPort}[a.scheme]; port == "" {
			return a, errors.New("begin it with wss://, quic:// or only the host")
		}
	}
	server, path, _ := strings.Cut(text, "/")
	last := strings.LastIndex(path, "/") + 1
	a.path, a.Match = "/"+path[:last], strings.ToLower(path[last:])
	a.host, a.port, err = splitHostPort(server, port)
	switch {
	case text == "" || len(text) > maxAddress || !consistsOf(a.path, "/.~"):
		return a, errors.New("write it as HOST:PORT, or HOST:PORT/MATCH")
	case err != nil:
		return a, err
	case a.port == "0" || a.IsUnspecified():
		return a, errors.New("a server can listen at that, but nobody can reach it there; give the machine's name and the port that it logged")
	case a.scheme == plainWebSocket && !a.IsLoopback():
		return a, errors.New("ws:// is not encrypted, so it is only for this machine; use wss://")
	}
	return a, CheckMatchName(a.Match)
}

// splitHostPort takes either part alone, too. The host is then loopback.
func splitHostPort(text, fallbackPort string) (host, port string, err error) {
	if _, err := strconv.Atoi(text); err == nil {
		text = ":" + text
	} else if ip, err := netip.ParseAddr(text); err == nil && ip.Is6() {
		text = "[" + text + "]"
	}
	u := url.URL{Host: text}
	host = strings.ToLower(cmp.Or(u.Hostname(), "127.0.0.1"))
	number, err := strconv.ParseUint(cmp.Or(u.Port(), fallbackPort), 10, 16)
	if err != nil {
		return "", "", errors.New("a port is a number up to 65535")
	}
	if ip, err := netip.ParseAddr(host); ip.Zone() != "" || err != nil && !consistsOf(host, ".") {
		return "", "", errors.New("write the server as HOST:PORT, with a name or an IP address")
	}
	return host, strconv.FormatUint(number, 10), nil
}

// CheckMatchName accepts a name in lower case, or none.
func CheckMatchName(name string) error {
	if len(name) > MaxMatchName || !consistsOf(name, "") || name != strings.ToLower(name) {
		return fmt.Errorf("the name of a match has up to %d letters from a to z, digits, - and _", MaxMatchName)
	}
	return nil
}

// consistsOf reports whether text has only ASCII letters, digits, - and _, and the extra characters.
func consistsOf(text, extra string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool {
		alphanumeric := r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z' || r >= '0' && r <= '9'
		return !alphanumeric && !strings.ContainsRune("-_"+extra, r)
	})
}

// String returns what [ParseAddress] reads as the same address.
func (a Address) String() string {
	text := a.server()
	if a.scheme != "" {
		text = a.scheme + "://" + text
	}
	if a.path != "/" || a.Match != "" {
		text += a.path + a.Match
	}
	return text
}

// IsLoopback reports whether the address is one of this machine alone.
func (a Address) IsLoopback() bool { return isLoopback(a.host) }

// IsUnspecified reports whether the address stands for every interface, as 0.0.0.0 does.
func (a Address) IsUnspecified() bool {
	ip, _ := netip.ParseAddr(a.host) // a name gives the zero value
	return ip.IsUnspecified()
}

func (a Address) server() string { return net.JoinHostPort(a.host, a.port) }

func (a Address) url(scheme string) string { return scheme + "://" + a.server() + a.path }

func isLoopback(host string) bool {
	ip, _ := netip.ParseAddr(host)
	return ip.IsLoopback() || strings.EqualFold(host, "localhost")
}
