package check_test

import (
	"errors"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/internal/host/check"
	"github.com/facet-engine/facet/problem"
)

func TestUnknownTypesAreOneNoteOnlyWhereCppIsExpected(t *testing.T) {
	files := fstest.MapFS{
		"a": {Data: []byte(`{"ContainerEntity": {"Components": [{"$type": "Mesh"}, {"$type": "EditorLookAtComponent"}, {"$type": "Transform"}]}}`)},
		"b": {Data: []byte(`{"ContainerEntity": {"Components": [{"$type": "Mesh"}]}}`)},
	}
	for foreign, want := range map[bool]string{
		true: `a:1:102: warning: unknown component type "Transform"; did you mean "TransformComponent"? [unknown_type]
note: the properties and services of types with no Go implementation were not checked: EditorLookAtComponent, Mesh [unjudged_types]
`,
		false: `a:1:47: warning: unknown component type "Mesh"; enable the Gem that defines it and list it in that module's Components, or remove the component [unknown_type]
    also at b:1:47
a:1:66: warning: unknown component type "EditorLookAtComponent"; enable the Gem that defines it and list it in that module's Components, or remove the component [unknown_type]
a:1:102: warning: unknown component type "Transform"; did you mean "TransformComponent"? [unknown_type]
`,
	} {
		if got := check.NewReport(check.Prefabs(files, []string{"a", "b"}, nil, foreign), 2, nil).Findings(); got != want {
			t.Errorf("foreign %v: got\n%swant\n%s", foreign, got, want)
		}
	}
}

type service struct{}

func (*service) Activate(entity.Context) error { panic("activated") }

func TestACppTypeWithACloseNameIsNoTypo(t *testing.T) {
	for name, want := range map[string]problem.Code{
		"EditorBlockComponent": check.UncheckedTypes, "EditorRockComponent": check.UncheckedTypes, "UiTransformComponent": check.UncheckedTypes,
		"EditorLcokComponent": "unknown_type", "EdtiorLockComponent": "unknown_type", "transfromComponent": "unknown_type",
	} {
		files := fstest.MapFS{"a": {Data: []byte(`{"ContainerEntity": {"Components": [{"$type": "` + name + `"}]}}`)}}
		if got := check.Prefabs(files, []string{"a"}, new(entity.Registry), true); len(got) != 1 || got[0].Code != want {
			t.Errorf("%s: got %v, want %s", name, got, want)
		}
	}
}

func TestSystemsAreCheckedWithoutBeingActivated(t *testing.T) {
	score := entity.Define(service{}, entity.Descriptor{
		Name: "Score", UUID: "{00000000-0000-4000-8000-000000000001}", Kind: entity.System, Provides: []entity.Service{"ScoreService"},
	})
	referee := entity.Define(service{}, entity.Descriptor{
		Name: "Referee", UUID: "{00000000-0000-4000-8000-000000000002}", Kind: entity.WorldSystem, Requires: []entity.Service{"ScoreService"},
	})
	var types entity.Registry
	if err := types.Register("Match", score, referee); err != nil {
		t.Fatal(err)
	}
	if problems := check.Systems("the client", []entity.Type{referee, score, score}, &types, problem.Position{}); problems != nil {
		t.Error(problems)
	}
	problems := check.Systems("the client", []entity.Type{referee}, &types, problem.Position{})
	if !errors.Is(problems, problem.Code("missing_service")) || !strings.HasSuffix(problems.Error(), "add Score (Gem Match)") {
		t.Errorf("got %v", problems)
	}
}

func TestABaselineCoversAsManyPlacesAsItLists(t *testing.T) {
	at := func(file string, line int) *problem.Problem {
		return &problem.Problem{Position: problem.Position{File: file, Line: line}, Code: "stale_patch", Message: "stale"}
	}
	baseline := check.NewReport(problem.List{at("a", 1), at("a", 2), at("/ci/o3de/Assets/b", 1)}, 0, nil)
	r := check.NewReport(problem.List{at("a", 5), at("a", 5), at("a", 6), at("a", 7), at(`C:\o3de\Assets\b`, 3), at("c", 1)}, 0, baseline)
	if want := "a:7: error: stale [stale_patch]\n    also at c:1\n"; r.Findings() != want || r.Known != 3 || r.Errors != 2 {
		t.Errorf("got %+v:\n%s", r, r.Findings())
	}
}
