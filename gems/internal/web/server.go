// Package web is what the editor and the viewer share: the page, the guarded
// server that delivers it, the messages between them, and the description of a
// running world. It knows nothing of editing.
package web

import (
	"cmp"
	"context"
	"crypto/rand"
	"embed"
	"fmt"
	"io/fs"
	"log/slog"
	"net"
	"net/http"
	"os"
	"regexp"
	"sync"
	"time"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gem"
	"github.com/facet-engine/facet/gems/webguard"
	"github.com/facet-engine/facet/gems/websettings"
	"github.com/facet-engine/facet/logbook"
)

//go:embed page
var page embed.FS

const contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"

var tokenPattern = regexp.MustCompile(`^[\w-]{16,}$`)

// A server delivers the page.
type server struct {
	webguard.Page
	files  http.Handler
	assets fs.FS
	join   Join
	log    *logbook.Book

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
	s := &server{assets: host.Assets, join: join, log: logbook.Of(ctx.Logger())}
	s.Page = webguard.Page{Address: address, Token: cmp.Or(os.Getenv(websettings.TokenVariable), rand.Text()), Policy: contentPolicy}
	if !tokenPattern.MatchString(s.Token) {
		return fmt.Errorf("%s must be at least 16 letters, digits, - or _; unset it to get a random token", websettings.TokenVariable)
	}
	s.files = http.StripPrefix("/"+s.Token, http.FileServerFS(files))
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return fmt.Errorf("%w; choose another address with --listen", err)
	}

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

	bound := listener.Addr().(*net.TCPAddr)
	if !bound.IP.IsLoopback() {
		ctx.Logger().Warn("the page is open to the network, and its token travels unencrypted", "address", bound)
	}
	_, err = fmt.Fprintf(host.Output, "%s: %s\n", title, s.URL(bound))
	return err
}

func (s *server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	switch rest, ok := s.Admit(w, r); {
	case !ok:
	case rest == "image":
		serveImage(w, r, s.assets)
	case rest != "socket":
		s.files.ServeHTTP(w, r)
	case s.addSocket():
		defer s.sockets.Done()
		s.serveSocket(w, r)
	default:
		http.Error(w, "Facet is stopping.", http.StatusServiceUnavailable)
	}
}

func (s *server) addSocket() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.closed {
		s.sockets.Add(1)
	}
	return !s.closed
}
