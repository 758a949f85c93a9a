package main

import (
	"errors"
	"os/exec"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/facet-engine/facet/gems/websettings"
	"github.com/facet-engine/facet/internal/cli/workspace"
	"github.com/facet-engine/facet/settings"
)

func defineListen(cmd *cobra.Command, address *string) {
	cmd.Flags().StringVar(address, "listen", websettings.DefaultAddress, "the `host:port` of the page; port 0 is any that is free")
}

// viewFlags are those of facet run that serve the viewer.
type viewFlags struct {
	view   bool
	listen string
}

func (f *viewFlags) define(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&f.view, "view", false, "show the running worlds in a browser, and print the address")
	defineListen(cmd, &f.listen)
}

// page returns nil without --view.
func (f *viewFlags) page(cmd *cobra.Command) (*workspace.Page, error) {
	switch {
	case f.view:
		return workspace.NewPage(f.listen)
	case cmd.Flags().Changed("listen"):
		return nil, exitError{usageCode, errors.New("--listen is the viewer's address; add --view")}
	default:
		return nil, nil
	}
}

func newEditCommand() *cobra.Command {
	var (
		project   projectFlags
		overrides settings.Overrides
		listen    string
		request   workspace.Request
	)
	cmd := &cobra.Command{
		Use:   "edit [DIR]",
		Short: "Edit a project's levels in a browser",
		Long: `Edit builds the project's Gems with their editor modules, serves the editor and
prints its address. It takes up each change to the code, and keeps your work.
A project with no code needs no Go.

It runs until Ctrl-C. Unsaved work is kept, and offered back the next time.`,
		Example: `  facet edit examples/arena
  facet edit ~/MyO3DEProject --o3de ~/o3de --level DefaultLevel`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if request.Page, err = workspace.NewPage(listen); err != nil {
				return err
			}
			defer func() { err = errors.Join(err, request.Page.Close()) }()
			flags := append(overrides.Args(), "--verbose="+strconv.FormatBool(request.Verbose))
			job := workspace.Job{
				Dir: projectDir(args), Options: project.options, Log: cmd.ErrOrStderr(),
				Command: func(run *workspace.Run) *exec.Cmd { return onTerminal(run.Command(flags...)) },
			}
			return job.Edit(cmd.Context(), request)
		},
	}
	project.define(cmd)
	defineListen(cmd, &listen)
	cmd.Flags().StringVar(&request.Level, "level", "", "the level to open: a prefab's `path`, or its name under Levels")
	cmd.Flags().BoolVarP(&request.Verbose, "verbose", "v", false, "log each load step and activation")
	overrides.AddFlags(cmd.Flags())
	return cmd
}
