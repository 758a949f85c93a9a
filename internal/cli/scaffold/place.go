package scaffold

import (
	"cmp"
	"fmt"
	"regexp"

	"github.com/facet-engine/facet/internal/format/assets"
	"github.com/facet-engine/facet/internal/format/jsondoc"
	"github.com/facet-engine/facet/internal/format/prefabdoc"
	"github.com/facet-engine/facet/prefab"
)

// place puts a component on a new entity in the level that the project starts
// with, if it has one in its own folder. It takes pairs of a property and its text.
func (s Scaffolder) place(c *change, name, component string, properties ...[2]string) error {
	if s.SkipLevel {
		return nil
	}
	// What is wrong with the Gems, the settings or the level's name is for run and check to report.
	files := assets.New(s.Project.Dir)
	gems, _ := s.Project.Resolve()
	registry, _ := assets.Settings(s.Project, gems, assets.Target{}, nil)
	level, _ := prefab.FindLevel(files, cmp.Or(s.Project.Level, assets.FirstLevel(s.Project, gems, registry, files).Name))
	if level == "" {
		return nil
	}
	return c.editJSON(files.Locate(string(level)), func(root *jsondoc.Node) error {
		text, number := jsondoc.NewString, jsondoc.NewInt
		transform := jsondoc.NewObject().Set("$type", text(prefabdoc.TransformTypeName)).Set("Id", number(1)).
			Set(prefabdoc.ParentMember, text(prefabdoc.ContainerAlias(root)))
		stored := jsondoc.NewObject().Set("$type", text(component)).Set("Id", number(2))
		for _, p := range properties {
			stored.Set(p[0], text(p[1]))
		}
		components := jsondoc.NewObject().SetSorted(component, stored).SetSorted("TransformComponent", transform)
		alias := freeAlias(root)
		return root.Put(jsondoc.Pointer{prefabdoc.EntitiesMember, alias},
			jsondoc.NewObject().Set("Id", text(alias)).Set("Name", text(name)).Set(prefabdoc.ComponentsMember, components))
	})
}

var numberedAlias = regexp.MustCompile(`Entity_\[\d+\]`)

// freeAlias returns an alias that appears nowhere in a prefab. A reference to an
// entity that was deleted would otherwise lead to the new one.
func freeAlias(root *jsondoc.Node) string {
	taken := map[string]bool{}
	for _, alias := range numberedAlias.FindAllString(root.String(), -1) {
		taken[alias] = true
	}
	for i := 1; ; i++ {
		if alias := fmt.Sprintf("Entity_[%d]", i); !taken[alias] {
			return alias
		}
	}
}
