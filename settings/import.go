package settings

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/facet-engine/facet/internal/format/jsondoc"
	"github.com/facet-engine/facet/problem"
)

const importKey = "$import"

// Limits on what one file imports, directly or not.
const (
	maxImports        = 1024
	maxImportedBytes  = 64 << 20
	maxImportedValues = 1 << 20
	maxImportDepth    = 32
)

// An importer expands the "$import" members of one file.
type importer struct {
	open                 []Source // the files being expanded, outermost first
	files, bytes, values int
	copied               jsondoc.Size // by all the patches among the imports
}

func (im *importer) parse(file Source, data []byte, options jsondoc.Options) (*jsondoc.Node, error) {
	// An object may import more than once, so its repeated names must survive parsing.
	options.KeepDuplicates = file.Strict || bytes.Contains(data, []byte(importKey))
	root, err := jsondoc.Parse(file.name(), data, options)
	if err != nil {
		return nil, err
	}
	if len(im.open) > 0 {
		if im.values += root.Count(); im.values > maxImportedValues {
			return nil, im.overLimit(problem.Position{File: im.open[0].name()})
		}
	}
	if !options.KeepDuplicates {
		return root, nil
	}
	im.open = append(im.open, file.join("."))
	defer func() { im.open = im.open[:len(im.open)-1] }()
	return root, im.expand(root)
}

// expand replaces the imports in n, in place.
func (im *importer) expand(n *jsondoc.Node) error {
	children := slices.Clone(n.Children())
	isObject := n.Kind() == jsondoc.Object
	if isObject {
		n.DeleteFunc(func(*jsondoc.Node) bool { return true })
	}
	for _, child := range children {
		if err := im.expand(child); err != nil {
			return err
		}
		switch {
		case !isObject:
		case child.Name() == importKey:
			if err := im.apply(n, child); err != nil {
				return err
			}
		case n.Kind() != jsondoc.Object:
			return badImport(child, fmt.Sprintf("%q follows the import of %s", child.Name(), n.Kind()), "import an object, or nothing beside it")
		case im.open[len(im.open)-1].Strict && n.Get(child.Name()) != nil:
			return &problem.Problem{Position: child.Position(), Code: BadFile, Message: fmt.Sprintf("%q is there twice", child.Name()), Cure: "join the two"}
		default:
			n.Set(child.Name(), child)
		}
	}
	return nil
}

// apply carries out one import on the members of object that came before it.
func (im *importer) apply(object, directive *jsondoc.Node) error {
	name, ok := directive.Str()
	if !ok {
		name, _ = directive.Get("filename").Str()
	}
	if name == "" {
		return badImport(directive, `"$import" names no file`, `write "file.setreg" or {"filename": "file.setreg", "patch": {}}`)
	}
	file := im.open[len(im.open)-1].join("../" + strings.ReplaceAll(name, `\`, "/"))
	if file.FS == nil && filepath.IsAbs(name) {
		file = Source{Path: name}.join(".")
	}
	content, err := im.load(file, directive)
	if err != nil {
		return err
	}
	if patch := directive.Get("patch"); patch != nil {
		content = jsondoc.Merge(content, patch)
	}
	if file.hasExtension(patchExtension) || file.hasExtension(".jsonpatch") {
		patcher := &jsondoc.Patcher{Root: object, Copied: im.copied}
		err := applyPatch(patcher, content, false)
		im.copied = patcher.Copied
		return err
	}
	object.Replace(jsondoc.Merge(object, content))
	return nil
}

func (im *importer) load(file Source, directive *jsondoc.Node) (*jsondoc.Node, error) {
	if first := slices.IndexFunc(im.open, func(open Source) bool { return open.Path == file.Path }); first >= 0 {
		var loop strings.Builder
		for _, open := range im.open[first:] {
			loop.WriteString(open.name() + " > ")
		}
		return nil, badImport(directive, "files import each other in a cycle: "+loop.String()+file.name(), "remove one of these imports")
	}
	if len(im.open) > maxImportDepth {
		return nil, &problem.Problem{
			Position: directive.Position(), Code: OverLimit, Cure: "import the files side by side",
			Message: fmt.Sprintf("%s nests imports over the limit of %d deep", im.open[0].name(), maxImportDepth),
		}
	}
	data, err := file.read()
	if errors.Is(err, fs.ErrNotExist) {
		return nil, badImport(directive, "there is no "+file.name()+" to import", "give a path relative to this file")
	}
	if err != nil {
		return nil, err
	}
	im.files++
	im.bytes += len(data)
	if im.files > maxImports || im.bytes > maxImportedBytes {
		return nil, im.overLimit(directive.Position())
	}
	return im.parse(file, data, jsondoc.Options{Comments: true})
}

func (im *importer) overLimit(at problem.Position) error {
	return &problem.Problem{
		Position: at, Code: OverLimit, Cure: "import less",
		Message: fmt.Sprintf("%s imports over the limit of %d files, %d values or %d MiB", im.open[0].name(), maxImports, maxImportedValues, maxImportedBytes>>20),
	}
}

func badImport(at *jsondoc.Node, message, cure string) error {
	return &problem.Problem{Position: at.Position(), Code: BadImport, Message: message, Cure: cure}
}
