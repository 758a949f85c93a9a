package watch

import (
	"crypto/sha256"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/facet-engine/facet/internal/format/assets"
)

// An outline is the files that a version is built from, with a digest of what each Go
// file has outside the bodies of its functions. Types and their defaults are nearly
// always there.
type outline map[string]outlined

type outlined struct {
	info         fs.FileInfo
	declarations [sha256.Size]byte // zero unless it is Go that can be parsed
}

// update returns the outline of the files as they are now. It also reports whether
// they differ from o, and in the bodies of Go functions alone.
func (o outline) update(files map[string]fs.FileInfo) (now outline, onlyBodies bool) {
	now = make(outline, len(files))
	bodies, others := false, len(files) != len(o)
	for path, info := range files {
		old, known := o[path]
		if known && assets.SameVersion(old.info, info) {
			now[path] = old
			continue
		}
		now[path] = outlined{info, declarationsOf(path)}
		if now[path].declarations == old.declarations && old.declarations != [sha256.Size]byte{} {
			bodies = true
		} else {
			others = true
		}
	}
	return now, bodies && !others
}

func declarationsOf(path string) (digest [sha256.Size]byte) {
	if filepath.Ext(path) != ".go" {
		return digest
	}
	text, _ := os.ReadFile(path) // then it cannot be parsed
	file, err := parser.ParseFile(token.NewFileSet(), path, text, parser.SkipObjectResolution)
	if err != nil {
		return digest
	}
	hash, from := sha256.New(), 0
	for _, d := range file.Decls {
		if f, ok := d.(*ast.FuncDecl); ok && f.Body != nil && f.Name.Name != "init" {
			hash.Write(text[from : f.Body.Pos()-file.FileStart])
			from = int(f.Body.End() - file.FileStart)
		}
	}
	hash.Write(text[from:])
	return [sha256.Size]byte(hash.Sum(nil))
}
