package relay_test

import (
	"errors"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"

	"github.com/facet-engine/facet/gems/metrics"
	"github.com/facet-engine/facet/gems/relay/relayed"
)

// Other releases and other programs rely on these bytes. Change the code, never the test.
func TestTheWireFormatThatIsSent(t *testing.T) {
	s := serve(t, &server.Options{})
	other, n := outsider(t, s), join(t, s)
	all, err := other.SubscribeSync("facet.>")
	must(t, errors.Join(err, other.Flush()))
	for _, key := range []string{"a.b é_-", "", strings.Repeat("k", 129)} {
		must(t, whisperBus.Send(n.World(), key, chat{}))
	}
	must(t, chatBus.Broadcast(n.World(), chat{"ann", 1}))
	doubleBus.Ask(n.ctx, "eu", 21, waitLimit, func(int, error) {})

	ids := regexp.MustCompile(`[A-Z2-7]{26}[-.]\d+`)
	for _, want := range []string{
		`facet.Game.to.Whisper.a%2Eb%20%C3%A9_-  {"v":1,"from":"ID","body":{"From":"","N":0}}`,
		`facet.Game.to.Whisper.%  {"v":1,"from":"ID","body":{"From":"","N":0}}`,
		`facet.Game.to.Whisper.#9094034fb2d0ce2e407c9b260f2806ab2efb352e200722fd6296d9cf1cf7e6f5  {"v":1,"from":"ID","body":{"From":"","N":0}}`,
		`facet.Game.all.Chat  {"v":1,"from":"ID","body":{"From":"ann","N":1}}`,
		`facet.Game.ask.Double.eu facet.Game.reply.ID {"v":1,"from":"ID","body":21}`,
	} {
		m, err := all.NextMsg(waitLimit)
		must(t, err)
		if got := ids.ReplaceAllString(m.Subject+" "+m.Reply+" "+string(m.Data), "ID"); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestAnotherProgramCanAskAndAnswer(t *testing.T) {
	s := serve(t, &server.Options{})
	other, n := outsider(t, s), join(t, s)
	for key, reply := range map[string]string{"good": `{"v":1,"body":8}`, "busy": `{"v":1,"error":"no"}`, "odd": `{"v":1,"body":"eight"}`} {
		_, err := other.Subscribe("facet.Game.ask.Double."+key, func(m *nats.Msg) { _ = m.Respond([]byte(reply)) })
		must(t, errors.Join(err, other.Flush()))
	}
	for key, want := range map[string]error{"good": nil, "busy": relayed.ErrRefused, "odd": relayed.ErrMalformed} {
		if answer, err := n.ask(key, 4, waitLimit); !errors.Is(err, want) || (answer == 8) != (want == nil) {
			t.Errorf("%s: got %d, %v", key, answer, err)
		}
	}

	must(t, doubleBus.ConnectTo(n.ctx, "facet", func(r relayed.Request[int, int]) {
		must(t, errors.Join(r.Reply(2*r.Question), r.Refuse("no")))
	}))
	settle(n)
	replies := make(chan *nats.Msg, 2)
	_, err := other.ChanSubscribe("inbox", replies)
	must(t, errors.Join(err, other.PublishRequest("facet.Game.ask.Double.facet", "inbox", []byte(`{"v":1,"body":21}`))))
	until(t, "the replies", func() bool { return len(replies) == 2 }, n)
	for _, want := range []string{`^\{"v":1,"from":"[^"]+","body":42\}$`, `^\{"v":1,"from":"[^"]+","error":"no"\}$`} {
		if got := (<-replies).Data; !regexp.MustCompile(want).Match(got) {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestBadMessagesAreCountedAndDropped(t *testing.T) {
	s := serve(t, &server.Options{})
	other, n := outsider(t, s), start(t, values{"URL": s.ClientURL()}, metrics.Gem.Source())
	heard := listen(t, n.ctx)
	settle(n)
	malformed := []string{
		``, `hello`, `null`, `[]`, `{}`, `{"v":1}`, `{"body":{}}`, `{"v":"1","body":{}}`, `{"v":1,"body":{"N":`, "\xff\x00",
		`{"v":1,"body":{"N":"one"}}`, `{"v":1,"body":7}`, `{"v":1,"error":"no"}`, `{"v":1,"body":` + strings.Repeat("[", 50_000),
	}
	for _, data := range append(malformed,
		`{"v":2,"from":[]}`,
		`{"v":1,"body":{"From":"`+strings.Repeat("x", 64<<10)+`"}}`,
		`{"v":1,"added":true,"body":{"N":5,"Added":true}}`,
	) {
		must(t, other.Publish("facet.Game.all.Chat", []byte(data)))
	}
	until(t, "the good message", func() bool { return len(*heard) > 0 }, n)
	if want := []chat{{N: 5}}; !slices.Equal(*heard, want) {
		t.Errorf("heard %v, want %v", *heard, want)
	}
	if got, want := n.stats().Dropped, (relayed.Drops{Malformed: uint64(len(malformed)), Newer: 1, TooLarge: 1}); got != want {
		t.Errorf("dropped %+v, want %+v", got, want)
	}
	if records := strings.Count(n.log.String(), "reason=malformed"); records == 0 || records >= len(malformed) {
		t.Errorf("%d malformed messages gave %d log records", len(malformed), records)
	}

	response, err := http.Get(regexp.MustCompile(`http://\S+/metrics`).FindString(n.log.String()))
	must(t, err)
	defer response.Body.Close()
	page, err := io.ReadAll(response.Body)
	must(t, err)
	for _, want := range []string{`facet_relay_dropped_total{reason="malformed"} 14`, "facet_relay_connected 1", "facet_relay_received_total 1", "facet_relay_sent_total 1"} {
		if !strings.Contains(string(page), "\n"+want+"\n") {
			t.Errorf("the metrics lack %s", want)
		}
	}
}
