package relay_test

import (
	"errors"
	"net"
	"slices"
	"strings"
	"testing"

	"github.com/nats-io/nats-server/v2/server"

	"github.com/facet-engine/facet/gems/relay/relayed"
)

func TestAFloodFillsOnlyTheRelaysShareOfAQueue(t *testing.T) {
	const limit, flood = 3, 20_000
	s := serve(t, &server.Options{})
	other, n := outsider(t, s), start(t, values{"URL": s.ClientURL(), "QueueLimit": limit})
	heard := listen(t, n.ctx)
	settle(n)
	for range flood {
		must(t, other.Publish("facet.Game.all.Chat", []byte(`{"v":1,"body":{}}`)))
	}
	until(t, "the rest to be counted", func() bool { return n.stats().Dropped.QueueFull == flood-limit })
	must(t, n.Tick(1))
	if len(*heard) != limit {
		t.Errorf("%d messages were delivered, want %d", len(*heard), limit)
	}
	must(t, other.Publish("facet.Game.all.Chat", []byte(`{"v":1,"body":{"N":1}}`)))
	until(t, "a message after the flood", func() bool { return slices.Contains(*heard, chat{N: 1}) }, n)
}

func TestSendingToAStalledServerNeverBlocks(t *testing.T) {
	const limit = 3
	mute, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	defer mute.Close()
	n := start(t, values{"URL": "nats://" + mute.Addr().String(), "QueueLimit": limit, "ReconnectWait": "1h"})
	conn, err := mute.Accept()
	must(t, err)
	for range limit {
		must(t, chatBus.Broadcast(n.World(), chat{}))
	}
	if err := chatBus.Broadcast(n.World(), chat{}); !errors.Is(err, relayed.ErrQueueFull) {
		t.Errorf("a full queue gave %v", err)
	}

	must(t, conn.Close())
	until(t, "those that waited to be counted", func() bool { return n.stats().Dropped == relayed.Drops{QueueFull: 1, Disconnected: limit} })
	if _, err := n.ask("ann", 1, waitLimit); !errors.Is(err, relayed.ErrDisconnected) {
		t.Errorf("a request with no connection gave %v", err)
	}
}

func TestOpenRequestsAreBounded(t *testing.T) {
	s := serve(t, &server.Options{})
	other, n := outsider(t, s), start(t, values{"URL": s.ClientURL(), "QueueLimit": 1})
	silent, err := other.SubscribeSync("facet.Game.ask.Double.silent")
	must(t, errors.Join(err, other.Flush()))
	doubleBus.Ask(n.ctx, "silent", 1, waitLimit, func(int, error) {})
	_, err = silent.NextMsg(waitLimit)
	must(t, err)
	if _, err := n.ask("silent", 2, waitLimit); !errors.Is(err, relayed.ErrQueueFull) {
		t.Errorf("got %v", err)
	}
}

func TestAMessageThatIsTooLargeIsNotSent(t *testing.T) {
	s := serve(t, &server.Options{MaxPayload: 500})
	n := start(t, values{"URL": s.ClientURL(), "MaxMessageBytes": 1000})
	if err := chatBus.Broadcast(n.World(), chat{From: strings.Repeat("x", 1000)}); !errors.Is(err, relayed.ErrTooLarge) {
		t.Errorf("over the setting, got %v", err)
	}
	settle(n)
	if err := chatBus.Broadcast(n.World(), chat{From: strings.Repeat("x", 500)}); !errors.Is(err, relayed.ErrTooLarge) {
		t.Errorf("over the server's limit, got %v", err)
	}
	if !strings.Contains(n.log.String(), "max_payload is below /Relay/MaxMessageBytes") {
		t.Errorf("the log does not say that the setting cannot be met:\n%s", &n.log)
	}
	if got := n.stats().Dropped; got != (relayed.Drops{TooLarge: 2}) {
		t.Errorf("dropped %+v, want one over the setting and one over the server's limit", got)
	}
}

func TestARefusedSubscriptionIsMadeOnceThereIsRoom(t *testing.T) {
	t.Parallel()
	s := serve(t, &server.Options{MaxSubs: 3}) // the replies take one
	n, sender := join(t, s), join(t, s)
	brief, end := n.World().NewContext()
	listen(t, brief)
	heard := map[string]int{}
	for _, key := range []string{"admitted", "refused"} {
		must(t, whisperBus.ConnectTo(n.ctx, key, func(chat) { heard[key]++ }))
		settle(n)
	}
	until(t, "the refusal in the log", func() bool { return strings.Contains(n.log.String(), "max_subscriptions") })
	end()
	until(t, "the subscription", func() bool { return s.GlobalAccount().SubscriptionInterest("facet.Game.to.Whisper.refused") })
	settle(n)
	must(t, errors.Join(whisperBus.Send(sender.World(), "admitted", chat{}), whisperBus.Send(sender.World(), "refused", chat{})))
	settle(sender, n)
	if heard["admitted"] != 1 || heard["refused"] != 1 {
		t.Errorf("heard %v, want each once", heard)
	}
}
