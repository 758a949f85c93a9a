package editor_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/facet-engine/facet/editor"
)

func TestTheWorkOfARunningEditorIsNotOnOffer(t *testing.T) {
	p := openYard(t)
	second := startIn(t, p.dir, p.dir).open(levelRef)
	p.create("E")
	_, offered := second.Recovery()
	equal(t, offered, false)
	check(second.DiscardRecovery())
	next := p.restarted()
	must(next.Recover())
	equal(t, string(next.Bytes()), string(p.Bytes()))
	equal(t, p.file(".facet/.gitignore"), "*\n")
}

func TestLoadingTheFileCanBeUndoneAndKeepsTheWorkOnOffer(t *testing.T) {
	p := openYard(t)
	original := string(p.Bytes())
	e := p.create("E", "Tank")
	work := string(p.Bytes())
	equal(t, p.Unsaved(), []string{"Create entity", "Add Tank"})
	p.changeOnDisk()
	equal(t, must(p.Reload()).Removed, []editor.Key{e})
	_, offered := p.Recovery()
	equal(t, p.entity(shed).Name == "Barn" && offered && !p.Dirty(), true)

	must(p.Undo())
	_, offered = p.Recovery()
	equal(t, string(p.Bytes()) == work && p.Dirty() && !offered, true)
	wantError(t, p.Save(), editor.ErrChangedOnDisk)
	must(p.Undo())
	must(p.Undo())
	equal(t, string(p.Bytes()), original)
	for p.RedoLabel() != "" {
		must(p.Redo())
	}
	next := p.restarted()
	must(next.Recover())
	equal(t, string(next.Bytes()), work)
}

func TestRecoveringAfterOtherEditsKeepsBoth(t *testing.T) {
	p := openYard(t)
	p.create("Old")
	next := p.restarted()
	next.create("New")
	newer := string(next.Bytes())
	must(next.Recover())
	equal(t, string(next.Bytes()), string(p.Bytes()))
	must(next.Undo())
	equal(t, string(next.Bytes()), newer)
	must(next.Recover())
	equal(t, string(next.Bytes()), string(p.Bytes()))
}

func TestResumeNeedsNoReadableFile(t *testing.T) {
	for _, edited := range []bool{false, true} {
		p := openYard(t)
		if edited {
			p.create("E")
		}
		p.write(levelRef, "<<<<<<< ours\n"+p.file(levelRef))
		equal(t, must(p.Secure()), true)
		want := string(p.Bytes())
		p.Close()
		p.Document = must(editor.Resume(p.app, levelRef, editor.Options{Dir: p.dir}))
		equal(t, string(p.Bytes()) == want && p.Dirty() && p.ChangedOnDisk(), true)
	}
}

func TestSecureFailsIfTheWorkCannotBeKept(t *testing.T) {
	p := newProject(t, map[string]string{"file": ""})
	p.Document = must(editor.Open(p.app, levelRef, editor.Options{Dir: p.dir, RecoveryDir: filepath.Join(p.dir, "file", "recovery")}))
	equal(t, must(p.Secure()), false)
	p.create("E")
	if _, err := p.Secure(); err == nil {
		t.Error("the work is said to be safe")
	}
}

// The first release wrote each journal, and the level that it stands for.
func TestJournalsOfTheFirstReleaseOpenWhole(t *testing.T) {
	for name, p := range map[string]*project{"yard": openYard(t), "harbour": openHarbour(t)} {
		p.create("E")
		next := p.restarted()
		offer, _ := next.Recovery()
		stored := testdata("release1/"+name+".recovery", "release1/"+name+".want")
		check(os.WriteFile(offer.File, []byte(stored["release1/"+name+".recovery"]), 0o666))
		must(next.Recover())
		p.write("want.prefab", stored["release1/"+name+".want"])
		sameModel(t, snapshot(next.Document), snapshot(p.open("want.prefab").Document))
		missing, _ := next.Missing()
		wanted, _ := p.Missing()
		equal(t, missing, wanted)
	}
}
