package relayed

import (
	"context"
	"fmt"
	"time"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gems/relay/internal/hub"
)

// A RequestBus carries questions of type Q to a key, and answers of type A back.
// Every other world with a handler at that key is asked, and the first reply wins.
type RequestBus[Q, A any] struct {
	entity.KeyedBus[string, func(Request[Q, A])]
}

// NewRequestBus declares a bus for questions of type Q and answers of type A.
func NewRequestBus[Q, A any](name string) RequestBus[Q, A] {
	return RequestBus[Q, A]{newKeyed(hub.Request, name, func(port *hub.Port, m hub.Message, question Q) Request[Q, A] {
		return Request[Q, A]{Question: question, port: port, replyTo: m.Reply}
	})}
}

// A Request is a question from another world. A handler may keep it and reply
// later, from any goroutine, or leave it to other worlds.
type Request[Q, A any] struct {
	Question Q

	port    *hub.Port
	replyTo string // empty if no one waits
}

// Reply sends the answer. It fails as [Bus.Broadcast] does.
func (r Request[Q, A]) Reply(answer A) error {
	if r.replyTo == "" {
		return nil
	}
	return r.port.Send(r.replyTo, "", answer)
}

// Refuse gives the asker an [ErrRefused] with the reason, in place of an answer.
func (r Request[Q, A]) Refuse(reason string) error {
	if r.replyTo == "" {
		return nil
	}
	return r.port.Refuse(r.replyTo, reason)
}

// Ask sends a question to the handlers at key in every world but ctx's. Through
// the queue of ctx's world, it then calls done once with the first answer or an
// error, unless ctx has ended by then. The timeout is in real time.
//
// A snapshot does not hold a request: ask again from Activate.
func (b RequestBus[Q, A]) Ask(ctx entity.Context, key string, question Q, timeout time.Duration, done func(A, error)) {
	if ctx.Ended() {
		return
	}
	finished := false
	finish := func(answer A, err error) {
		if !finished && !ctx.Ended() {
			finished = true
			_ = ctx.Guard("the reply on "+b.Name(), func() { done(answer, onBus(b.Name(), err)) }) // a panic stops the world
		}
	}
	fail := func(err error) func() {
		return func() { finish(*new(A), err) }
	}

	call, err := (*hub.Call)(nil), ErrOff
	if port := portOf(ctx.World()); port != nil {
		call, err = port.Call(subject(port, hub.Request, b.Name(), key), question, func(m hub.Message, err error) {
			finish(openReply[A](port, m, err))
		})
	}
	ctx.Go(func(ended context.Context) func() {
		if err != nil {
			return fail(err)
		}
		defer call.Forget()
		if timeout >= hub.ReceiptTime {
			defer time.AfterFunc(timeout/2, call.Echo).Stop()
		}
		select {
		case <-time.After(timeout):
			if call.Undelivered() {
				return fail(fmt.Errorf("%w, though something subscribes to it, such as a tool that watches all subjects (%w: waited %v)", ErrNoAnswerer, ErrTimeout, timeout))
			}
			return fail(fmt.Errorf("%w: waited %v", ErrTimeout, timeout))
		case <-call.Settled:
		case <-ended.Done():
		}
		return nil
	})
}

func openReply[A any](port *hub.Port, m hub.Message, failure error) (none A, err error) {
	switch {
	case failure != nil:
		return none, failure
	case m.Error != nil:
		return none, fmt.Errorf("%w: %s", ErrRefused, *m.Error)
	}
	var answer A
	if err := port.Open(m, &answer); err != nil {
		return none, err
	}
	return answer, nil
}
