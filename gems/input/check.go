package input

import (
	"io/fs"
	"maps"
	"reflect"
	"slices"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gem"
	"github.com/facet-engine/facet/problem"
)

// check is [gem.Module.Check].
func check(host gem.Host) problem.List {
	t, problems := readTable(host.Assets)
	if problems.Err() != nil {
		return problems
	}
	users := map[Action]string{}
	for a, place := range declared.Range {
		users[a.(Action)] = place.(string)
	}
	for _, a := range slices.Sorted(maps.Keys(users)) {
		if t.byName[a] == nil {
			problems = append(problems, t.unbound(a, users[a]))
		}
	}
	return problems
}

// checkComponent is [gem.Module.CheckComponent], for properties that name an action.
func checkComponent(assets fs.FS, c entity.Component) error {
	if c.Value == nil {
		return nil
	}
	used := appendActions(nil, reflect.ValueOf(c.Value).Elem())
	if len(used) == 0 {
		return nil
	}
	t, problems := readTable(assets)
	if problems.Err() == nil { // else check reports them
		for _, a := range used {
			if t.byName[a] == nil {
				return t.unbound(a, "it")
			}
		}
	}
	return nil
}

func appendActions(all []Action, v reflect.Value) []Action {
	switch v.Kind() {
	case reflect.String:
		if v.Type() == reflect.TypeFor[Action]() && v.Len() > 0 {
			all = append(all, Action(v.String()))
		}
	case reflect.Struct:
		for field, value := range v.Fields() {
			if field.IsExported() {
				all = appendActions(all, value)
			}
		}
	case reflect.Slice, reflect.Array, reflect.Map:
		for _, element := range v.Seq2() {
			all = appendActions(all, element)
		}
	default:
	}
	return all
}
