package metrics

import (
	"net"
	"net/http"
	"strings"

	"github.com/facet-engine/facet/gems/webguard"
)

// guard keeps web pages out, which a port on loopback does not: they run in a
// browser on this machine.
func guard(next http.Handler, hosts []string) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// Scrapers on the network use whatever name their discovery gives them.
		anyName := !cameToLoopback(r) && !strings.HasPrefix(r.URL.Path, "/debug/")
		switch site := r.Header.Get("Sec-Fetch-Site"); {
		case !anyName && !webguard.KnownHost(r.Host, hosts...):
			http.Error(w, "Facet does not go by that host name. Use its IP address, or list the name in /Metrics/Hosts.", http.StatusForbidden)
		case r.Header.Get("Origin") != "" || site == "cross-site" || site == "same-site":
			http.Error(w, "Facet does not answer another site's page. Type the address in.", http.StatusForbidden)
		default:
			next.ServeHTTP(w, r)
		}
	})
}

func cameToLoopback(r *http.Request) bool {
	local, ok := r.Context().Value(http.LocalAddrContextKey).(*net.TCPAddr)
	return !ok || local.IP.IsLoopback()
}
