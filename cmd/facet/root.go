package main

import (
	"github.com/spf13/cobra"

	"github.com/facet-engine/facet/internal/cli/scaffold"
	"github.com/facet-engine/facet/internal/cli/workspace"
	"github.com/facet-engine/facet/project"
)

func newRootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "facet",
		Short: "Run, build, check and edit projects made of Gems",
		Long: `Facet is O3DE's Gem module system and entity/component system, in Go.
It runs Go projects, and checks and edits O3DE's own.`,
		Example:       "  facet run examples/arena --frames 600",
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.AddCommand(commands()...)
	addStandardCommands(root)
	return root
}

func commands() []*cobra.Command {
	return []*cobra.Command{
		newRunCommand(),
		newEditCommand(),
		newBuildCommand(),
		newNewCommand(),
		newComponentCommand(),
		newSyncCommand(),
		newDefinitionsCommand(),
		newVersionCommand(),
		newCheckCommand(),
		newPrefabCommand(),
		newGemCommand(),
		newSettingsCommand(),
	}
}

// projectFlags are those of every command that looks for a project's Gems.
type projectFlags struct {
	options workspace.Options
}

func (f *projectFlags) define(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.options.O3DE, "o3de", "", "the `folder` of an O3DE engine, for its Gems, settings and assets")
	cmd.Flags().StringArrayVar(&f.options.GemDirs, "gems", nil, "the `folder` of another Gem, or of several; may be repeated")
	defineEngineFlag(cmd, &f.options.Engine)
}

// find opens a project without resolving its Gems.
func (f *projectFlags) find(cmd *cobra.Command, dir string) (*project.Project, error) {
	return workspace.Find(cmd.Context(), dir, f.options)
}

// findToEdit is find for a command that changes the project.
func (f *projectFlags) findToEdit(cmd *cobra.Command, dir string) (*project.Project, error) {
	if err := lockProject(cmd, dir); err != nil {
		return nil, err
	}
	return f.find(cmd, dir)
}

func (f *projectFlags) saveGems(p *project.Project, before []*project.Gem) error {
	return scaffold.Scaffolder{Project: p, Engine: f.options.Engine}.SaveGems(before)
}

// lockProject keeps other commands from changing the project until this one ends.
func lockProject(cmd *cobra.Command, dir string) error {
	unlock, err := scaffold.Lock(cmd.Context(), dir)
	if err == nil {
		cobra.OnFinalize(unlock)
	}
	return err
}

// open opens a project and resolves its Gems, or fails.
func (f *projectFlags) open(cmd *cobra.Command, dir string) (*workspace.Workspace, error) {
	return workspace.Open(cmd.Context(), dir, f.options, cmd.ErrOrStderr())
}

// projectDir returns the optional first argument, by default the working directory.
func projectDir(args []string) string {
	if len(args) == 0 {
		return "."
	}
	return args[0]
}
