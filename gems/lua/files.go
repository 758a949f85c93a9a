package lua

import (
	"embed"
	"errors"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/facet-engine/facet/gems/lua/internal/stored"
	"github.com/facet-engine/facet/gems/lua/internal/vm"
)

// helpers stand in for the modules of O3DE's engine that its scripts require.
//
//go:embed internal/helpers
var helpers embed.FS

const helpersFolder = "internal/helpers"

// sources finds and compiles the scripts of one world, each once.
type sources struct {
	assets   fs.FS
	located  map[string]string
	compiled map[string]compiled
}

type compiled struct {
	program *vm.Program
	err     *vm.Error
}

func newSources(assets fs.FS) *sources {
	return &sources{assets: assets, located: map[string]string{}, compiled: map[string]compiled{}}
}

// locate returns a file's path as it is spelt, so that it has one name however scripts
// write it. O3DE's paths have no case. A file that is missing keeps the name given.
func (s *sources) locate(name string) string {
	file, ok := s.located[name]
	if !ok {
		if file, ok = spelling(s.assets, stored.Source(name)); ok {
			s.located[name] = file
		}
	}
	return file
}

func spelling(fsys fs.FS, name string) (spelt string, found bool) {
	name, spelt = path.Clean(name), "."
	for element := range strings.SplitSeq(name, "/") {
		entries, _ := fs.ReadDir(fsys, spelt) // what cannot be listed holds no match
		i := slices.IndexFunc(entries, func(e fs.DirEntry) bool { return e.Name() == element })
		if i < 0 {
			i = slices.IndexFunc(entries, func(e fs.DirEntry) bool { return strings.EqualFold(e.Name(), element) })
		}
		if i < 0 {
			return name, false
		}
		spelt = path.Join(spelt, entries[i].Name())
	}
	return spelt, true
}

// module returns the file for a name given to require, such as "Scripts.Util".
func (s *sources) module(name string) string {
	if ext := strings.ToLower(path.Ext(name)); ext == ".lua" || ext == ".luac" {
		name = name[:len(name)-len(ext)]
	}
	name = strings.ReplaceAll(name, ".", "/") + ".lua"
	file := s.locate(name)
	if _, found := s.located[name]; !found {
		if helper, ok := spelling(helpers, path.Join(helpersFolder, file)); ok {
			file = vm.BuiltIn + strings.TrimPrefix(helper, helpersFolder+"/")
			s.located[name] = file
		}
	}
	return file
}

func (s *sources) program(file string) (*vm.Program, *vm.Error) {
	c, ok := s.compiled[file]
	if !ok {
		c.program, c.err = compile(s.assets, file)
		s.compiled[file] = c
	}
	return c.program, c.err
}

func compile(assets fs.FS, file string) (*vm.Program, *vm.Error) {
	name := file
	if helper, ok := strings.CutPrefix(file, vm.BuiltIn); ok {
		assets, name = helpers, path.Join(helpersFolder, helper)
	}
	text, err := readAtMost(assets, name, vm.MaxSource+1)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrInvalid) {
		return nil, &vm.Error{File: file, Message: "it is not found; give its path from the top of the project, or of a Gem's Assets"}
	} else if err != nil {
		return nil, &vm.Error{File: file, Message: err.Error()}
	}
	return vm.Compile(file, text)
}

func readAtMost(fsys fs.FS, name string, size int64) ([]byte, error) {
	f, err := fsys.Open(name)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return io.ReadAll(io.LimitReader(f, size))
}
