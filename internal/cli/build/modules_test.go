package build

import (
	"slices"
	"testing"

	"github.com/facet-engine/facet/gem"
	"github.com/facet-engine/facet/project"
)

func TestAClientLeavesOutWhatOnlyABuiltInServerGemNeeds(t *testing.T) {
	code := &project.Module{}
	directory := &project.Gem{Name: "Directory", BuiltIn: true, Chain: []string{"Game", "Directory"}, Dependencies: []string{"Relay"}, Modules: project.Modules{Server: code}}
	chat := &project.Gem{Name: "Chat", Chain: []string{"Game", "Chat"}, Dependencies: []string{"Relay"}, Modules: project.Modules{Runtime: code}}
	indirect, listed := []string{"Game", "Directory", "Relay"}, []string{"Game", "Relay"}
	for i, c := range []struct {
		kind   gem.Kind
		chain  []string
		others []*project.Gem
		want   bool
	}{
		{gem.Client, indirect, []*project.Gem{directory}, false},
		{gem.Server, indirect, []*project.Gem{directory}, true},
		{gem.Client, listed, []*project.Gem{directory}, true},
		{gem.Client, indirect, []*project.Gem{directory, chat}, true},
	} {
		relay := &project.Gem{Name: "Relay", BuiltIn: true, Chain: c.chain, Modules: project.Modules{Runtime: code}}
		modules, err := Modules(append([]*project.Gem{relay}, c.others...), c.kind)
		if got := slices.ContainsFunc(modules, func(m Module) bool { return m.Name == "Relay" }); err != nil || got != c.want {
			t.Errorf("case %d has Relay: %v, %v", i, got, err)
		}
	}
}
