package transport

import (
	"strings"
	"testing"
)

var addresses = map[string]string{
	"7000":                         "127.0.0.1:7000",
	":7000/Friday":                 "127.0.0.1:7000/friday",
	" Game.Test ":                  "game.test:7777",
	"::1":                          "[::1]:7777",
	"[::1]:9/a":                    "[::1]:9/a",
	"ws://localhost:7000/":         "ws://localhost:7000",
	"WSS://game.test":              "wss://game.test:443",
	"wss://game.test/play/":        "wss://game.test:443/play/",
	"wss://game.test/play/lobby-7": "wss://game.test:443/play/lobby-7",
	"quic://game.test":             "quic://game.test:7777",

	"":                                     "!HOST:PORT",
	"ws://game.test:7777":                  "!not encrypted",
	"ws://localhost.game.test":             "!not encrypted",
	"https://game.test":                    "!wss://",
	"ann:secret@game.test":                 "!HOST:PORT",
	"game.test:70000":                      "!65535",
	"game.test:port":                       "!HOST:PORT",
	"0.0.0.0:7777":                         "!nobody can reach",
	":0":                                   "!nobody can reach",
	"game.test/a?b":                        "!name of a match",
	"game.test/a b/c":                      "!HOST:PORT/MATCH",
	"game.test/" + strings.Repeat("a", 33): "!name of a match",
}

func TestAddresses(t *testing.T) {
	for text, want := range addresses {
		a, err := ParseAddress(text)
		if words, bad := strings.CutPrefix(want, "!"); bad {
			if err == nil || !strings.Contains(err.Error(), words) {
				t.Errorf("%q gives %v, %v; want an error with %q", text, a, err, words)
			}
		} else if err != nil || a.String() != want {
			t.Errorf("%q gives %v, %v; want %s", text, a, err, want)
		}
	}
}

func TestARemoteServerCannotSendAPlayerToLoopbackOrOutOfTLS(t *testing.T) {
	from, _ := ParseAddress("game.test/friday")
	for _, to := range []string{"7777", "localhost:1", "wss://[::1]", "[::ffff:127.0.0.1]:1", "ws://other.test"} {
		if next, err := from.redirect(to); err == nil {
			t.Errorf("it was sent to %v", next)
		}
	}
	if next, err := from.redirect("other.test:1/theirs"); err != nil || next.String() != "other.test:1/friday" {
		t.Errorf("got %v, %v", next, err)
	}
}

func FuzzAddress(f *testing.F) {
	for text := range addresses {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		a, err := ParseAddress(text)
		if err != nil || len(text) > maxAddress/2 {
			return
		}
		if again, err := ParseAddress(a.String()); err != nil || again != a {
			t.Fatalf("%q is %#v, which reads back as %#v, %v", text, a, again, err)
		}
		if a.scheme == plainWebSocket && !a.IsLoopback() || strings.ContainsAny(a.String(), "@?# \r\n") {
			t.Fatalf("%q gives %v", text, a)
		}
	})
}
