package transport

import (
	"context"
	"errors"
	"net"
	"sync"
	"sync/atomic"
	"syscall/js"
	"time"

	"github.com/facet-engine/facet/gems/multiplayer/link"
)

// A browser tells a page nothing of why a connection failed.
var errNotOpened = errors.New("the server is down, its certificate is not trusted, or it does not list this page's site in /Multiplayer/Origins")

var errOverflow = errors.New("the server sent more than this page could take in")

// A browserSocket is the page's own WebSocket. The library that other builds use
// would bring net/http into the download, and hides how much waits to be sent.
type browserSocket struct {
	socket   js.Value
	handlers map[string]js.Func
	packets  chan []byte
	waiting  atomic.Int64 // bytes in packets
	ended    chan struct{}
	err      error // set before ended is closed
	once     sync.Once
}

// newOpener leaves the choice of whom to trust to the browser.
func newOpener(string) (opener, error) { return open, nil }

func open(ctx context.Context, a Address) (line carrier, err error) {
	defer func() {
		// As when a page that came by https asks for ws://.
		if thrown := recover(); thrown != nil {
			if err, _ = thrown.(error); err == nil {
				panic(thrown)
			}
		}
	}()
	scheme := tlsWebSocket
	if a.scheme == plainWebSocket || a.scheme == "" && a.IsLoopback() {
		scheme = plainWebSocket
	}
	s := &browserSocket{
		socket:   js.Global().Get("WebSocket").New(a.url(scheme)),
		handlers: map[string]js.Func{}, packets: make(chan []byte, maxInboxMessages), ended: make(chan struct{}),
	}
	opened := make(chan struct{})
	s.socket.Set("binaryType", "arraybuffer")
	s.on("onopen", func(js.Value) { close(opened) })
	s.on("onmessage", func(event js.Value) { s.arrive(event.Get("data")) })
	s.on("onclose", func(js.Value) { s.end(net.ErrClosed) })
	select {
	case <-opened:
		return s, nil
	case <-s.ended:
		return nil, errNotOpened
	case <-ctx.Done():
		s.close()
		return nil, ctx.Err()
	}
}

func (s *browserSocket) on(property string, handle func(event js.Value)) {
	s.handlers[property] = js.FuncOf(func(_ js.Value, args []js.Value) any { handle(args[0]); return nil })
	s.socket.Set(property, s.handlers[property])
}

// arrive cannot make the server wait, since a browser reads whatever comes.
func (s *browserSocket) arrive(data js.Value) {
	if data.Type() != js.TypeObject {
		s.end(errProtocol)
		return
	}
	view := js.Global().Get("Uint8Array").New(data)
	size := view.Length()
	if size > 1+link.MaxFromServer || s.waiting.Add(int64(size)) > maxBacklog || len(s.packets) == cap(s.packets) {
		s.end(errOverflow)
		return
	}
	packet := make([]byte, size)
	js.CopyBytesToGo(packet, view)
	s.packets <- packet
}

func (s *browserSocket) end(err error) {
	s.once.Do(func() {
		for property, f := range s.handlers {
			s.socket.Set(property, nil)
			f.Release()
		}
		s.socket.Call("close")
		s.err = err
		close(s.ended)
		close(s.packets)
	})
}

func (s *browserSocket) close() { s.end(net.ErrClosed) }

func (s *browserSocket) read() ([]byte, error) {
	packet, ok := <-s.packets
	if !ok {
		return nil, s.err
	}
	s.waiting.Add(-int64(len(packet)))
	return packet, nil
}

func (s *browserSocket) write(packet []byte) error {
	const open, poll = 1, 10 * time.Millisecond
	for s.socket.Get("readyState").Int() == open {
		if s.socket.Get("bufferedAmount").Int() < congested {
			view := js.Global().Get("Uint8Array").New(len(packet))
			js.CopyBytesToJS(view, packet)
			s.socket.Call("send", view)
			return nil
		}
		time.Sleep(poll) // no event tells of the buffer's draining
	}
	return net.ErrClosed
}
