package assets

import (
	"cmp"
	"maps"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/facet-engine/facet/internal/format/jsondoc"
	"github.com/facet-engine/facet/problem"
	"github.com/facet-engine/facet/project"
	"github.com/facet-engine/facet/settings"
)

// A Kind is a kind of application.
type Kind string

// The kinds of application. The empty one is a client.
const (
	Client Kind = "client"
	Server Kind = "server"
	Editor Kind = "editor"

	// Only O3DE builds these.
	headlessServer Kind = "headless server"
	unified        Kind = "unified"
)

// A Target is the application that settings are merged for.
type Target struct {
	Kind Kind
	GOOS string // this machine's if empty
	// Shipping marks a build for other machines. It has the specialisation
	// "release" in place of "profile", and none of the user's own layers.
	Shipping bool
}

const specializations = "/O3DE/Settings/Specializations"

// Settings merges a project's layers, weakest first: the list of active Gems, the
// Registry folders of the engine, each of gems, the project, ~/.o3de and the
// project's user folder, and then overrides, which may be nil. The registry holds
// all that could be merged, whatever the problems.
func Settings(p *project.Project, gems []*project.Gem, target Target, overrides *settings.Overrides) (*settings.Registry, problem.List) {
	merge := func(extraTags []string) (*settings.Registry, problem.List) {
		registry := &settings.Registry{}
		for _, g := range gems {
			// Set fails only on a bad pointer or a value that is not JSON.
			_ = registry.Set(jsondoc.Pointer{"O3DE", "Gems", g.Name, "Version"}.String(), g.Version)
		}
		selection := target.selection(p.Name, extraTags)
		var problems problem.List
		for _, layer := range layers(p, gems, target) {
			problems = append(problems, registry.MergeFolder(layer, selection)...)
		}
		return registry, append(problems, overrides.Apply(registry)...)
	}
	registry, problems := merge(nil)
	// The settings can switch on specialisations, which choose further settings.
	extraTags := slices.DeleteFunc(registry.Keys(specializations), func(tag string) bool {
		var on bool
		return registry.Decode(specializations+jsondoc.Pointer{tag}.String(), &on) != nil || !on
	})
	if len(extraTags) > 0 {
		return merge(extraTags)
	}
	return registry, problems
}

func (t Target) selection(projectName string, extraTags []string) settings.Selection {
	build := "profile"
	if t.Shipping {
		build = "release"
	}
	own := []string{"game", "launcher", "client", projectName + "_GameLauncher"}
	switch t.Kind {
	case Server:
		own = []string{"game", "launcher", "server", projectName + "_ServerLauncher"}
	case headlessServer:
		own = []string{"game", "launcher", "server", "headless", projectName + "_HeadlessServerLauncher"}
	case unified:
		own = []string{"game", "launcher", "unified", projectName + "_UnifiedLauncher"}
	case Editor:
		own = []string{"tools", "editor"}
	}
	var tags []string
	for _, tag := range slices.Concat([]string{build}, extraTags, own) {
		if tag = strings.ToLower(tag); !slices.Contains(tags, tag) {
			tags = append(tags, tag)
		}
	}
	return settings.Selection{Specializations: tags, Platform: platformFolders()[cmp.Or(t.GOOS, runtime.GOOS)]}
}

// Platforms returns the values of GOOS that have a settings folder of their own.
func Platforms() []string { return slices.Sorted(maps.Keys(platformFolders())) }

func platformFolders() map[string]string {
	return map[string]string{"windows": "Windows", "linux": "Linux", "darwin": "Mac", "ios": "iOS", "android": "Android"}
}

func layers(p *project.Project, gems []*project.Gem, target Target) []settings.Source {
	const registry = "Registry"
	var list []settings.Source
	if p.Engine != nil {
		list = append(list, diskSource(p, p.Engine.Dir, registry))
	}
	for _, g := range gems {
		list = append(list, gemSource(p, g, registry))
	}
	list = append(list, diskSource(p, p.Dir, registry))
	if target.Shipping {
		return list
	}
	if p.UserDir != "" {
		list = append(list, diskSource(p, p.UserDir, registry))
	}
	return append(list, diskSource(p, filepath.Join(p.Dir, "user"), registry))
}

func diskSource(p *project.Project, dir, name string) settings.Source {
	path := filepath.Join(dir, name)
	return settings.Source{Path: path, Name: p.ShortPath(path)}
}

func gemSource(p *project.Project, g *project.Gem, name string) settings.Source {
	if g.BuiltIn {
		return settings.Source{FS: g.Files, Path: name, Name: "(built in)/" + g.Dir + "/" + name}
	}
	return diskSource(p, g.Dir, name)
}
