package webtest

import (
	"context"
	"encoding/json"
	"testing"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"github.com/facet-engine/facet/gems/internal/web"
)

// A Socket speaks to a server as the page does, with no browser.
type Socket struct {
	*websocket.Conn
	t testing.TB
}

// An Answer is a server's reply, with the updates that came before it.
type Answer struct {
	Error   string
	Updates []web.Update
}

// Dial connects to the server of a page.
func Dial(t testing.TB, url string) *Socket {
	t.Helper()
	conn, _, err := websocket.Dial(t.Context(), url+"socket", nil)
	if err != nil {
		t.Fatal(err)
	}
	conn.SetReadLimit(-1)
	t.Cleanup(func() { _ = conn.CloseNow() }) // the server may have closed it
	return &Socket{conn, t}
}

// Ask sends a command with arguments in JSON, and waits for the reply.
func (s *Socket) Ask(command, args string) (answer Answer) {
	s.t.Helper()
	ctx, cancel := context.WithTimeout(s.t.Context(), patience)
	defer cancel()
	if err := wsjson.Write(ctx, s.Conn, web.Request{ID: 1, Command: command, Args: json.RawMessage(args)}); err != nil {
		s.t.Fatal(err)
	}
	for {
		var m struct {
			Error  string
			Update *web.Update
		}
		if err := wsjson.Read(ctx, s.Conn, &m); err != nil {
			s.t.Fatal(err)
		}
		if m.Update == nil {
			answer.Error = m.Error
			return answer
		}
		answer.Updates = append(answer.Updates, *m.Update)
	}
}

// Await returns the first update that is wanted.
func (s *Socket) Await(wanted func(web.Update) bool) web.Update {
	s.t.Helper()
	ctx, cancel := context.WithTimeout(s.t.Context(), patience)
	defer cancel()
	for {
		var m struct{ Update web.Update }
		if err := wsjson.Read(ctx, s.Conn, &m); err != nil {
			s.t.Fatal(err)
		}
		if wanted(m.Update) {
			return m.Update
		}
	}
}
