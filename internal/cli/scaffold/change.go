// Package scaffold writes new projects, Gems and components, and adds published
// Gems to a project. It never overwrites a file, and after an error the project
// is as it was. What a killed command left half done, the next [Lock] undoes.
package scaffold

import (
	"bytes"
	"embed"
	"errors"
	"fmt"
	"go/format"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"text/template"

	"github.com/google/uuid"

	"github.com/facet-engine/facet/internal/atomicfile"
	"github.com/facet-engine/facet/internal/cli/build"
	"github.com/facet-engine/facet/internal/format/jsondoc"
)

// A Result lists the files that were touched, by their paths on disk.
type Result struct {
	Created, Changed []string
}

// A change is a set of edits that can be undone, even after its process is killed.
type change struct {
	Result
	journal journal
}

// apply keeps all of the edits that f makes, or after an error none. The caller
// holds the [Lock] of the project in dir.
func apply(dir string, f func(*change) error) (Result, error) {
	c := change{journal: journal{Dir: dir}}
	if err := f(&c); err != nil {
		return Result{}, errors.Join(err, c.journal.undo())
	}
	return c.Result, c.journal.end()
}

// checkFree refuses a path that is taken, or would be on a file system that ignores case.
func checkFree(path string) error {
	entries, _ := os.ReadDir(filepath.Dir(path)) // creating the file reports a bad folder
	for _, entry := range entries {
		if strings.EqualFold(entry.Name(), filepath.Base(path)) {
			return fmt.Errorf("%s: %w; choose another name, or move that away", filepath.Join(filepath.Dir(path), entry.Name()), fs.ErrExist)
		}
	}
	return nil
}

func (c *change) makeFolder(dir string) error {
	if _, err := os.Stat(dir); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := c.makeFolder(filepath.Dir(dir)); err != nil {
		return err
	}
	if err := c.journal.add(step{Path: dir, Folder: true}); err != nil {
		return err
	}
	return os.Mkdir(dir, 0o777)
}

func (c *change) create(path string, content []byte) error {
	if err := checkFree(path); err != nil {
		return err
	}
	if err := c.makeFolder(filepath.Dir(path)); err != nil {
		return err
	}
	if err := c.journal.add(step{Path: path, Created: true, New: content}); err != nil {
		return err
	}
	c.Created = append(c.Created, path)
	return atomicfile.Write(path, content)
}

// edit lets f change a file that exists.
func (c *change) edit(path string, f func() error) error {
	old, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if err := c.journal.add(step{Path: path, Old: old, New: old}); err != nil {
		return err
	}
	err = f()
	if now, _ := os.ReadFile(path); !bytes.Equal(now, old) {
		err = errors.Join(err, c.changing(path, old, now))
	}
	return err
}

// write creates a file or changes it.
func (c *change) write(path string, content []byte) error {
	if !exists(path) {
		return c.create(path, content)
	}
	old, err := os.ReadFile(path)
	if err != nil || bytes.Equal(old, content) {
		return err
	}
	if err := c.changing(path, old, content); err != nil {
		return err
	}
	return atomicfile.Write(path, content)
}

func (c *change) changing(path string, old, now []byte) error {
	if !slices.Contains(c.Created, path) && !slices.Contains(c.Changed, path) {
		c.Changed = append(c.Changed, path)
	}
	return c.journal.add(step{Path: path, Old: old, New: now})
}

// editJSON changes a manifest or a prefab, and keeps the rest of its bytes.
func (c *change) editJSON(path string, f func(root *jsondoc.Node) error) error {
	text, err := jsondoc.ReadFile(nil, path, path)
	if err != nil {
		return err
	}
	doc, err := jsondoc.ParseDocument(path, text, jsondoc.Options{Comments: true})
	if err != nil {
		return err
	}
	if err := f(doc.Root); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return c.write(path, doc.Bytes())
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

//go:embed templates
var templateFiles embed.FS

// Names reach a template only once they are checked, or through json.
var templates = template.Must(template.New("").Funcs(template.FuncMap{
	"engine": func() string { return build.EngineModule },
	"json":   func(text string) string { return string(jsondoc.NewString(text).Format()) },
	"uuid":   newUUID,
}).ParseFS(templateFiles, "templates/*.tmpl"))

func newUUID() string { return "{" + strings.ToUpper(uuid.NewString()) + "}" }

// render creates files in dir. It takes pairs of a file's name and its template's.
func (c *change) render(dir string, data any, files ...[2]string) error {
	for _, file := range files {
		content, err := expand(file[1], data)
		if err == nil {
			err = c.create(filepath.Join(dir, filepath.FromSlash(file[0])), content)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// expand runs a template, and formats the result if it is Go.
func expand(name string, data any) ([]byte, error) {
	var text bytes.Buffer
	if err := templates.ExecuteTemplate(&text, name+".tmpl", data); err != nil || filepath.Ext(name) != ".go" {
		return text.Bytes(), err
	}
	return format.Source(text.Bytes())
}
