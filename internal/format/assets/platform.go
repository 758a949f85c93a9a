package assets

import (
	"cmp"
	"runtime"
	"slices"
	"strings"

	"github.com/facet-engine/facet/problem"
	"github.com/facet-engine/facet/settings"
)

// A platformFilter is the "include" and "exclude" of a ScanFolder setting: the names
// or tags of the platforms that get its assets, and of those that do not.
type platformFilter struct{ include, exclude []string }

func splitTags(list string) []string {
	return strings.FieldsFunc(strings.ToLower(list), func(r rune) bool { return r == ',' || r == ' ' })
}

func (f platformFilter) admits(tags []string) bool {
	has := func(tag string) bool { return slices.Contains(tags, tag) }
	return (len(f.include) == 0 || slices.ContainsFunc(f.include, has)) && !slices.ContainsFunc(f.exclude, has)
}

// assetTags returns the Asset Processor's names for the target's platform, with
// the tags that the settings give them.
func (t Target) assetTags(registry *settings.Registry) (tags []string) {
	goos := cmp.Or(t.GOOS, runtime.GOOS)
	names := []string{cmp.Or(map[string]string{"windows": "pc", "darwin": "mac"}[goos], goos)}
	if t.Kind == Server {
		names = append(names, "server")
	}
	for _, name := range names {
		var list string
		_ = registry.Decode(processorSettings+"/Platform "+name+"/tags", &list) // one of another type gives none
		tags = append(append(tags, name), splitTags(list)...)
	}
	return tags
}

// FilesFor is [FS.Files] without the scan folders that are not for a target's
// platform. As in O3DE, a file there can still be opened, as a prefab's source say.
func (f *FS) FilesFor(target Target, registry *settings.Registry) ([]File, problem.List) {
	tags := target.assetTags(registry)
	return f.filesOf(func(each folder) bool { return each.platforms.admits(tags) })
}
