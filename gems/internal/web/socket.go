package web

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"sync"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"github.com/facet-engine/facet/entity"
)

const (
	// MaxRequest is the size in bytes past which a request closes the socket.
	MaxRequest = 4 << 20
	// maxBacklog is how many messages a page may fall behind. It is then dropped,
	// and starts afresh when it reconnects.
	maxBacklog = 1024
	// logInterval gathers a burst of log records into one message.
	logInterval = 50 * time.Millisecond
)

// Join greets a page that has connected, and returns what carries out its requests.
type Join func(context.Context, *Page) (Handler, error)

// A Handler carries out one page's requests, one at a time.
type Handler func(context.Context, Request) (result any, err error)

// Slow is a result that is yet to be worked out, off the world's goroutine. The page's
// later requests do not wait for it, unless they are slow too.
type Slow func() (result any, err error)

// A Request is something that the page asks for.
type Request struct {
	ID      int             `json:"id"`
	Command string          `json:"command"`
	Args    json.RawMessage `json:"args"`
}

// Unknown returns the error for a command that is not offered.
func (r Request) Unknown() error { return fmt.Errorf("there is no command %q here", r.Command) }

// A CodedError is a refusal that the page can ask the user to overrule.
type CodedError struct {
	Code string
	Err  error
}

func (e CodedError) Error() string { return e.Err.Error() }

type message struct {
	Update *Update `json:"update,omitempty"`

	ID     int    `json:"id,omitempty"` // of the request that this answers
	Result any    `json:"result,omitempty"`
	Error  string `json:"error,omitempty"`
	Code   string `json:"code,omitempty"`
}

// A Page is one connected browser tab. Any goroutine may use it.
type Page struct {
	outbox chan message
	ctx    context.Context
	drop   func()
}

// Send queues an update without waiting. Nothing in it may change afterwards.
func (p *Page) Send(u Update) { p.send(message{Update: &u}) }

// Gone reports whether the page has disconnected.
func (p *Page) Gone() bool { return p.ctx.Err() != nil }

func (p *Page) send(m message) {
	select {
	case p.outbox <- m:
	default:
		p.drop()
	}
}

func (s *server) serveSocket(w http.ResponseWriter, r *http.Request) {
	conn, err := websocket.Accept(w, r, nil)
	if err != nil {
		return // Accept has answered
	}
	defer conn.CloseNow() //nolint:errcheck // it may have closed already
	conn.SetReadLimit(MaxRequest)
	ctx, drop := context.WithCancel(r.Context())
	p := &Page{outbox: make(chan message, maxBacklog), ctx: ctx, drop: drop}
	var helpers sync.WaitGroup
	defer helpers.Wait()
	defer drop()

	handle, err := s.join(ctx, p)
	if err != nil {
		return // the application is stopping, and the page will try again
	}
	helpers.Go(func() { p.write(conn) })
	helpers.Go(func() { s.followLog(p) })
	turn := make(chan struct{}, 1) // for slow work
	for {
		var request Request
		if wsjson.Read(ctx, conn, &request) != nil {
			return
		}
		result, err := handle(ctx, request)
		work, slow := result.(Slow)
		if !slow {
			p.answer(request, result, err)
			continue
		}
		turn <- struct{}{}
		helpers.Go(func() {
			defer func() { <-turn }()
			result, err := work()
			p.answer(request, result, err)
		})
	}
}

func (p *Page) answer(r Request, result any, err error) {
	if err == nil {
		p.send(message{ID: r.ID, Result: result})
		return
	}
	coded, _ := errors.AsType[CodedError](err)
	p.send(message{ID: r.ID, Error: err.Error(), Code: coded.Code})
}

func (p *Page) write(conn *websocket.Conn) {
	defer p.drop()
	for {
		select {
		case <-p.ctx.Done():
			return
		case m := <-p.outbox:
			if wsjson.Write(p.ctx, conn, m) != nil {
				return
			}
		}
	}
}

func (s *server) followLog(p *Page) {
	for seen := 0; ; Sleep(p.ctx, logInterval) {
		records, next, grown := s.log.Since(seen)
		if len(records) > 0 {
			p.Send(Update{Log: records})
		}
		seen = next
		select {
		case <-grown:
		case <-p.ctx.Done():
			return
		}
	}
}

// Sleep waits for d, or until ctx ends.
func Sleep(ctx context.Context, d time.Duration) {
	select {
	case <-time.After(d):
	case <-ctx.Done():
	}
}

// Call runs f on a world's goroutine and waits for it. A panic is returned, so
// that looking at a world never stops it.
func Call(ctx context.Context, h *entity.Handle, f func(*entity.World) (any, error)) (any, error) {
	var result any
	err := h.Call(ctx, func(w *entity.World) (err error) {
		if panicked := entity.Catch(func() { result, err = f(w) }); panicked != nil {
			return panicked
		}
		return err
	})
	if err != nil {
		return nil, err // f may still be running
	}
	return result, nil
}
