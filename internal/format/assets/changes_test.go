package assets_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/facet-engine/facet/internal/format/assets"
	"github.com/facet-engine/facet/internal/testenv"
)

func TestEachWayOfSavingIsOneChange(t *testing.T) {
	const script = "Scripts/a.lua"
	for name, c := range map[string]struct {
		steps []string // with 10 ms between them
		want  []string
	}{
		"in place":            {[]string{"write"}, []string{script}},
		"in two writes":       {[]string{"empty", "wait", "write", "append"}, []string{script}},
		"by rename":           {[]string{"replace"}, []string{script}},
		"with a backup":       {[]string{"remove", "wait", "write"}, []string{script}},
		"twice":               {[]string{"write", "wait", "append"}, []string{script, script}},
		"removed":             {[]string{"remove"}, []string{script}},
		"shadowed":            {[]string{"shadow"}, []string{script}},
		"made after a miss":   {[]string{"make"}, []string{"new.lua"}},
		"others than is read": {[]string{"others"}, nil},
	} {
		t.Run(name, func(t *testing.T) {
			root := testenv.Tree(t, map[string]string{"gem/" + script: "old", "gem/b.lua": "", "gem/c.prefab": "", "project/x": ""})
			at := func(name string) string { return filepath.Join(root, name) }
			write := func(name, text string) error { return os.WriteFile(at(name), []byte(text), 0o644) }
			steps := map[string]func() error{
				"write":  func() error { return write("gem/"+script, "newer") },
				"append": func() error { return write("gem/"+script, "newer still") },
				"empty":  func() error { return write("gem/"+script, "") },
				"remove": func() error { return os.Remove(at("gem/" + script)) },
				"make":   func() error { return write("project/NEW.lua", "new") },
				"wait":   func() error { time.Sleep(200 * time.Millisecond); return nil },
				"others": func() error { _ = write("gem/b.lua", "new"); return write("gem/c.prefab", "new") },
				"shadow": func() error { _ = os.Mkdir(at("project/Scripts"), 0o755); return write("project/"+script, "own") },
				"replace": func() error { // with the same size and time
					old, _ := os.Stat(at("gem/" + script))
					_ = write("temporary", "new")
					_ = os.Chtimes(at("temporary"), old.ModTime(), old.ModTime())
					return os.Rename(at("temporary"), at("gem/"+script))
				},
			}
			synctest.Test(t, func(t *testing.T) {
				files := assets.New(at("project"), at("gem"))
				changes, heard := files.Track(), make(chan string, 10)
				for _, name := range []string{script, "new.lua", "c.prefab"} {
					_, _ = fs.ReadFile(files, name)
				}
				_, _ = fs.Stat(files, "b.lua")
				go changes.Watch(t.Context(), func(name string) { heard <- name })
				time.Sleep(5 * time.Millisecond)
				for _, step := range c.steps {
					if err := steps[step](); err != nil {
						t.Fatal(err)
					}
					time.Sleep(10 * time.Millisecond)
				}
				time.Sleep(time.Second)
				var got []string
				for len(heard) > 0 {
					got = append(got, <-heard)
				}
				if !slices.Equal(got, c.want) {
					t.Errorf("heard %q, want %q", got, c.want)
				}
			})
		})
	}
}
