package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/facet-engine/facet/problem"
	"github.com/facet-engine/facet/project"
)

func newGemEnableCommand() *cobra.Command {
	var (
		flags    projectFlags
		optional bool
	)
	cmd := &cobra.Command{
		Use:   "enable NAME[VERSIONS] [DIR]",
		Short: "Add a Gem to the project",
		Long: `Enable lists a Gem in project.json, in place of any earlier entry for it.
If the Gem is not found, or conflicts with another, nothing is changed.

In a project that O3DE also builds, a range of versions takes an entry for each
clause, and a Gem that O3DE cannot use goes in facet.gem_names, which O3DE ignores.`,
		Example: `  facet gem enable Weather
  facet gem enable 'Steering>=1.2,<2' examples/arena --optional`,
		Args: cobra.RangeArgs(1, 2),
		RunE: func(cmd *cobra.Command, args []string) error {
			p, err := flags.findToEdit(cmd, projectDir(args[1:]))
			if err != nil {
				return err
			}
			before, had := p.Resolve()
			had = append(had, p.CheckO3DE()...)
			if err := p.Enable(args[0], optional); err != nil {
				return err
			}
			after, problems := p.Resolve()
			// A project that is broken in some other way can still be worked on.
			problems = slices.DeleteFunc(append(problems, p.CheckO3DE()...), func(now *problem.Problem) bool {
				return slices.ContainsFunc(had, func(old *problem.Problem) bool { return old.Message == now.Message && old.Severity == now.Severity })
			})
			if err := problems.Err(); err != nil {
				for _, each := range problems {
					if each.Position.File == "project.json" {
						each.Position = problem.Position{} // the entry is not in the file
					}
				}
				return fmt.Errorf("%s was not enabled: %w", args[0], err)
			}
			if err := flags.saveGems(p, before); err != nil {
				return err
			}
			for _, each := range problems {
				cmd.PrintErrf("%v: %v\n", each.Severity, each)
			}
			fmt.Fprintf(cmd.OutOrStdout(), "Enabled %s.\n", args[0])
			if p.SharedWithO3DE() && strings.Contains(args[0], "===") {
				fmt.Fprintln(cmd.OutOrStdout(), `O3DE's CMake cannot read "===", so gem_names has "==" in its place.`)
			}
			printGemChange(cmd, "Now active", after, before)
			printOrderChange(cmd, before, after)
			return nil
		},
	}
	flags.define(cmd)
	cmd.Flags().BoolVar(&optional, "optional", false, "let the project run without the Gem")
	return cmd
}

func newGemDisableCommand() *cobra.Command {
	var flags projectFlags
	cmd := &cobra.Command{
		Use:     "disable NAME [DIR]",
		Short:   "Take a Gem out of the project",
		Long:    "Disable takes a Gem off the project's list. If another Gem needs it, it stays active, and disable says which.",
		Example: "  facet gem disable Weather",
		Args:    cobra.RangeArgs(1, 2),
		RunE: func(cmd *cobra.Command, args []string) error {
			name := args[0]
			p, err := flags.findToEdit(cmd, projectDir(args[1:]))
			if err != nil {
				return err
			}
			before, _ := p.Resolve()
			err = p.Disable(name)
			after, _ := p.Resolve()
			needed := strings.Join(reasonsFor(name, p, after), "\n  ")
			switch {
			case err != nil && needed != "":
				return fmt.Errorf("%s is not in gem_names; it is active because of:\n  %s", name, needed)
			case err != nil:
				return err
			}
			if err := flags.saveGems(p, before); err != nil {
				return err
			}
			fmt.Fprintf(cmd.OutOrStdout(), "Disabled %s.\n", name)
			if needed != "" {
				fmt.Fprintf(cmd.OutOrStdout(), "It stays active because of:\n  %s\n", needed)
			}
			printGemChange(cmd, "No longer active", before, after)
			printOrderChange(cmd, before, after)
			return nil
		},
	}
	flags.define(cmd)
	return cmd
}

// printGemChange names those of gems that are not among others, if there are any.
func printGemChange(cmd *cobra.Command, heading string, gems, others []*project.Gem) {
	var names []string
	for _, g := range gems {
		if other := gemNamed(others, g.Name); other == nil || other.Version != g.Version {
			names = append(names, g.Name+" "+g.Version)
		}
	}
	if len(names) > 0 {
		fmt.Fprintf(cmd.OutOrStdout(), "%s: %s\n", heading, strings.Join(names, ", "))
	}
}

// printOrderChange tells of a change that no order of the project's list avoids.
func printOrderChange(cmd *cobra.Command, before, after []*project.Gem) {
	if first, second, ok := project.Swapped(before, after); ok {
		fmt.Fprintf(cmd.OutOrStdout(), "The load order has changed: %s now loads before %s. To keep an order, have the later Gem depend on the earlier.\n", first, second)
	}
}
