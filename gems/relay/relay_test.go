package relay_test

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"

	"github.com/facet-engine/facet/app"
	"github.com/facet-engine/facet/gems/relay/relayed"
)

func TestABroadcastReachesEveryWorldButItsOwn(t *testing.T) {
	s := serve(t, &server.Options{})
	a, b, stranger := join(t, s), join(t, s), start(t, values{"URL": s.ClientURL(), "Namespace": "Other"})
	sibling, err := a.NewWorld(app.WorldConfig{})
	must(t, err)
	siblingCtx, _ := sibling.NewContext()
	own, near, far, foreign := listen(t, a.ctx), listen(t, siblingCtx), listen(t, b.ctx), listen(t, stranger.ctx)
	settle(a, b, stranger)

	must(t, chatBus.Broadcast(a.World(), chat{"a", 1}))
	until(t, "the message to be queued", func() bool { return b.Handle().Pending() > 0 && sibling.Handle().Pending() > 0 })
	if len(*near)+len(*far) > 0 {
		t.Error("a handler ran before its world's queue did")
	}
	settle(a, b, stranger)
	sibling.RunQueue()
	if want := []chat{{"a", 1}}; !slices.Equal(*near, want) || !slices.Equal(*far, want) {
		t.Errorf("the same application heard %v and the other %v, want %v", *near, *far, want)
	}
	if len(*own)+len(*foreign) > 0 {
		t.Errorf("the sender heard %v, and another namespace %v", *own, *foreign)
	}
}

func TestEachSendersMessagesKeepTheirOrderAcrossBuses(t *testing.T) {
	const each = 1000
	s := serve(t, &server.Options{})
	senders, receiver := map[string]*node{"a": join(t, s), "b": join(t, s)}, join(t, s)
	next := map[string]int{}
	check := func(c chat) {
		if c.N != next[c.From] {
			t.Errorf("%v came in place of %d", c, next[c.From])
		}
		next[c.From] = c.N + 1
	}
	must(t, errors.Join(chatBus.Connect(receiver.ctx, check), whisperBus.ConnectTo(receiver.ctx, "ann", check)))
	settle(receiver, senders["a"], senders["b"])
	for i := 0; i < each; i += 2 {
		for name, n := range senders {
			must(t, errors.Join(chatBus.Broadcast(n.World(), chat{name, i}), whisperBus.Send(n.World(), "ann", chat{name, i + 1})))
		}
	}
	until(t, "every message", func() bool { return next["a"] == each && next["b"] == each }, receiver)
	if got, want := receiver.stats(), (relayed.Stats{Connected: true, Sent: 1, Received: 2 * each}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestAnAddressedMessageReachesOnlyItsKey(t *testing.T) {
	s := serve(t, &server.Options{})
	a, b := join(t, s), join(t, s)
	long := strings.Repeat("k", 10_000)
	keys := []string{"ann", "Ann", "", "%", "*", ">", "a.b", "a%2Eb", "a b\r\n", "žofie", long, long + "k"}
	var reached []string
	for _, key := range keys {
		must(t, whisperBus.ConnectTo(b.ctx, key, func(c chat) {
			if reached = append(reached, key); c.From != key {
				t.Errorf("the handler at %.20q got the message for %.20q", key, c.From)
			}
		}))
	}
	settle(b)
	for _, key := range append(keys, "nobody") {
		must(t, whisperBus.Send(a.World(), key, chat{From: key}))
	}
	settle(a, b)
	if !slices.Equal(reached, keys) {
		t.Errorf("reached %.20q, want %.20q", reached, keys)
	}
}

func TestASubscriptionLastsAsLongAsAnyHandler(t *testing.T) {
	s := serve(t, &server.Options{})
	n := join(t, s)
	first, endFirst := n.World().NewContext()
	second, endSecond := n.World().NewContext()
	listen(t, first)
	listen(t, second)
	for i, step := range []struct {
		do   func()
		want bool
	}{{endFirst, true}, {endSecond, false}, {func() { listen(t, n.ctx) }, true}} {
		step.do()
		settle(n)
		if got := s.GlobalAccount().SubscriptionInterest("facet.Game.all.Chat"); got != step.want {
			t.Errorf("after step %d, subscribed is %v", i, got)
		}
	}
}

func TestRequests(t *testing.T) {
	s := serve(t, &server.Options{})
	a, b := join(t, s), join(t, s)
	var kept []relayed.Request[int, int]
	for key, handler := range map[string]func(relayed.Request[int, int]){
		"willing": func(r relayed.Request[int, int]) { must(t, errors.Join(r.Reply(2*r.Question), r.Reply(0))) },
		"busy":    func(r relayed.Request[int, int]) { must(t, r.Refuse("try later")) },
		"silent":  func(r relayed.Request[int, int]) { kept = append(kept, r) },
	} {
		must(t, doubleBus.ConnectTo(b.ctx, key, handler))
	}
	settle(b)

	if got, err := a.ask("willing", 21, waitLimit, b); got != 42 || err != nil {
		t.Errorf("the first reply is %d, %v; want 42", got, err)
	}
	if _, err := a.ask("busy", 1, waitLimit, b); !errors.Is(err, relayed.ErrRefused) || !strings.HasSuffix(err.Error(), "try later") {
		t.Errorf("a refusal gave %v", err)
	}
	if _, err := a.ask("silent", 1, time.Millisecond, b); !errors.Is(err, relayed.ErrTimeout) {
		t.Errorf("silence gave %v", err)
	}
	if _, err := b.ask("willing", 1, 20*time.Millisecond); !errors.Is(err, relayed.ErrTimeout) {
		t.Errorf("a world that asked itself got %v", err)
	}

	brief, end := a.World().NewContext()
	doubleBus.Ask(brief, "silent", 1, waitLimit, func(int, error) { t.Error("an ended context got its reply") })
	end()
	until(t, "both silent requests", func() bool { return len(kept) == 2 }, b)
	must(t, errors.Join(kept[0].Reply(2), kept[1].Reply(2)))
	settle(b, a)
	if late := a.stats().Dropped.Late; late < 2 {
		t.Errorf("%d replies were late, want at least the second one and the one after the timeout", late)
	}
}

func TestWithoutTheGemSendingFails(t *testing.T) {
	a, err := app.Start(app.Config{})
	must(t, err)
	defer a.Stop()
	n := &node{App: a, t: t}
	n.ctx, _ = a.World().NewContext()
	listen(t, n.ctx)
	_, askErr := n.ask("ann", 1, waitLimit)
	for _, err := range []error{chatBus.Broadcast(a.World(), chat{}), whisperBus.Send(a.World(), "ann", chat{}), askErr} {
		if !errors.Is(err, relayed.ErrOff) {
			t.Errorf("got %v", err)
		}
	}
}

func TestAWatcherOfAllSubjectsIsNoAnswerer(t *testing.T) {
	t.Parallel()
	const timeout = time.Second
	s := serve(t, &server.Options{})
	a, b, watcher := join(t, s), join(t, s), outsider(t, s)
	must(t, doubleBus.ConnectTo(b.ctx, "silent", func(relayed.Request[int, int]) {}))
	settle(a, b)
	_, err := watcher.SubscribeSync(">")
	must(t, errors.Join(err, watcher.Flush()))

	outcomes := map[string]error{}
	for _, key := range []string{"nobody", "silent"} {
		doubleBus.Ask(a.ctx, key, 1, timeout, func(_ int, err error) { outcomes[key] = err })
	}
	until(t, "both outcomes", func() bool { return len(outcomes) == 2 }, a, b)
	if err := outcomes["nobody"]; !errors.Is(err, relayed.ErrNoAnswerer) {
		t.Errorf("asking nobody gave %v", err)
	}
	if err := outcomes["silent"]; !errors.Is(err, relayed.ErrTimeout) || errors.Is(err, relayed.ErrNoAnswerer) {
		t.Errorf("asking a silent handler gave %v", err)
	}
	if got := a.stats(); got.Sent != 3 || got.Dropped != (relayed.Drops{}) || b.stats().Sent != 1 {
		t.Errorf("the relay counted its own messages: %+v and %+v", got, b.stats())
	}
}

func TestWhatIsSentJustBeforeStoppingArrives(t *testing.T) {
	s := serve(t, &server.Options{})
	receiver := join(t, s)
	heard := listen(t, receiver.ctx)
	settle(receiver)
	brief := join(t, s)
	for i := range 100 {
		must(t, chatBus.Broadcast(brief.World(), chat{N: i}))
	}
	must(t, brief.Stop())
	until(t, "the messages", func() bool { return len(*heard) == 100 }, receiver)
}

func TestARestoredApplicationIsConnected(t *testing.T) {
	s := serve(t, &server.Options{})
	old := join(t, s)
	saved, err := old.Snapshot()
	must(t, err)
	heard := listen(t, old.ctx)
	settle(old)

	config, err := configure(values{"URL": s.ClientURL()}, t.Output())
	must(t, err)
	restored, err := app.New(config)
	must(t, err)
	defer restored.Stop()
	if problems, err := restored.Restore(saved); len(problems) > 0 || err != nil {
		t.Fatal(problems, err)
	}
	until(t, "a connection", func() bool { return relayed.StatsOf(restored.World()).Connected })
	must(t, chatBus.Broadcast(restored.World(), chat{}))
	until(t, "the message", func() bool { return len(*heard) == 1 }, old)
}
