// Package webguard keeps other sites' pages away from an HTTP server on a
// developer's machine. A port on loopback does not, since the browser runs there too.
package webguard

import (
	"crypto/subtle"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
)

// KnownHost reports whether a Host header has an IP address, localhost or one of
// the names. The port may be any, so that it can be forwarded.
//
// A page can point its own site's name at this machine (DNS rebinding), and the
// browser then lets it read the answers. Such a request has that name as its Host.
func KnownHost(host string, names ...string) bool {
	name := (&url.URL{Host: host}).Hostname()
	if _, err := netip.ParseAddr(name); err == nil {
		return true
	}
	is := func(other string) bool { return strings.EqualFold(name, other) }
	return name != "" && (is("localhost") || slices.ContainsFunc(names, is))
}

// A Page is a site that is served under /TOKEN/, to be read by itself alone. The
// token is not in a cookie, because a browser would send that to every other port too.
type Page struct {
	// Address is the HOST:PORT that the server was told to listen at.
	Address string
	Token   string
	// Policy is the page's Content-Security-Policy.
	Policy string
}

// URL returns the page's address, given the one that its listener has.
func (p Page) URL(bound *net.TCPAddr) string {
	reachable := *bound
	if bound.IP.IsUnspecified() {
		reachable.IP = net.IPv4(127, 0, 0, 1)
	}
	return fmt.Sprintf("http://%s/%s/", &reachable, p.Token)
}

// Admit sets the headers of a response, and returns the request's path after the
// token. If ok is false, it has answered the request.
func (p Page) Admit(w http.ResponseWriter, r *http.Request) (path string, ok bool) {
	w.Header().Set("Content-Security-Policy", p.Policy)
	w.Header().Set("Cross-Origin-Resource-Policy", "same-origin")
	w.Header().Set("Referrer-Policy", "no-referrer")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.Header().Set("Cache-Control", "no-store")

	token, path, hasSlash := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
	switch origin := r.Header.Get("Origin"); {
	case !KnownHost(r.Host, (&url.URL{Host: p.Address}).Hostname()):
		http.Error(w, "Facet does not go by that host name. Use the address that it printed.", http.StatusForbidden)
	case origin != "" && origin != "http://"+r.Host:
		http.Error(w, "Facet answers only its own page.", http.StatusForbidden)
	case subtle.ConstantTimeCompare([]byte(token), []byte(p.Token)) != 1:
		http.Error(w, "The token is missing or out of date. Use the whole address that Facet printed.", http.StatusForbidden)
	case r.Method != http.MethodGet && r.Method != http.MethodHead:
		http.Error(w, "Only GET is served.", http.StatusMethodNotAllowed)
	case !hasSlash:
		http.Redirect(w, r, "/"+p.Token+"/", http.StatusFound)
	default:
		return path, true
	}
	return "", false
}
