package launcher

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/facet-engine/facet/app"
	"github.com/facet-engine/facet/gem"
	"github.com/facet-engine/facet/internal/format/assets"
	"github.com/facet-engine/facet/internal/host/plan"
	"github.com/facet-engine/facet/logbook"
	"github.com/facet-engine/facet/prefab"
	"github.com/facet-engine/facet/problem"
	"github.com/facet-engine/facet/settings"
)

// Configure works out the application from the program's data and the flags.
func Configure(p Program, flags *Flags) (c app.Config, err error) {
	data, dir, err := findData(p)
	if err != nil {
		return c, err
	}
	pl, err := plan.Read(data)
	if errors.Is(err, fs.ErrNotExist) {
		return c, fmt.Errorf("%s has no %s; start a project with facet run, or keep a launcher from facet build beside its %s folder", dir, plan.File, plan.ShippedDataDir)
	} else if err != nil {
		return c, err
	}
	if err := flags.adoptRecording(); err != nil {
		return c, err
	}
	c = app.Config{
		Host:    gem.Host{Project: pl.Project, Kind: pl.Kind},
		Loaders: p.Loaders, Seed: flags.Seed, Pace: flags.Pace, AllowLoss: flags.AllowLoss,
		Logger: logbook.Wrap(flags.Logger(os.Stderr)),
	}
	if inBrowser || dir == "" {
		c.Host.Assets, err = assets.Sub(data, plan.AssetsDir)
	} else {
		c.Host.Assets, c.SearchPath = diskAssets(dir, pl), []string{dir}
	}
	if err != nil {
		return c, err
	}
	if c.Host.Settings, err = readSettings(data, pl, &flags.Overrides, c.Logger); err != nil {
		return c, err
	}
	if c.Level, err = prefab.FindLevel(c.Host.Assets, cmp.Or(flags.Level, assets.LevelInFlags(c.Host.Settings), pl.Level)); err != nil {
		return c, err
	}
	if c.Modules, err = sources(p, pl, dir, c.Host.Settings); err != nil {
		return c, err
	}
	err = cmp.Or(flags.configurePlayer(&c), flags.configureNetwork(&c))
	return c, err
}

// findData returns the data folder, and its path unless it is embedded.
func findData(p Program) (data fs.FS, dir string, err error) {
	if p.Data != nil {
		data, err = openArchive(p.Data)
		return data, "", err
	}
	dir = os.Getenv(plan.DataVariable)
	// A launcher that this one starts must find its own.
	if err := os.Unsetenv(plan.DataVariable); err != nil || dir != "" {
		return os.DirFS(dir), dir, err
	}
	executable, err := os.Executable()
	dir = filepath.Join(filepath.Dir(executable), plan.ShippedDataDir)
	return os.DirFS(dir), dir, err
}

func readSettings(data fs.FS, pl *plan.Plan, overrides *settings.Overrides, log *slog.Logger) (*settings.Registry, error) {
	text, err := fs.ReadFile(data, plan.SettingsFile)
	if err != nil {
		return nil, err
	}
	registry := new(settings.Registry)
	if err := registry.UnmarshalJSON(text); err != nil {
		return nil, err
	}
	registry.SetOrigins(pl.Origins)
	problems := overrides.Apply(registry)
	for _, p := range problems {
		if p.Severity != problem.Error {
			log.Warn(p.Error())
		}
	}
	return registry, problems.Err()
}

func sources(p Program, pl *plan.Plan, dir string, registry *settings.Registry) ([]gem.Source, error) {
	var all []gem.Source
	for _, m := range pl.Modules {
		s := gem.Source{Name: m.Name, Gem: m.Gem, Needs: m.Needs, Editor: m.Editor, Path: m.Library, Manual: !autoLoads(registry, m)}
		declaration, linked := p.Modules[m.Name]
		switch {
		case m.Library == "" && !linked:
			return nil, fmt.Errorf("module %s is in the data folder's plan, but not in this launcher; build both again with facet build", m.Name)
		case m.Library == "":
			s.Static = &declaration.EntryPoints
		case !filepath.IsAbs(m.Library):
			s.Path = filepath.Join(dir, m.Library)
		}
		all = append(all, s)
	}
	return all, nil
}

// loads reports whether the application starts with a module.
func loads(c *app.Config, module string) bool {
	return slices.ContainsFunc(c.Modules, func(m gem.Source) bool { return m.Name == module && !m.Manual })
}

// autoLoads is false only where O3DE's setting for the module is exactly false.
func autoLoads(registry *settings.Registry, m plan.Module) bool {
	escape := strings.NewReplacer("~", "~0", "/", "~1").Replace
	value, _ := registry.JSON("/O3DE/Gems/" + escape(m.Gem) + "/Targets/" + escape(m.Name) + "/AutoLoad")
	return strings.TrimSpace(string(value)) != "false"
}
