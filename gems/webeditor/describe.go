package webeditor

import (
	"bytes"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"

	"github.com/facet-engine/facet/debugdraw"
	"github.com/facet-engine/facet/editor"
	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gems/internal/web"
)

func describeTypes(registry *entity.Registry, d *editor.Document) []web.ComponentType {
	addable := map[string]bool{}
	if d != nil {
		for _, entry := range d.Menu() {
			addable[entry.Type.Descriptor().UUID] = true
		}
	}
	types := web.Types(registry)
	for i, t := range types {
		types[i].Addable = addable[t.UUID]
	}
	return types
}

func describeEntity(d *editor.Document, e editor.Entity) web.Entity {
	described := web.Entity{
		ID: string(e.Key), Name: e.Name, Parent: string(e.Parent), Next: string(e.Next),
		Position: web.Vector(e.World.Translation), Pending: e.Troubled, Member: e.Instance != "" && !e.Container,
	}
	described.Rotation = web.Rotation(e.World.Rotation)
	if e.Container {
		described.Prefab = string(e.Source)
	}
	if e.Start != editor.StartActive {
		described.Start = string(e.Start)
	}
	var canvas debugdraw.Canvas
	d.DrawEntities(&canvas, e.Key)
	for _, f := range canvas.Figures {
		described.Figures = append(described.Figures, web.NewFigure(f))
	}
	return described
}

// describeDetails returns nil if there is no such entity.
func describeDetails(d *editor.Document, key editor.Key) *web.Details {
	if _, ok := d.Entity(key); !ok {
		return nil
	}
	details := &web.Details{ID: string(key), Components: []web.Component{}}
	for _, c := range d.Components(key) {
		details.Components = append(details.Components, describeComponent(c))
	}
	for _, o := range d.Overrides(key) {
		details.Overrides = append(details.Overrides, describeOverride(d, o))
	}
	return details
}

func describeComponent(c editor.Component) web.Component {
	described := web.Component{Key: c.Key, Name: unknownLabel(c.TypeName), State: string(c.Status), Fixed: c.Fixed, Values: map[string]string{}}
	if c.Type != nil {
		described.Name, described.Type = web.Label(c.Type), c.Type.Descriptor().UUID
	}
	if c.Form != nil {
		described.Fields, described.Overridden = web.Fields(c.Form), c.Overridden
	}
	for name, value := range c.Values {
		described.Values[name] = string(value)
	}
	if text := new(bytes.Buffer); json.Indent(text, c.Raw, "", "  ") == nil {
		described.JSON = text.String()
	} else {
		described.JSON = string(c.Raw)
	}

	for _, need := range c.Missing {
		obstacle := web.Obstacle{Text: fmt.Sprintf("Needs %s.", need.Service)}
		for _, provider := range need.Providers {
			obstacle.Providers = append(obstacle.Providers, provider.Descriptor().UUID)
		}
		if len(need.Waiting) > 0 {
			obstacle.Text += fmt.Sprintf(" %s would provide it, but is not live.", strings.Join(need.Waiting, " or "))
		} else if len(need.Providers) == 0 {
			obstacle.Text += " No component that fits this entity provides it."
		}
		described.Obstacles = append(described.Obstacles, obstacle)
	}
	for _, conflict := range c.Conflicts {
		text := fmt.Sprintf("Conflicts with %s over %s.", conflict.Component, conflict.Service)
		if conflict.Cycle {
			text = fmt.Sprintf("This and %s would each have to activate first.", conflict.Component)
		}
		described.Obstacles = append(described.Obstacles, web.Obstacle{Text: text})
	}
	for _, text := range c.Problems {
		described.Obstacles = append(described.Obstacles, web.Obstacle{Text: text})
	}
	return described
}

var decoration = regexp.MustCompile(`^(?:\w+::)*(?:Editor)?([A-Z]\w*)Component$`)

// unknownLabel shortens a C++ type's name. The card's JSON has the whole of it.
func unknownLabel(name string) string { return decoration.ReplaceAllString(name, "$1") }
