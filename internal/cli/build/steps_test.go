package build

import (
	"slices"
	"testing"
)

func TestADebugBuildKeepsWhatADebuggerNeedsWhateverGOFLAGSSays(t *testing.T) {
	b := Builder{Debug: true, env: goEnv{Flags: `-trimpath "-ldflags=-s -w -X=main.v=1"`}}
	want := []string{"-buildvcs=false", "-o", "game", "-trimpath=false", "-gcflags=all=-N -l", "-ldflags=-s -w -X=main.v=1 -s=false -w=false"}
	if got := b.flags(step{output: "game"}); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
