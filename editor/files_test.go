package editor_test

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/facet-engine/facet/editor"
	"github.com/facet-engine/facet/internal/dirlock"
	"github.com/facet-engine/facet/internal/testenv"
	"github.com/facet-engine/facet/prefab"
)

func (p *project) changeOnDisk() {
	check(os.WriteFile(filepath.Join(p.dir, levelRef), []byte(strings.Replace(p.file(levelRef), "Shed", "Barn", 1)), 0o666))
}

// restarted returns a second editor on p's files, as after a kill: p is not closed.
func (p *project) restarted() *project {
	p.Kill()
	return startIn(p.TB, p.dir, p.dir).open(p.Ref())
}

func TestSaveWaitsForACommandThatIsEditing(t *testing.T) {
	p := openYard(t)
	must(p.Rename(guard, "Sentry"))
	unlock, err := dirlock.LockOwner(t.Context(), filepath.Join(p.dir, levelRef))
	check(err)
	time.AfterFunc(20*time.Millisecond, func() {
		defer unlock()
		p.changeOnDisk()
	})
	wantError(t, p.Save(), editor.ErrChangedOnDisk)
}

func TestFileChangedOnDiskIsNotOverwrittenUnasked(t *testing.T) {
	p := openYard(t)
	must(p.Rename(guard, "Sentry"))
	p.changeOnDisk()
	wantError(t, p.Save(), editor.ErrChangedOnDisk)
	equal(t, strings.Contains(p.file(levelRef), "Barn"), true)
	check(p.Overwrite())
	equal(t, p.file(levelRef), string(p.Bytes()))
	check(p.Save())
}

func TestUnsavedWorkIsOfferedBackAfterAKill(t *testing.T) {
	p := openYard(t)
	p.create("E", "Motor")
	must(p.Delete(shed))
	for range 2 { // the recovered work is itself kept
		next := p.restarted()
		offer, ok := next.Recovery()
		equal(t, ok && !offer.FileChanged, true)
		equal(t, filepath.Dir(offer.File), filepath.Join(p.dir, ".facet", "recovery"))
		must(next.Recover())
		equal(t, string(next.Bytes()), string(p.Bytes()))
		equal(t, next.Dirty(), true)
		p = next
	}
	check(p.Save())
	p.Close()
	equal(t, len(must(os.ReadDir(filepath.Join(p.dir, ".facet", "recovery")))), 0)
}

func TestNothingIsOfferedOnceAllIsUndone(t *testing.T) {
	p := openYard(t)
	p.create("E")
	must(p.Undo())
	_, offered := p.restarted().Recovery()
	equal(t, offered, false)

	p = openYard(t)
	check(os.RemoveAll(filepath.Join(p.dir, ".facet"))) // as git clean does
	p.create("E")
	_, offered = p.restarted().Recovery()
	equal(t, offered, true)
}

func TestOfferOutlastsOtherEditsUntilItIsDiscarded(t *testing.T) {
	p := openYard(t)
	p.create("E")
	next := p.restarted()
	next.create("F")
	check(next.Save())
	offer, _ := next.Recovery()
	equal(t, offer.FileChanged, true)
	must(next.Recover())
	wantError(t, next.Save(), editor.ErrChangedOnDisk)
	last := p.restarted()
	check(last.DiscardRecovery())
	_, offered := last.Recovery()
	equal(t, offered, false)
}

func TestRecoveryIgnoresALineCutShortAndRefusesOtherDamage(t *testing.T) {
	p := openYard(t)
	p.create("E", "Tank")
	want := string(p.Bytes())
	p.create("Lost")
	next := p.restarted()
	offer, _ := next.Recovery()
	whole := must(os.ReadFile(offer.File))
	for message, data := range map[string][]byte{
		"version 2": bytes.Replace(whole, []byte(`"version":1`), []byte(`"version":2`), 1),
		"damaged":   whole[:300],
		"discard":   append(bytes.Clone(whole), `[{"entity":"Ghost","parent":"Entity_[1]"}]`+"\n"...),
	} {
		check(os.WriteFile(offer.File, data, 0o666))
		if _, err := next.Recover(); err == nil || !strings.Contains(err.Error(), message) || next.Dirty() {
			t.Errorf("got %v, want %q", err, message)
		}
	}
	check(os.WriteFile(offer.File, whole[:len(whole)-9], 0o666))
	must(next.Recover())
	equal(t, string(next.Bytes()), want)
}

func symlink(t *testing.T, target, link string) {
	if err := os.Symlink(target, link); err != nil {
		t.Skipf("no symbolic links here: %v", err)
	}
}

func TestNothingIsWrittenOutsideTheProject(t *testing.T) {
	const empty = `{"ContainerEntity": {}}`
	outside, cache := testenv.Tree(t, map[string]string{"gem.prefab": empty}), t.TempDir()
	for _, name := range []string{"XDG_CACHE_HOME", "HOME", "LocalAppData"} {
		t.Setenv(name, cache)
	}
	dir := newProject(t, nil).dir
	symlink(t, outside, filepath.Join(dir, "Linked"))
	symlink(t, outside, filepath.Join(dir, ".facet"))
	symlink(t, filepath.Join(outside, "gem.prefab"), filepath.Join(dir, "alias.prefab"))
	symlink(t, filepath.Join(outside, "new.prefab"), filepath.Join(dir, "dangling.prefab"))
	p := startIn(t, dir, dir, outside)
	for _, ref := range []prefab.Ref{"gem.prefab", "alias.prefab", "Linked/gem.prefab"} {
		p.open(ref).create("E")
		wantError(t, p.Save(), editor.ErrOutsideProject)
	}
	p.open(levelRef)
	for ref, want := range map[prefab.Ref]error{
		"../a.prefab": editor.ErrOutsideProject, "Linked/deep/a.prefab": editor.ErrOutsideProject, "dangling.prefab": fs.ErrExist,
		prefab.Ref(filepath.Join(outside, "a.prefab")): editor.ErrOutsideProject,
	} {
		_, err := p.MakePrefab([]editor.Key{guard}, ref)
		wantError(t, err, want)
	}
	equal(t, len(must(os.ReadDir(outside))), 1)
	equal(t, string(must(os.ReadFile(filepath.Join(outside, "gem.prefab")))), empty)
	offer, _ := p.open("gem.prefab").Recovery()
	equal(t, strings.HasPrefix(offer.File, cache), true)
}

func TestByteOrderMarkAndLineEndsAreKept(t *testing.T) {
	windows := func(text string) string { return "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n") }
	clean := openYard(t)
	p := newProject(t, map[string]string{levelRef: windows(clean.file(levelRef))}).open(levelRef)
	clean.create("E", "Motor")
	p.create("E", "Motor")
	equal(t, string(p.Bytes()), windows(string(clean.Bytes())))
}
