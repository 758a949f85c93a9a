package tools

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/facet-engine/facet/app"
	"github.com/facet-engine/facet/gemtest"
	"github.com/facet-engine/facet/prefab"
)

func TestWhatARunningGameHasMustStillExport(t *testing.T) {
	const (
		good = `{"Entities": {"A": {"Components": {"T": {"$type": "TransformComponent"}}}}}`
		bad  = `{"Entities": {"A": {"Components": {"T": {"$type": "TransformComponent", "IsStatic": "very"}}}}}`
	)
	export := func(shot, draft, replaces string) (dir string, err error) {
		files := fstest.MapFS{"Shot.prefab": {Data: []byte(shot)}, "Draft.prefab": {Data: []byte(draft)}}
		x := Export{Dir: t.TempDir(), Prefabs: []prefab.Ref{"Draft.prefab", "Shot.prefab"}, Replaces: replaces}
		return x.Dir, x.run(app.Of(gemtest.Options{Assets: files}.New(t).World()))
	}
	running, err := export(good, bad, "")
	if err != nil {
		t.Fatal(err)
	}
	if _, err := export(good, bad, running); err != nil {
		t.Errorf("a prefab that never exported stops a reload: %v", err)
	}
	if _, err := export(bad, good, running); err == nil || !strings.Contains(err.Error(), "Shot.prefab:1:") {
		t.Errorf("got %v, want the mistake in Shot.prefab", err)
	}
}
