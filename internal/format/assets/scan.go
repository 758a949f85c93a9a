package assets

import (
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/facet-engine/facet/internal/format/jsondoc"
	"github.com/facet-engine/facet/problem"
	"github.com/facet-engine/facet/project"
	"github.com/facet-engine/facet/settings"
)

const (
	processorSettings = "/Amazon/AssetProcessor/Settings"
	gemConfigFile     = "AssetProcessorGemConfig.setreg"
)

// The orders of the usual scan folders, as O3DE has them.
const (
	projectOrder      = 0
	firstGemOrder     = 100
	engineOrder       = 20000
	engineEditorOrder = 30000
)

// ForProject returns the assets of a project: its own folder, the Assets of each
// of gems, those of the engine, and the folders of the ScanFolder settings, each at
// its order. The registry is from [Settings], and may be nil. A setting that cannot
// be used is skipped with a warning.
func ForProject(p *project.Project, gems []*project.Gem, registry *settings.Registry) (*FS, problem.List) {
	s := scanner{FS: &FS{}, project: p}
	roots := []string{"@PROJECTROOT@", p.Dir}
	if p.Engine != nil {
		roots = append(roots, "@ENGINEROOT@", p.Engine.Dir, "@ROOT@", p.Engine.Dir)
	}
	// The first root for a name wins, so an active Gem comes before its other versions.
	for _, g := range slices.Concat(gems, p.Known) {
		if !g.BuiltIn {
			roots = append(roots, "@GEMROOT:"+g.Name+"@", g.Dir)
		}
	}
	s.roots = strings.NewReplacer(roots...)

	s.add(diskFolder(p.Dir, projectOrder))
	s.addGems(gems, registry)
	s.read(registry)
	for _, g := range gems {
		var config settings.Registry
		if err := config.MergeFile(gemSource(p, g, gemConfigFile), ""); !errors.Is(err, fs.ErrNotExist) {
			s.warn(err)
			s.read(&config)
		}
	}
	if p.Engine != nil {
		s.add(diskFolder(filepath.Join(p.Engine.Dir, "Assets", "Engine"), engineOrder))
		s.add(diskFolder(filepath.Join(p.Engine.Dir, "Assets", "Editor"), engineEditorOrder))
	}
	return s.FS, s.problems
}

// ForgetFolders removes the ScanFolder settings, which a shipped program has no
// use for, and which name folders of the machine that built it.
func ForgetFolders(registry *settings.Registry) {
	for _, key := range registry.Keys(processorSettings) {
		if strings.HasPrefix(key, "ScanFolder ") {
			_ = registry.Remove(processorSettings + jsondoc.Pointer{key}.String()) // it is there
		}
	}
}

// A scanner builds an FS from the Asset Processor's settings.
type scanner struct {
	*FS
	project  *project.Project
	roots    *strings.Replacer
	problems problem.List
}

func (s *scanner) warn(err error) {
	if p, ok := errors.AsType[*problem.Problem](err); ok {
		p.Severity = problem.Warning
		s.problems = append(s.problems, p)
	}
}

func (s *scanner) addGems(gems []*project.Gem, registry *settings.Registry) {
	first, ownGems := firstGemOrder, "none"
	s.warn(registry.Decode(processorSettings+"/GemScanFolderStartingPriorityOrder", &first))
	s.warn(registry.Decode(processorSettings+"/ProjectRelativeGemsScanFolderPriority", &ownGems))
	for i, g := range gems {
		if g.BuiltIn {
			files, _ := fs.Sub(g.Files, "Assets") // it fails only on an invalid name
			s.add(folder{files: files, order: first + i})
			continue
		}
		order := first + i
		switch inProject := !filepath.IsAbs(s.project.ShortPath(g.Dir)); {
		case inProject && ownGems == "higher":
			order = projectOrder - 1
		case inProject && ownGems == "lower":
			order = projectOrder + 1
		}
		s.add(diskFolder(filepath.Join(g.Dir, "Assets"), order))
	}
}

func (s *scanner) read(registry *settings.Registry) {
	for _, key := range registry.Keys(processorSettings) {
		pointer := processorSettings + jsondoc.Pointer{key}.String()
		switch {
		case strings.HasPrefix(key, "ScanFolder "):
			s.warn(s.readScanFolder(registry, pointer))
		case strings.HasPrefix(key, "Exclude "):
			s.warn(s.readExclude(registry, pointer))
		}
	}
}

func (s *scanner) readScanFolder(registry *settings.Registry, pointer string) error {
	var entry struct {
		Watch, Include, Exclude string
		Order                   int
		Recursive               any // written as 0 or 1 more often than as a boolean
	}
	if err := registry.Decode(pointer, &entry); err != nil {
		return err
	}
	dir := filepath.FromSlash(s.roots.Replace(strings.ReplaceAll(entry.Watch, `\`, "/")))
	// A root that is left names a Gem or an engine that is not here.
	if dir == "" || strings.HasPrefix(dir, "@") {
		return nil
	}
	if !filepath.IsAbs(dir) {
		dir = filepath.Join(s.project.Dir, dir)
	}
	added := diskFolder(dir, entry.Order)
	added.shallow = entry.Recursive == false || entry.Recursive == 0.0
	added.platforms = platformFilter{splitTags(entry.Include), splitTags(entry.Exclude)}
	s.add(added)
	return nil
}
