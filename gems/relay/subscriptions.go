package relay

import (
	"time"

	"github.com/nats-io/nats.go"

	"github.com/facet-engine/facet/gems/relay/internal/hub"
)

// answerTime is the longest that a server's refusal can take to arrive. A
// connection that is slower than this is given up.
const answerTime = 3 * pingInterval

type subscription struct {
	*nats.Subscription
	counted  int // of the messages that it dropped
	sent     time.Time
	doubtful bool // the server may have refused it
}

// resubscribe takes up the hub's changes. What ends goes first, to make room.
func (c *connection) resubscribe() {
	changes := c.hub.TakeChanges()
	for subject, wanted := range changes {
		if s := c.subscriptions[subject]; s != nil && !wanted {
			c.countOverflow(s)
			_ = s.Unsubscribe() // it fails only on a closed client, which has none
			delete(c.subscriptions, subject)
		}
	}
	for subject, wanted := range changes {
		if wanted {
			c.subscribe(subject)
		}
	}
}

func (c *connection) subscribe(subject string) {
	s, err := c.client.ChanSubscribe(subject, c.inbox)
	if err != nil {
		c.log.failure("the relay cannot subscribe", err)
		return
	}
	c.subscriptions[subject] = &subscription{Subscription: s, sent: time.Now()}
}

// retryRefused makes the subscriptions again that max_subscriptions kept out.
//
// The server does not say which those are, so all the recent ones are in doubt.
// Making one again could lose a message if it did work. So that waits for room,
// which shows when a probe has drawn no refusal by the next call.
func (c *connection) retryRefused() {
	refused := c.refused.Swap(false)
	var doubtful []*subscription
	for _, s := range c.subscriptions {
		if s.doubtful = s.doubtful || refused && time.Since(s.sent) < answerTime; s.doubtful {
			doubtful = append(doubtful, s)
		}
	}
	hasRoom := c.probed && !refused
	c.probed = false
	switch {
	case len(doubtful) == 0 || !c.client.IsConnected():
	case hasRoom:
		for _, s := range doubtful {
			_ = s.Drain() // unlike Unsubscribe, it lets in what is on its way
			c.subscribe(s.Subject)
		}
	default:
		if probe, err := c.client.SubscribeSync(doubtful[0].Subject); err == nil {
			c.probed = probe.Unsubscribe() == nil
		}
	}
}

// countOverflows counts the messages that the client dropped because the inbox was full.
func (c *connection) countOverflows() {
	for _, s := range c.subscriptions {
		c.countOverflow(s)
	}
}

func (c *connection) countOverflow(s *subscription) {
	if dropped, err := s.Dropped(); err == nil && dropped > s.counted {
		c.hub.DropMany(uint64(dropped-s.counted), hub.QueueFull, s.Subject, hub.ErrQueueFull)
		s.counted = dropped
	}
}
