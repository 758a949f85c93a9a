// Package webgame makes the page that runs a game in a browser, and serves it
// while the game is being written.
package webgame

import (
	"cmp"
	"embed"
	"html/template"
	"io"
	"os"
	"path/filepath"
)

// The names of a build's files, besides those that [Page.Write] makes.
const (
	Index   = "index.html"
	Program = "game.wasm"
	// Runtime is Go's own script, which must be of the version that built the program.
	Runtime = "wasm_exec.js"
)

//go:embed page
var files embed.FS

// A Page starts a game.
type Page struct {
	Title string
	// Flags are the launcher's.
	Flags []string
	// Version, if not zero, has the page follow the builds of a [Server].
	Version int
}

// Write puts the page and its script in a folder.
func (p Page) Write(dir string) error {
	script, err := files.ReadFile("page/game.js")
	if err != nil {
		return err
	}
	index, err := os.Create(filepath.Join(dir, Index))
	if err != nil {
		return err
	}
	return cmp.Or(p.render(index), index.Close(), os.WriteFile(filepath.Join(dir, "game.js"), script, 0o644))
}

func (p Page) render(to io.Writer) error {
	index, err := template.ParseFS(files, "page/"+Index)
	if err != nil {
		return err
	}
	p.Flags = append([]string{}, p.Flags...) // not null
	return index.Execute(to, p)
}
