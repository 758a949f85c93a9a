// Package hostname keeps web pages away from the Gems' HTTP servers.
//
// A page can point its own site's name at this machine (DNS rebinding), and the
// browser then lets it read the answers. Such a request has that name as its Host.
package hostname

import (
	"net/netip"
	"net/url"
	"slices"
	"strings"
)

// Known reports whether a Host header has an IP address, localhost or one of the
// names. The port may be any, so that it can be forwarded.
func Known(host string, names ...string) bool {
	name := (&url.URL{Host: host}).Hostname()
	if _, err := netip.ParseAddr(name); err == nil {
		return true
	}
	is := func(other string) bool { return strings.EqualFold(name, other) }
	return name != "" && (is("localhost") || slices.ContainsFunc(names, is))
}
