package main

import (
	"cmp"
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/facet-engine/facet/internal/cli/build"
)

func newBuildCommand() *cobra.Command {
	var (
		project    projectFlags
		variant    variantFlags
		out, level string
		web        bool
	)
	cmd := &cobra.Command{
		Use:   "build [DIR]",
		Short: "Build a project for machines with no Go and no source",
		Long: `Build makes a folder with a launcher, its libraries and its data. With --monolithic
it makes one executable with the levels, settings and assets inside.

Either takes the run-time flags of facet run. GOOS and GOARCH choose the platform.
With --web it makes a folder with an index.html, which any static host can serve.

It stops at a file that may be private: one that is hidden or ignored by git, a key,
a snapshot, or a link out of the project. List that in facet.ship.include or
facet.ship.exclude of project.json.

In the output folder, only the files of an earlier build are ever replaced.`,
		Example: `  facet build . -o dist
  facet build . --monolithic --server -o dist
  facet build . --web -o dist/web
  GOOS=windows GOARCH=amd64 facet build . --monolithic -o dist/windows`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			w, err := project.open(cmd, projectDir(args))
			if err != nil {
				return err
			}
			request, platform := variant.request(), build.RequestedPlatform()
			request.Level = level
			if web {
				platform = build.Web
			}
			executable, err := w.Ship(cmd.Context(), request, platform, cmp.Or(out, filepath.Join(projectDir(args), "dist")))
			if err == nil {
				fmt.Fprintf(cmd.OutOrStdout(), "Built %s for %s\n", executable, platform.Name())
			}
			return err
		},
	}
	project.define(cmd)
	variant.define(cmd)
	cmd.Flags().BoolVar(&web, "web", false, "a page that runs the game in a browser")
	cmd.MarkFlagsMutuallyExclusive("web", "server")
	cmd.Flags().StringVarP(&out, "output", "o", "", "the `folder` to put the build in (default DIR/dist)")
	cmd.Flags().StringVar(&level, "level", "", "the level to start with: a prefab's `path`, or its name under Levels")
	_ = cmd.MarkFlagDirname("output") // it fails only for a flag that is not defined
	return cmd
}

func defineEngineFlag(cmd *cobra.Command, engine *build.Engine) {
	cmd.Flags().StringVar((*string)(engine), "engine", "", "the `folder` of a checkout of Facet, in place of the source inside this command")
	_ = cmd.MarkFlagDirname("engine") // it fails only for a flag that is not defined
}
