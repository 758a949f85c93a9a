package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gem"
	"github.com/facet-engine/facet/gems/builtin"
	"github.com/facet-engine/facet/gems/builtin/editor"
	"github.com/facet-engine/facet/internal/format/assets"
	"github.com/facet-engine/facet/internal/format/prefabdoc"
	"github.com/facet-engine/facet/internal/host/check"
	"github.com/facet-engine/facet/prefab"
)

func newPrefabCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "prefab",
		Short: "Look into a .prefab file, or change it",
		Long: `These commands work on one prefab, and need no Go. They look for the prefabs that
it places in the folders given with --scan; without any, in the project that holds
the file; and without one, beside the file.`,
		Example: "  facet prefab tree Levels/Arena.prefab",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(newPrefabTreeCommand(), newPrefabFlattenCommand(), newPrefabSetCommand(), newPrefabOverridesCommand())
	return cmd
}

// builtInTypes returns the types that every project has, in their editor forms too.
func builtInTypes() (*entity.Registry, error) {
	types := new(entity.Registry)
	for _, declared := range []gem.Declaration{builtin.Gem, editor.Gem} {
		module, err := declared.CreateModuleClass()
		if err != nil {
			return nil, err
		}
		if err := types.Register(builtin.Gem.Name, module.Components...); err != nil {
			return nil, err
		}
	}
	return types, nil
}

func printJSON(cmd *cobra.Command, value any) error {
	encoder := json.NewEncoder(cmd.OutOrStdout())
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

// sourceFlags say where the prefabs that a file places are.
type sourceFlags struct {
	project projectFlags
	scan    []string
}

func (f *sourceFlags) define(cmd *cobra.Command) {
	f.project.define(cmd)
	cmd.Flags().StringArrayVar(&f.scan, "scan", nil, "a `folder` to look for sources in; may be repeated, and the first hit wins")
}

// open returns a loader, and the source by which it knows a file on disk.
func (f *sourceFlags) open(cmd *cobra.Command, file string) (loader *prefabdoc.Loader, source string, err error) {
	if source, err = filepath.Abs(file); err != nil {
		return nil, "", err
	}
	if _, err := os.Stat(file); err != nil {
		return nil, "", fmt.Errorf("%s: %w; give the path of a .prefab file", file, errors.Unwrap(err))
	}
	files, err := f.folders(cmd, filepath.Dir(source))
	if err != nil {
		return nil, "", err
	}
	types, err := builtInTypes()
	return prefabdoc.NewLoader(nearby{files}, types, prefab.MemberType), source, err
}

func (f *sourceFlags) load(cmd *cobra.Command, file string) (*prefabdoc.Prefab, error) {
	loader, source, err := f.open(cmd, file)
	if err != nil {
		return nil, err
	}
	return loader.Load(source)
}

func (f *sourceFlags) folders(cmd *cobra.Command, dir string) (*assets.FS, error) {
	for _, folder := range f.scan {
		if info, err := os.Stat(folder); err != nil || !info.IsDir() {
			return nil, fmt.Errorf("--scan %s: there is no such folder", folder)
		}
	}
	if len(f.scan) > 0 {
		return assets.New(f.scan...), nil
	}
	for above := dir; ; above = filepath.Dir(above) {
		if _, err := os.Stat(filepath.Join(above, "project.json")); err == nil {
			return f.projectFolders(cmd, above), nil
		}
		if above == filepath.Dir(above) {
			return assets.New(dir), nil
		}
	}
}

// projectFolders does what it can with a project that has problems, which are
// for facet check to report.
func (f *sourceFlags) projectFolders(cmd *cobra.Command, dir string) *assets.FS {
	p, err := f.project.find(cmd, dir)
	if err != nil {
		cmd.PrintErrf("warning: the project's Gems are not searched: %v\n", err)
		return assets.New(dir)
	}
	gems, _ := p.Resolve()
	registry, _ := assets.Settings(p, gems, assets.Target{Kind: assets.Editor}, nil)
	files, _ := assets.ForProject(p, gems, registry)
	return files
}

// nearby names the files under the working directory by relative paths.
type nearby struct{ *assets.FS }

func (n nearby) Locate(name string) string {
	path := n.FS.Locate(name)
	if here, err := os.Getwd(); err == nil {
		if inside, err := filepath.Rel(here, path); err == nil && filepath.IsLocal(inside) {
			return inside
		}
	}
	return path
}

func printProblems(cmd *cobra.Command, p *prefabdoc.Prefab) {
	cmd.PrintErr(check.NewReport(p.Problems, 1, nil).Findings())
}

func newPrefabTreeCommand() *cobra.Command {
	var (
		sources sourceFlags
		keys    bool
	)
	cmd := &cobra.Command{
		Use:   "tree FILE",
		Short: "Print a prefab's hierarchy, with its instances expanded",
		Example: `  facet prefab tree Levels/Arena.prefab
  facet prefab tree Levels/Arena.prefab --keys`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			p, err := sources.load(cmd, args[0])
			if err != nil {
				return err
			}
			defer printProblems(cmd, p)
			return p.WriteTree(cmd.OutOrStdout(), keys)
		},
	}
	sources.define(cmd)
	cmd.Flags().BoolVar(&keys, "keys", false, "show the pointer of each entity and component, for facet prefab set")
	return cmd
}

func newPrefabFlattenCommand() *cobra.Command {
	var (
		sources sourceFlags
		asJSON  bool
	)
	cmd := &cobra.Command{
		Use:   "flatten FILE",
		Short: "List every entity of a prefab, with its place in the world",
		Long: `Flatten expands the instances, applies their patches, and lists the entities by
alias path. It fails only if the file itself cannot be loaded.`,
		Example: "  facet prefab flatten Levels/Arena.prefab --scan . --scan ~/o3de/Assets/Editor --json",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			loader, source, err := sources.open(cmd, args[0])
			if err != nil {
				return err
			}
			p, err := loader.Load(source)
			report := prefabdoc.NewReport(p, err)
			if asJSON {
				return errors.Join(err, printJSON(cmd, report))
			}
			if err != nil {
				return err
			}
			defer printProblems(cmd, p)
			var text strings.Builder
			for _, e := range report.Entities {
				fmt.Fprintf(&text, "%s\t%q\t%.3f %.3f %.3f\n", e.Path, e.Name, e.Position[0], e.Position[1], e.Position[2])
			}
			_, err = fmt.Fprint(cmd.OutOrStdout(), text.String())
			return err
		},
	}
	sources.define(cmd)
	cmd.Flags().BoolVar(&asJSON, "json", false, `print {"entities": [...], "problems": [...]}`)
	return cmd
}
