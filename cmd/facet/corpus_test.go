package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"testing"

	"github.com/facet-engine/facet/internal/host/check"
	"github.com/facet-engine/facet/internal/testenv"
	"github.com/facet-engine/facet/problem"
)

// checkCorpus runs facet check on a project that lacks some of its sources.
func checkCorpus(t testing.TB, args ...string) (report check.Report) {
	t.Helper()
	var out bytes.Buffer
	root := newRootCommand()
	root.SetArgs(append([]string{"check", "--json"}, args...))
	root.SetOut(&out)
	root.SetErr(io.Discard)
	if exit, _ := errors.AsType[exitError](root.ExecuteContext(t.Context())); exit.code != 1 {
		t.Fatalf("exit code %d: %v", exit.code, exit.cause)
	}
	if err := json.Unmarshal(out.Bytes(), &report); err != nil {
		t.Fatal(err)
	}
	return report
}

func TestCheckFindsOnlyWhatTheCorpusLacks(t *testing.T) {
	t.Setenv("HOME", t.TempDir())
	for _, c := range []struct {
		args []string
		want map[problem.Code]int
	}{
		{
			[]string{testenv.Shared(t, "corpus", "o3de", "AutomatedTesting")},
			map[problem.Code]int{"missing_source": 22, "unjudged_types": 1},
		},
		{
			[]string{testenv.Shared(t, "corpus", "multiplayersample"), "--o3de", testenv.Shared(t, "corpus", "o3de")},
			map[problem.Code]int{"missing_gem": 8, "missing_source": 4210, "unjudged_types": 1},
		},
	} {
		got := map[problem.Code]int{}
		for _, f := range checkCorpus(t, c.args...).Problems {
			got[f.Code] += f.Count
		}
		if !maps.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", c.args[0], got, c.want)
		}
	}
}

func BenchmarkCheckAutomatedTesting(b *testing.B) {
	dir := testenv.Shared(b, "corpus", "o3de", "AutomatedTesting")
	b.ReportAllocs()
	for b.Loop() {
		checkCorpus(b, dir)
	}
}
