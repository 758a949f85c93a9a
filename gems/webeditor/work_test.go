package webeditor_test

import (
	"context"
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/facet-engine/facet/app"
	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gems/internal/webtest"
)

// askToRestart does what the launcher does before it gives way to new code.
func askToRestart(ctx context.Context, server *webtest.Server) error {
	return server.App.Handle().Call(ctx, func(w *entity.World) (err error) {
		for prepare := range app.RestartBus.All(w) {
			err = errors.Join(err, prepare())
		}
		return err
	})
}

// restart moves the page to a new editor of the same project.
func (y *yard) restart() {
	y.t.Helper()
	if err := askToRestart(y.t.Context(), y.server); err != nil {
		y.t.Fatal(err)
	}
	y.server.Stop()
	y.server = y.serve()
	y.Visit(y.server.URL)
}

func (y *yard) rename(key, name string) {
	y.t.Helper()
	y.pick(key)
	y.Fill("#name", name)
	y.Expect(selection, name)
}

const wallName = `state.entities.get("Entity_[1]")?.name`

func TestNoChoiceLosesWork(t *testing.T) {
	t.Parallel()
	y := newStreet(t).visit(t)
	level := y.read(yardLevel)
	y.rename("Entity_[1]", "Old")

	second := y.serve()
	socket := webtest.Dial(t, second.URL)
	if status := socket.Ask("recover", `{"discard": true}`).Updates[0].Status; status.Recoverable {
		t.Error("the work of a running editor is on offer")
	}
	second.Stop()

	y.restart() // with no session, as after a kill
	y.Click(answer, "Later")
	y.rename("Entity_[1]", "New")
	y.Click("#recover", "")
	y.Wait(dialogText + `?.includes("Undo brings those back")`)
	y.Click(answer, "Recover")
	y.Expect(wallName, "Old")
	y.Shortcut("z")
	y.Expect(wallName+` + $("#recover").hidden`, "Newfalse")

	y.write(yardLevel, strings.Replace(level, "Wall", "Theirs", 1))
	y.Shortcut("s")
	y.Expect(`$("dialog li")?.textContent`, "Rename")
	y.Click(answer, "Load the file")
	y.Expect(wallName+` + state.status.dirty`, "Theirsundefined")
	y.Shortcut("z")
	y.Expect(wallName+` + state.status.dirty`, "Newtrue")
}

func TestARestartOutlivesMergeMarkers(t *testing.T) {
	t.Parallel()
	p := newStreet(t)
	p.Session = p.path("session.json")
	level := p.read(yardLevel)
	damaged := strings.Replace(level, "\n", "\n<<<<<<< ours\n", 1)
	p.write(yardLevel, damaged)
	y := p.visit(t)
	y.Click(".problem.error", yardLevel+":2")
	y.Expect(`$("dialog .cause")?.textContent`, "2<<<<<<< ours")
	y.Click(answer, "Close")
	y.write(yardLevel, level)

	y.rename("Entity_[1]", "Fence")
	y.pick(firstBulb)
	y.Type("o")
	y.rename("Entity_[7]", "Wick")
	y.write(yardLevel, damaged)
	y.restart()
	y.Expect(outline, "1Lamp,2Wick")
	y.Click("#trail button", "yard")
	y.Click(answer, "Discard")
	y.Expect(wallName+` + state.status.stale`, "Fencetrue")
	y.Click("[role=tab]", "Problems")
	y.Place(".problem.error", yardLevel+":2")
}

func TestARestartThatWouldLoseWorkIsRefused(t *testing.T) {
	p := newProject(t)
	p.write(".facet", "a file, where the folder should be")
	for _, name := range []string{"XDG_CACHE_HOME", "HOME", "LocalAppData"} {
		t.Setenv(name, p.path(".facet"))
	}
	server := p.serve()
	webtest.Dial(t, server.URL).Ask("create", `{"name": "Oak"}`)
	if err := askToRestart(t.Context(), server); err == nil || !strings.Contains(err.Error(), "save") {
		t.Errorf("got %v", err)
	}
	if err := errors.Join(os.Remove(p.path(".facet")), askToRestart(t.Context(), server)); err != nil {
		t.Error(err)
	}
}
