package assets

import (
	"cmp"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/facet-engine/facet/internal/format/jsondoc"
	"github.com/facet-engine/facet/problem"
	"github.com/facet-engine/facet/project"
	"github.com/facet-engine/facet/settings"
)

// A LoadLevel is O3DE's console command that names the first level.
type LoadLevel struct {
	Name     string // empty if the project has no such command
	Position problem.Position
}

// FirstLevel returns the last LoadLevel command that an O3DE launcher would run:
// those of the settings as they are merged, and then those of autoexec.cfg.
// The registry is from [Settings].
func FirstLevel(p *project.Project, gems []*project.Gem, registry *settings.Registry, files fs.FS) LoadLevel {
	commands := append(levelsInSettings(layers(p, gems, Target{}), registry), levelsInConfig(files)...)
	if len(commands) == 0 {
		return LoadLevel{}
	}
	last := commands[len(commands)-1]
	// O3DE looks for a bare name only in the folder of that name.
	if own := path.Join("Levels", last.Name, last.Name+".prefab"); !strings.ContainsAny(last.Name, `/\`) {
		if _, err := fs.Stat(files, own); err == nil {
			last.Name = own
		}
	}
	return last
}

// LevelInFlags returns the level that a --regset flag gave LoadLevel, or "".
func LevelInFlags(registry *settings.Registry) (name string) {
	for _, command := range levelsInSettings(nil, registry) {
		if strings.HasPrefix(command.Position.File, "--regset") {
			name = command.Name
		}
	}
	return name
}

// levelsInSettings returns the commands in the order of their files. There can be
// several, as a command's name has no case and a setting's has.
func levelsInSettings(layers []settings.Source, registry *settings.Registry) (commands []LoadLevel) {
	for _, root := range []string{"/Amazon/AzCore/Runtime/ConsoleCommands", "/O3DE/Autoexec/ConsoleCommands"} {
		for _, set := range registry.Origins(root) {
			if !strings.EqualFold(set.Pointer, root+"/LoadLevel") {
				continue
			}
			value, _ := jsondoc.Parse("", []byte(set.Value), jsondoc.Options{}) // the registry wrote it
			commands = append(commands, LoadLevel{strings.TrimSpace(value.Text()), set.Position})
		}
	}
	slices.SortStableFunc(commands, func(a, b LoadLevel) int { return compareMerged(layers, a.Position, b.Position) })
	return commands
}

// compareMerged orders two places in settings files by layer, by the files' base
// names, and then with the file that has fewer tags first.
func compareMerged(layers []settings.Source, a, b problem.Position) int {
	layer := func(at problem.Position) int {
		if i := slices.IndexFunc(layers, func(s settings.Source) bool { return strings.HasPrefix(at.File, s.Name) }); i >= 0 {
			return i
		}
		return len(layers) // the command line
	}
	partsA, partsB := strings.Split(path.Base(a.File), "."), strings.Split(path.Base(b.File), ".")
	return cmp.Or(cmp.Compare(layer(a), layer(b)), cmp.Compare(partsA[0], partsB[0]), cmp.Compare(len(partsA), len(partsB)))
}

const configFile = "autoexec.cfg"

var loadLevelLine = regexp.MustCompile(`(?i)^\x{FEFF}?\s*LoadLevel[\s=:]+"?([^";#]*)`)

func levelsInConfig(files fs.FS) (commands []LoadLevel) {
	text, _ := jsondoc.ReadFile(files, configFile, configFile) // most projects have none
	for i, line := range strings.Split(string(text), "\n") {
		if match := loadLevelLine.FindStringSubmatch(line); match != nil && strings.TrimSpace(match[1]) != "" {
			commands = append(commands, LoadLevel{strings.TrimSpace(match[1]), problem.Position{File: configFile, Line: i + 1}})
		}
	}
	return commands
}

// Launchers returns every launcher that can be made of a project: each kind, for
// each platform, to develop with and to ship.
func Launchers() (targets []Target) {
	for _, kind := range []Kind{Client, Server, headlessServer, unified} {
		for _, goos := range Platforms() {
			targets = append(targets, Target{Kind: kind, GOOS: goos}, Target{Kind: kind, GOOS: goos, Shipping: true})
		}
	}
	return targets
}
