package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/internal/cli/build"
	"github.com/facet-engine/facet/internal/cli/scaffold"
)

func newNewCommand() *cobra.Command {
	var (
		module, template string
		engine           build.Engine
	)
	cmd := &cobra.Command{
		Use:   "new DIR",
		Short: "Make a project",
		Long: `New makes a project, named after its folder, with an empty level. It is an ordinary Go module.
With --template game it is a small game to play and change, with its tests.`,
		Example: `  facet new mygame
  facet new mygame --template game
  facet new . --module github.com/you/mygame`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			result, err := scaffold.NewProject(cmd.Context(), args[0], scaffold.Template(template), module, engine)
			if scaffold.Template(template) == scaffold.Game {
				return printTouched(cmd, result, err, "Next, in that folder: facet run")
			}
			return printTouched(cmd, result, err, "Next, in that folder: facet gem new NAME")
		},
	}
	cmd.Flags().StringVar(&module, "module", "", "the `path` of the Go module (default example.com/NAME)")
	cmd.Flags().StringVar(&template, "template", string(scaffold.Empty), "the `name` of what to start with: empty or game")
	_ = cmd.RegisterFlagCompletionFunc("template", cobra.FixedCompletions([]string{"empty", "game"}, cobra.ShellCompDirectiveNoFileComp)) // the flag is defined
	defineEngineFlag(cmd, &engine)
	return cmd
}

func newSyncCommand() *cobra.Command {
	var engine build.Engine
	cmd := &cobra.Command{
		Use:   "sync [DIR]",
		Short: "Make go test and gopls work in a project that was just cloned",
		Long: `Sync unpacks the engine's source to the project's .facet/engine, where its go.mod
expects it. Run and build do so too. A go.mod that lacks the engine gets it,
so this also sets up a plain Go module that has no project.json.

The go.mod gains those of the engine's libraries that the module's code imports.
Run it before and after go mod vendor, for a project that builds with no network.`,
		Example: "  facet sync && go test ./...",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := lockProject(cmd, projectDir(args)); err != nil {
				return err
			}
			dir, result, err := scaffold.Sync(cmd.Context(), projectDir(args), engine)
			if dir == "" {
				return printTouched(cmd, result, err, "There is nothing to unpack: the project has no go.mod, or one that gets the engine elsewhere.")
			}
			return printTouched(cmd, result, err, "The engine in "+shortPath(dir)+" is up to date.")
		},
	}
	defineEngineFlag(cmd, &engine)
	return cmd
}

// scaffoldFlags are those of the commands that add to a project.
type scaffoldFlags struct {
	projectFlags
	skipLevel bool
}

func (f *scaffoldFlags) define(cmd *cobra.Command) {
	f.projectFlags.define(cmd)
	cmd.Flags().BoolVar(&f.skipLevel, "no-level", false, "do not add an entity with the new component to the project's level")
}

func (f *scaffoldFlags) scaffolder(cmd *cobra.Command, args []string) (scaffold.Scaffolder, error) {
	p, err := f.findToEdit(cmd, projectDir(args))
	types, typesErr := builtInTypes()
	return scaffold.Scaffolder{Project: p, Engine: f.options.Engine, BuiltIn: types, SkipLevel: f.skipLevel}, errors.Join(err, typesErr)
}

func newGemNewCommand() *cobra.Command {
	var (
		flags    scaffoldFlags
		language string
	)
	cmd := &cobra.Command{
		Use:   "new NAME [DIR]",
		Short: "Make a Gem in a project, and enable it",
		Long:  "New makes a Gem in Gems/NAME. One in C or Lua comes with a component of the same name.",
		Example: `  facet gem new Weather
  facet gem new Wind --lang c
  facet gem new Traps --lang lua`,
		Args: cobra.RangeArgs(1, 2),
		RunE: func(cmd *cobra.Command, args []string) error {
			s, err := flags.scaffolder(cmd, args[1:])
			if err != nil {
				return err
			}
			result, err := s.NewGem(cmd.Context(), args[0], scaffold.Language(language))
			if scaffold.Language(language) != scaffold.Go {
				return printTouched(cmd, result, err, nextRun)
			}
			return printTouched(cmd, result, err, "Next: facet component new "+args[0]+" NAME")
		},
	}
	flags.define(cmd)
	cmd.Flags().StringVar(&language, "lang", string(scaffold.Go), "the `language` of its code: go, c or lua")
	_ = cmd.RegisterFlagCompletionFunc("lang", cobra.FixedCompletions([]string{"go", "c", "lua"}, cobra.ShellCompDirectiveNoFileComp)) // the flag is defined
	return cmd
}

func newGemAddCommand() *cobra.Command {
	var flags scaffoldFlags
	cmd := &cobra.Command{
		Use:   "add MODULE[@VERSION] [DIR]",
		Short: "Fetch a Gem that is published as a Go module, and enable it",
		Long: `Add runs go get, so go.mod holds the version, and GOPROXY and GOPRIVATE apply.
The module has a gem.json at its root. Add it again to change the version.`,
		Example: "  facet gem add github.com/you/weather@v1.2.0",
		Args:    cobra.RangeArgs(1, 2),
		RunE: func(cmd *cobra.Command, args []string) error {
			s, err := flags.scaffolder(cmd, args[1:])
			if err != nil {
				return err
			}
			added, result, err := s.AddGem(cmd.Context(), args[0], flags.options)
			if err != nil {
				return err
			}
			return printTouched(cmd, result, nil, fmt.Sprintf("%s %s is enabled.", added.Name, added.Version))
		},
	}
	flags.projectFlags.define(cmd)
	return cmd
}

func newComponentCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "component",
		Short:   "Work with a Gem's components",
		Example: "  facet component new Weather Rain",
		// Without these, a misspelt subcommand would print the help and succeed.
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(newComponentNewCommand())
	return cmd
}

func newComponentNewCommand() *cobra.Command {
	var (
		flags          scaffoldFlags
		editor, system bool
		language       string
	)
	cmd := &cobra.Command{
		Use:   "new GEM NAME [DIR]",
		Short: "Add a component to a Gem, in Go or Lua",
		Long: `New writes a component and its test, and lists it in the Gem's module. Unless it is
a system component, an entity with it is added to the project's level.

With --editor it writes EditorNAME in the Gem's editor module. That exports NAME,
which is written too if the Gem lacks it.

With --lang lua it writes a script in the Gem's Assets/Scripts, and has the Gem
depend on the Lua Gem.`,
		Example: `  facet component new Weather Rain
  facet component new Weather Forecast --system
  facet component new Weather Cloud --editor
  facet component new Weather Vane --lang lua`,
		Args: cobra.MatchAll(cobra.RangeArgs(2, 3), func(*cobra.Command, []string) error {
			switch scaffold.Language(language) {
			case scaffold.Go:
				return nil
			case scaffold.Lua:
				if editor || system {
					return errors.New("a script is a standard component; leave out --editor and --system, or write it in Go")
				}
				return nil
			default:
				return fmt.Errorf("there is no template for a component in %q; give --lang go or --lang lua", language)
			}
		}),
		ValidArgsFunction: flags.completeGem,
		RunE: func(cmd *cobra.Command, args []string) error {
			s, err := flags.scaffolder(cmd, args[2:])
			if err != nil {
				return err
			}
			if scaffold.Language(language) == scaffold.Lua {
				result, err := s.NewScript(cmd.Context(), args[0], args[1])
				return printTouched(cmd, result, err, "Next: facet run . --watch")
			}
			kind := entity.Standard
			if editor {
				kind = entity.Editor
			} else if system {
				kind = entity.System
			}
			result, err := s.NewComponent(cmd.Context(), args[0], args[1], kind)
			return printTouched(cmd, result, err, nextRun)
		},
	}
	flags.define(cmd)
	cmd.Flags().BoolVar(&editor, "editor", false, "an editor component, which exports a standard one")
	cmd.Flags().BoolVar(&system, "system", false, "a system component, of which an application has one")
	cmd.Flags().StringVar(&language, "lang", string(scaffold.Go), "the `language` of its code: go or lua")
	_ = cmd.RegisterFlagCompletionFunc("lang", cobra.FixedCompletions([]string{"go", "lua"}, cobra.ShellCompDirectiveNoFileComp)) // the flag is defined
	cmd.MarkFlagsMutuallyExclusive("editor", "system")
	return cmd
}

// completeGem offers the project's Gems that can take the component as the first argument.
func (f *scaffoldFlags) completeGem(cmd *cobra.Command, args []string, _ string) (names []string, _ cobra.ShellCompDirective) {
	if len(args) > 0 {
		return nil, cobra.ShellCompDirectiveFilterDirs
	}
	script := cmd.Flag("lang").Value.String() == string(scaffold.Lua)
	if p, err := f.find(cmd, "."); err == nil {
		for _, g := range p.Known {
			if !g.BuiltIn && (script || g.Modules.Runtime != nil && g.Modules.Runtime.Go != "") {
				names = append(names, g.Name)
			}
		}
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}

const nextRun = "Next: facet run . --frames 60"

// printTouched lists the files and ends with a line, unless there was an error.
func printTouched(cmd *cobra.Command, r scaffold.Result, err error, last string) error {
	if err != nil {
		return err
	}
	for _, file := range r.Created {
		fmt.Fprintln(cmd.OutOrStdout(), "created", shortPath(file))
	}
	for _, file := range r.Changed {
		fmt.Fprintln(cmd.OutOrStdout(), "changed", shortPath(file))
	}
	fmt.Fprintln(cmd.OutOrStdout(), last)
	return nil
}

// shortPath returns a path from the working directory, if it is inside that.
func shortPath(path string) string {
	dir, _ := os.Getwd() // without one, the path stays whole
	if inside, err := filepath.Rel(dir, path); err == nil && filepath.IsLocal(inside) {
		return inside
	}
	return path
}
