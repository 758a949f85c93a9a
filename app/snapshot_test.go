package app_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/facet-engine/facet/app"
	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/snapshot"
)

func TestRefusedRestoreLeavesTheApplicationFitToStart(t *testing.T) {
	a, _ := server(t, new(journal), nil, "a")
	saved, err := a.Snapshot()
	must(t, err)
	for _, allow := range []bool{false, true} {
		b, err := app.New(app.Config{AllowLoss: allow})
		must(t, err)
		problems, err := b.Restore(saved)
		if allow != (err == nil) || allow != errors.Is(problems, snapshot.MissingType) || allow != (len(b.Worlds()) == 2) {
			t.Errorf("loss allowed: %v; got %v and %v", allow, problems, err)
		}
		if !allow {
			must(t, b.Start())
		}
		must(t, b.Stop())
	}
}

func TestNoJobIsAcceptedAfterTheFinalSnapshot(t *testing.T) {
	a, _ := server(t, new(journal), nil, "a")
	_, err := a.FinalSnapshot()
	must(t, err)
	if err := a.Handle().Post(func(*entity.World) {}); !errors.Is(err, entity.ErrWorldEnded) {
		t.Errorf("got %v", err)
	}
}

func TestFailedWorldIsCarriedAndOneThatEndedIsNot(t *testing.T) {
	a, handles := server(t, new(journal), nil, "failed", "ended", "fine")
	_, err := a.Snapshot()
	must(t, err)
	handles[0].Stop(errors.New("a slip"))
	handles[1].Stop(nil)
	expect := func(want string) {
		t.Helper()
		saved, err := a.Snapshot()
		must(t, err)
		var names []string
		for _, s := range saved {
			names = append(names, s.Name)
		}
		if got := strings.Join(names, ", "); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	expect("main, fine, failed")
	must(t, a.Tick(0)) // which closes them
	_, err = a.StartWorld(app.WorldConfig{Name: "failed"})
	must(t, err)
	expect("main, fine, failed, failed (2)")
}

func TestATransientWorldIsLeftOutOfSnapshots(t *testing.T) {
	a, err := app.Start(app.Config{})
	if err != nil {
		t.Fatal(err)
	}
	defer a.Stop()
	for _, c := range []app.WorldConfig{{Name: "bot", Transient: true}, {Name: "match"}} {
		if _, err := a.StartWorld(c); err != nil {
			t.Fatal(err)
		}
	}
	if saved, err := a.Snapshot(); err != nil || len(saved) != 2 || saved[1].Name != "match" {
		t.Errorf("%d worlds were saved: %v", len(saved), err)
	}
}
