// Package web is what the editor and the viewer share: the page, the guarded
// server that delivers it, the messages between them, and the description of a
// running world. It knows nothing of editing.
package web

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/subtle"
	"embed"
	"fmt"
	"io/fs"
	"log/slog"
	"net"
	"net/http"
	"os"
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gem"
	"github.com/facet-engine/facet/gems/internal/hostname"
	"github.com/facet-engine/facet/gems/websettings"
	"github.com/facet-engine/facet/logbook"
)

//go:embed page
var page embed.FS

const contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"

var tokenPattern = regexp.MustCompile(`^[\w-]{16,}$`)

// A server delivers the page under /TOKEN/. The token is not in a cookie, because
// a browser would send that to every other port of the host too.
type server struct {
	hostName string
	token    string
	files    http.Handler
	assets   fs.FS
	join     Join
	log      *logbook.Book

	mu      sync.Mutex
	closed  bool
	sockets sync.WaitGroup
}

// Serve serves the page until ctx ends, at the address in the settings, and prints
// where it is. Join is called on a goroutine of its own for each page that connects.
func Serve(ctx entity.Context, title string, join Join) error {
	host := gem.HostOf(ctx.World())
	address := websettings.DefaultAddress
	if err := host.Settings.Decode(websettings.AddressPointer, &address); err != nil {
		return err
	}
	files, err := fs.Sub(page, "page")
	if err != nil {
		return err
	}
	s := &server{token: cmp.Or(os.Getenv(websettings.TokenVariable), rand.Text()), assets: host.Assets, join: join, log: logbook.Of(ctx.Logger())}
	if !tokenPattern.MatchString(s.token) {
		return fmt.Errorf("%s must be at least 16 letters, digits, - or _; unset it to get a random token", websettings.TokenVariable)
	}
	s.files = http.StripPrefix("/"+s.token, http.FileServerFS(files))
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return fmt.Errorf("%w; choose another address with --listen", err)
	}
	s.hostName, _, _ = net.SplitHostPort(address) // Listen has checked it

	open, closeSockets := context.WithCancel(context.Background())
	web := &http.Server{
		Handler: s, ReadHeaderTimeout: 10 * time.Second, IdleTimeout: time.Minute, MaxHeaderBytes: 64 << 10,
		BaseContext: func(net.Listener) context.Context { return open },
		ErrorLog:    slog.NewLogLogger(ctx.Logger().Handler(), slog.LevelWarn),
	}
	s.sockets.Go(func() { _ = web.Serve(listener) }) // it returns when closed
	ctx.OnEnd(func() {
		s.mu.Lock()
		s.closed = true
		s.mu.Unlock()
		closeSockets()
		_ = web.Close() // nothing can be done about a listener that fails to close
		s.sockets.Wait()
	})

	bound := *listener.Addr().(*net.TCPAddr)
	if !bound.IP.IsLoopback() {
		ctx.Logger().Warn("the page is open to the network, and its token travels unencrypted", "address", &bound)
	}
	if bound.IP.IsUnspecified() {
		bound.IP = net.IPv4(127, 0, 0, 1)
	}
	_, err = fmt.Fprintf(host.Output, "%s: http://%s/%s/\n", title, &bound, s.token)
	return err
}

func (s *server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Security-Policy", contentPolicy)
	w.Header().Set("Cross-Origin-Resource-Policy", "same-origin")
	w.Header().Set("Referrer-Policy", "no-referrer")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.Header().Set("Cache-Control", "no-store")

	token, rest, hasSlash := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
	switch origin := r.Header.Get("Origin"); {
	case !hostname.Known(r.Host, s.hostName):
		http.Error(w, "Facet does not go by that host name. Use the address that it printed.", http.StatusForbidden)
	case origin != "" && origin != "http://"+r.Host:
		http.Error(w, "Facet answers only its own page.", http.StatusForbidden)
	case subtle.ConstantTimeCompare([]byte(token), []byte(s.token)) != 1:
		http.Error(w, "The token is missing or out of date. Use the whole address that Facet printed.", http.StatusForbidden)
	case r.Method != http.MethodGet:
		http.Error(w, "Only GET is served.", http.StatusMethodNotAllowed)
	case !hasSlash:
		http.Redirect(w, r, "/"+s.token+"/", http.StatusFound)
	case rest == "image":
		serveImage(w, r, s.assets)
	case rest != "socket":
		s.files.ServeHTTP(w, r)
	case s.admit():
		defer s.sockets.Done()
		s.serveSocket(w, r)
	default:
		http.Error(w, "Facet is stopping.", http.StatusServiceUnavailable)
	}
}

func (s *server) admit() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.closed {
		s.sockets.Add(1)
	}
	return !s.closed
}
