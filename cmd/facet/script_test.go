package main

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/facet-engine/facet/internal/testenv"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"facet": main}) }

// TestArena goes first and alone, since two builds that start with an empty
// cache would each compile the standard library.
func TestArena(t *testing.T) { runScripts(t, "testdata/arena") }

func TestScripts(t *testing.T) { runScripts(t, "testdata") }

// runScripts runs the command as a user does, from each .txtar in dir. In a
// script, $ENGINE is this checkout, and $TAGS is for one that sets its own GOFLAGS.
func runScripts(t *testing.T, dir string) {
	root := testenv.Root(t)
	// A script has no home folder, so it is told where Go's caches are.
	names := []string{"GOCACHE", "GOMODCACHE", "GOPATH", "GOPROXY", "GOFLAGS"}
	out, err := exec.Command("go", append([]string{"env"}, names...)...).Output()
	if err != nil {
		t.Fatal(err)
	}
	values := strings.Split(string(out), "\n")
	testscript.Run(t, testscript.Params{
		Dir: dir,
		Setup: func(env *testscript.Env) error {
			env.Setenv("ENGINE", root)
			for i, name := range names {
				env.Setenv(name, values[i])
			}
			env.Setenv("TAGS", testenv.Tags)
			env.Setenv("GOFLAGS", env.Getenv("GOFLAGS")+" -tags="+testenv.Tags)
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"gomod": goMod, "status": status, "onlyfacet": onlyFacet, "publish": publish},
	})
}

// goMod makes the working directory a Go module that uses this checkout.
func goMod(ts *testscript.TestScript, _ bool, _ []string) {
	ts.Check(testenv.WriteModule(ts.MkAbs("."), ts.Getenv("ENGINE")))
}
