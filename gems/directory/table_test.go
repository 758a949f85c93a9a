package directory

import (
	"encoding/json"
	"fmt"
	"testing"
	"time"
)

func server(address string, freeSeats, freeMatches int, matches ...string) *entry {
	return &entry{Address: address, Seats: 4, FreeSeats: freeSeats, FreeMatches: freeMatches, Matches: fingerprints(matches)}
}

func tableOf(servers ...*entry) table {
	t := table{}
	for _, e := range servers {
		t[e.Address] = e
	}
	return t
}

func TestPlayersFillMatchesAndThenGoWhereThereIsMostRoom(t *testing.T) {
	others, got := tableOf(server("b", 2, 0), server("c", 0, 3), server("full", 0, 0)), ""
	for range 11 {
		got += others.choose(server("a", 0, 1), "").Address
	}
	if want := "bb" + "cccc" + "cccc" + "a"; got != want {
		t.Errorf("they go to %s, want %s", got, want)
	}
}

func TestEveryServerSendsANameToTheSamePlace(t *testing.T) {
	a, b, c := server("a", 0, 9), server("b", 0, 5), server("c", 0, 0, "monday", "friday")
	counts := map[string]int{}
	for i := range 100 {
		name := fmt.Sprint("m", i)
		fromA, fromC := tableOf(b, c).choose(a, name), tableOf(a, b).choose(c, name)
		if counts[fromA.Address]++; fromA != fromC {
			t.Errorf("%s is on %s and on %s", name, fromA.Address, fromC.Address)
		}
	}
	if counts["a"] < 30 || counts["b"] < 30 || counts["c"] > 0 {
		t.Errorf("the names are shared out as %v", counts)
	}
	if got := tableOf(b, c).choose(a, "friday"); got != c {
		t.Errorf("a match that exists is looked for on %s", got.Address)
	}
}

func TestASilentServerIsForgotten(t *testing.T) {
	dead, alive, now := server("dead", 3, 9), server("alive", 0, 1), time.Now()
	dead.heard, alive.heard = now.Add(-2*forgetAfter), now
	others := tableOf(dead, alive)
	others.forget(now.Add(-forgetAfter), func(string) {})
	if got := others.choose(server("a", 0, 0), ""); got != alive {
		t.Errorf("a player goes to %s", got.Address)
	}
}

func TestTheLargestEntryFitsInAMessage(t *testing.T) {
	if text, _ := json.Marshal(server("a", 0, 0, make([]string, 10_000)...)); len(text) > 60<<10 {
		t.Errorf("it has %d bytes", len(text))
	}
}
