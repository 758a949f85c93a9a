package webeditor_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/facet-engine/facet/gems/internal/webtest"
)

func TestAnEditSendsOnlyWhatItTouched(t *testing.T) {
	p := newProject(t)
	p.useCrates(500)
	url := p.serve().URL
	author, onlooker := webtest.Dial(t, url), webtest.Dial(t, url)
	for command, args := range map[string]string{
		"rename":    `{"entity": "Entity_[7]", "name": "Box"}`,
		"move":      `{"entities": ["Entity_[8]"], "by": [1, 0, 0]}`,
		"duplicate": `{"entities": ["Entity_[9]"]}`,
		"delete":    `{"entities": ["Entity_[20]"]}`,
	} {
		author.Ask("engine", "{}") // to be up to date
		onlooker.Ask("engine", "{}")
		for _, answer := range []webtest.Answer{author.Ask(command, args), onlooker.Ask("engine", "{}")} {
			sent := 0
			for _, u := range answer.Updates {
				sent += len(u.Entities) + len(u.Removed)
			}
			if answer.Error != "" || sent < 1 || sent > 3 {
				t.Errorf("%s: %d entities were sent; error %q", command, sent, answer.Error)
			}
		}
	}
}

func TestBadRequestsAreRefusedAndWriteNothing(t *testing.T) {
	p := newProject(t)
	outside := t.TempDir()
	up, err := filepath.Rel(p.Folder, filepath.Join(outside, "a.prefab"))
	if err != nil {
		t.Fatal(err)
	}
	requests := [][2]string{
		{"explode", `{}`},
		{"rename", `[]`},
		{"rename", `{"entity": "nobody", "name": "x"}`},
		{"move", `{"entities": ["nobody"], "by": [1, 0, 0]}`},
		{"add", `{"entity": "Entity_[1]", "type": "x"}`},
		{"set", `{"entity": "Entity_[1]", "component": "Fence", "property": "Radius", "value": "{"}`},
		{"reparent", `{"entities": ["Entity_[1]"], "parent": "Entity_[1]"}`},
	}
	paths := []string{filepath.ToSlash(up), filepath.Join(outside, "b.prefab")}
	if os.Symlink(outside, p.path("Link")) == nil {
		paths = append(paths, "Link/c.prefab")
	}
	for _, path := range paths {
		args := fmt.Sprintf(`{"path": %q, "entities": ["Entity_[1]"], "create": true}`, path)
		requests = append(requests, [2]string{"makePrefab", args}, [2]string{"open", args})
	}
	socket := webtest.Dial(t, p.serve().URL)
	for _, r := range requests {
		answer := socket.Ask(r[0], r[1])
		if answer.Error == "" {
			t.Errorf("%s %s was accepted", r[0], r[1])
		}
		for _, u := range answer.Updates {
			if u.Status != nil && u.Status.Dirty {
				t.Errorf("%s %s changed the level", r[0], r[1])
			}
		}
	}
	if written, err := os.ReadDir(outside); err != nil || len(written) > 0 {
		t.Errorf("outside the project: %v, %v", written, err)
	}
}

func TestAProjectWithNoLevelCanBeGivenOne(t *testing.T) {
	p := newProject(t)
	p.Level = ""
	socket := webtest.Dial(t, p.serve().URL)
	if got := socket.Ask("create", `{}`).Error; got != "no level is open" {
		t.Errorf("an edit gave %q", got)
	}
	for _, r := range [][2]string{{"open", `{"path": "Levels/new.prefab", "create": true}`}, {"create", `{"name": "Tree"}`}} {
		if got := socket.Ask(r[0], r[1]).Error; got != "" {
			t.Fatal(got)
		}
	}
	if socket.Ask("open", `{"path": "`+arenaLevel+`"}`).Error == "" {
		t.Error("unsaved work was left unasked")
	}
}
