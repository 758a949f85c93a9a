package webeditor

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/facet-engine/facet/editor"
	"github.com/facet-engine/facet/gems/internal/web"
)

// plainNames says in a designer's words what O3DE's bookkeeping components and members stand for.
var plainNames = map[string]string{
	"EditorEntitySortComponent": "Order of children", "EditorOnlyEntityComponent": "Editor only",
	"EditorLockComponent": "Locked", "EditorVisibilityComponent": "Visible", "IsRuntimeActive": "Starts active",
}

func describeOverride(d *editor.Document, o editor.Override) web.Override {
	described := web.Override{
		Key: o.Path, Entity: string(o.Entity), Component: o.Component, Property: o.Property,
		Problem: o.Problem, Local: o.Local, Old: readable(d, o.Old), New: readable(d, o.New),
	}
	component, member := cmp.Or(unknownLabel(o.TypeName), o.Component), strings.ReplaceAll(o.Member, "/", " › ")
	if plain := plainNames[o.TypeName]; plain != "" {
		if component, member = plain, ""; o.TypeName == "EditorEntitySortComponent" || o.Member == "" {
			described.Old, described.New, o.Op = "", "changed", "replace"
		}
	}
	where := []string{cmp.Or(o.Name, o.Path), component, cmp.Or(o.Property, plainNames[member], member)}
	switch {
	case o.Op == "disable":
		described.Old, described.New = "enabled", "disabled"
	case o.Op == "enable":
		described.Old, described.New = "disabled", "enabled"
	case described.Old != "" || described.New != "":
		if o.Property == "" && o.Old == nil && o.Member != "" && described.New != "changed" {
			described.Old = "default"
		}
		described.New = cmp.Or(described.New, "default")
	case o.Problem == "":
		described.New = cmp.Or(map[string]string{"add": "added", "remove": "removed"}[o.Op], "changed")
	}
	described.Text = strings.Join(slices.DeleteFunc(where, func(part string) bool { return part == "" }), " › ")
	return described
}

// readable writes a value as the inspector would show it, with names for entities.
func readable(d *editor.Document, value json.RawMessage) string {
	decoder := json.NewDecoder(bytes.NewReader(value))
	decoder.UseNumber()
	var parsed any
	if decoder.Decode(&parsed) != nil {
		return string(value)
	}
	return inWords(d, parsed, true)
}

func inWords(d *editor.Document, value any, outermost bool) string {
	var parts []string
	switch v := value.(type) {
	case bool:
		return map[bool]string{true: "on", false: "off"}[v]
	case json.Number:
		return strings.TrimSuffix(v.String(), ".0")
	case string:
		if e, ok := d.Entity(editor.Key(v)); ok {
			return e.Name
		}
		return cmp.Or(v, "none")
	case []any:
		for _, element := range v {
			parts = append(parts, inWords(d, element, false))
		}
	case map[string]any:
		for _, name := range slices.Sorted(maps.Keys(v)) {
			parts = append(parts, name+": "+inWords(d, v[name], false))
		}
	}
	text := cmp.Or(strings.Join(parts, ", "), "empty")
	if !outermost && len(parts) > 0 {
		return fmt.Sprintf("(%s)", text)
	}
	return text
}
