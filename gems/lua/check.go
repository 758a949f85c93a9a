package lua

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gem"
	"github.com/facet-engine/facet/gems/lua/internal/stored"
	"github.com/facet-engine/facet/problem"
)

// BadScript is the problem of a script that cannot be compiled.
const BadScript problem.Code = "bad_script"

// Check compiles a script, and returns its first mistake or nil.
func Check(assets fs.FS, path string) *problem.Problem {
	_, err := compile(assets, path)
	if err == nil {
		return nil
	}
	return &problem.Problem{Position: problem.Position{File: locateOnDisk(assets, path), Line: err.Line}, Code: BadScript, Message: err.Message, Cure: "correct the script"}
}

func locateOnDisk(assets fs.FS, name string) string {
	if disk, ok := assets.(interface{ Locate(string) string }); ok && disk.Locate(name) != "" {
		return disk.Locate(name)
	}
	return name
}

func checkAll(host gem.Host) (problems problem.List) {
	_ = fs.WalkDir(host.Assets, ".", func(name string, entry fs.DirEntry, err error) error { // what cannot be listed is reported with the prefabs
		if err == nil && !entry.IsDir() && strings.EqualFold(path.Ext(name), ".lua") {
			if p := Check(host.Assets, name); p != nil {
				problems = append(problems, p)
			}
		}
		return nil
	})
	return problems
}

func checkComponent(assets fs.FS, component entity.Component) error {
	c, ok := component.Value.(*Component)
	if !ok || c.Script == "" {
		return nil
	}
	from := newSources(assets)
	if _, err := from.program(from.locate(string(c.Script))); err != nil {
		return nil // it is reported once, as a missing file or by checkAll
	}
	x, err := read(from, c)
	switch {
	case err != nil && x.rehearsal.unsure:
		return nil
	case err != nil:
		return &problem.Problem{Message: err.Error(), Cure: "correct the script"}
	case len(x.wrong) > 0:
		return errors.New(x.wrong[0])
	}
	var missing error
	x.visit(x.values, func(v lua.LValue) {
		if ref := prefabRef.Of(v); ref != nil && ref.Refs[0] != lua.LString("") {
			if name, found := spelling(assets, stored.Source(ref.Refs[0].String())); !found {
				missing = &problem.Problem{Message: fmt.Sprintf("a property names %q, which is not found", name), Cure: "choose another prefab"}
			}
		}
	}, 0)
	return missing
}

func (x *reading) visit(v lua.LValue, f func(lua.LValue), depth int) {
	if f(v); x.isData(v) && depth <= maxGroups {
		for _, e := range x.Entries(nil, v.(*lua.LTable)) {
			x.visit(e.Value, f, depth+1)
		}
	}
}
