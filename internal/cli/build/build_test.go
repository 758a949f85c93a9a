package build

import (
	"testing"

	"github.com/facet-engine/facet/internal/testenv"
)

func TestWhatAKilledBuildWasWritingIsNotTrusted(t *testing.T) {
	for _, killed := range []bool{false, true} {
		files := map[string]string{".facet/linux-amd64/client": ""}
		if killed {
			files[".facet/linux-amd64.busy"] = ""
		}
		b := Builder{Toolchain: Toolchain{Dir: testenv.Tree(t, files)}, env: goEnv{OS: "linux", Arch: "amd64"}}
		unlock, err := b.lock(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		during := isFile(b.path("linux-amd64.busy"))
		unlock()
		if kept, after := isFile(b.output("client")), isFile(b.path("linux-amd64.busy")); kept == killed || !during || after {
			t.Errorf("killed %v: the launcher is kept %v; the mark is there %v, and then %v", killed, kept, during, after)
		}
	}
}
