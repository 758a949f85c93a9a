package userdata_test

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/facet-engine/facet/userdata"
)

func TestEachKindOfStore(t *testing.T) {
	stores := map[string]*userdata.Store{"memory": new(userdata.Store)}
	if runtime.GOOS == "js" {
		stores["browser"] = userdata.ForProject(t.Name())
	} else {
		stores["folder"] = userdata.InFolder(filepath.Join(t.TempDir(), "new"))
	}
	for kind, s := range stores {
		if names, err := s.Names(""); err != nil || len(names) > 0 {
			t.Errorf("%s: a new store has %v, %v", kind, names, err)
		}
		err := errors.Join(s.Write("b.save", []byte("old")), s.Write("b.save", []byte("\x00\xff")), s.Write("a.save", nil), s.Write("c.save", nil), s.Remove("c.save"))
		backup, backupErr := s.Backup("b.save")
		data, readErr := s.Read(backup)
		names, namesErr := s.Names(".save")
		if err := errors.Join(err, backupErr, readErr, namesErr); err != nil || string(data) != "\x00\xff" || fmt.Sprint(names) != "[a.save b.save]" {
			t.Errorf("%s: read %q among %v: %v", kind, data, names, err)
		}
		if _, err := s.Read("c.save"); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("%s: reading what was removed: %v", kind, err)
		}
		for _, name := range []string{"", "..", "../x", `a\b`, "Save", "nul.save", "end."} {
			if err := s.Write(name, nil); !errors.Is(err, fs.ErrInvalid) {
				t.Errorf("%s: the name %q: %v", kind, name, err)
			}
		}
	}
}
