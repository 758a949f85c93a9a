package webgame

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"io/fs"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/facet-engine/facet/gems/webguard"
)

const contentPolicy = "default-src 'none'; script-src 'self' 'wasm-unsafe-eval' blob:; style-src 'unsafe-inline'; img-src data:; " +
	"connect-src *; base-uri 'none'; form-action 'none'; frame-ancestors 'none'" // a game may reach its own server

// A Server serves the latest build under a secret path, from memory, so that no
// other file can be reached. It tells the open pages of each new build.
type Server struct {
	// URL is the page's address.
	URL string
	// Public is true if other machines can reach it.
	Public bool

	page  Page
	guard webguard.Page
	web   *http.Server

	mu      sync.Mutex
	build   map[string][]byte
	news    news
	changed chan struct{} // closed and replaced with each piece of news
}

type news struct {
	Version int    `json:"version"`
	Error   string `json:"error"`
}

// Serve starts a server with no build yet. With no address it takes a port on
// loopback that follows from project, if that is free, since a browser keeps a
// game's saves by port.
func Serve(address, project string, page Page) (*Server, error) {
	var listener net.Listener
	if address == "" {
		address = "127.0.0.1:0"
		listener, _ = net.Listen("tcp", fmt.Sprint("127.0.0.1:", 20000+crc32.ChecksumIEEE([]byte(project))%10000))
	}
	if listener == nil {
		var err error
		if listener, err = net.Listen("tcp", address); err != nil {
			return nil, fmt.Errorf("%w; choose another host and port with --listen", err)
		}
	}
	bound, guard := listener.Addr().(*net.TCPAddr), webguard.Page{Address: address, Token: rand.Text(), Policy: contentPolicy}
	s := &Server{URL: guard.URL(bound), Public: !bound.IP.IsLoopback(), page: page, guard: guard, news: news{Version: 1}, changed: make(chan struct{})}
	s.web = &http.Server{Handler: s, ReadHeaderTimeout: 10 * time.Second, IdleTimeout: time.Minute, MaxHeaderBytes: 64 << 10}
	go func() { _ = s.web.Serve(listener) }() // it returns when closed
	return s, nil
}

// Close stops serving.
func (s *Server) Close() error { return s.web.Close() }

// Publish serves a build's folder from now on.
func (s *Server) Publish(folder fs.FS) (err error) {
	build := map[string][]byte{}
	for _, name := range []string{Program, Runtime} {
		if build[name], err = fs.ReadFile(folder, name); err != nil {
			return err
		}
	}
	s.announce(func() { s.build, s.news = build, news{Version: s.news.Version + 1} })
	return nil
}

// Fail shows the open pages why a build has failed.
func (s *Server) Fail(reason string) { s.announce(func() { s.news.Error = reason }) }

func (s *Server) announce(change func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change()
	close(s.changed)
	s.changed = make(chan struct{})
}

func (s *Server) latest() (map[string][]byte, news, <-chan struct{}) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.build, s.news, s.changed
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	build, latest, _ := s.latest()
	switch name, ok := s.guard.Admit(w, r); {
	case !ok:
	case name == "" || name == Index:
		page := s.page
		page.Version = latest.Version
		_ = page.render(w) // it fails only if the browser has gone
	case name == "game.js" || name == "reload.js":
		http.ServeFileFS(w, r, files, "page/"+name)
	case name == "events":
		s.serveNews(w, r)
	case build[name] != nil:
		http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(build[name]))
	default:
		http.NotFound(w, r)
	}
}

func (s *Server) serveNews(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "text/event-stream")
	for {
		_, latest, changed := s.latest()
		data, _ := json.Marshal(latest) // a number and a string
		fmt.Fprintf(w, "data: %s\n\n", data)
		if http.NewResponseController(w).Flush() != nil {
			return
		}
		select {
		case <-changed:
		case <-r.Context().Done():
			return
		}
	}
}
