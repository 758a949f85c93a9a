package main

import "github.com/spf13/cobra"

func newDefinitionsCommand() *cobra.Command {
	var flags projectFlags
	cmd := &cobra.Command{
		Use:   "definitions [DIR]",
		Short: "Describe the project's buses to the Lua language server",
		Long: `Definitions writes .facet/lua/facet.lua, from which the Lua language server
completes and checks the use of every bus of the project's Go and C Gems, and of
the Lua Gem's own names. A project with no .luarc.json gets one that points there.

Run it again when a bus has changed, and in a fresh clone.`,
		Example: "  facet definitions examples/delve",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			w, err := flags.open(cmd, projectDir(args))
			if err != nil {
				return err
			}
			return w.WriteDefinitions(cmd.Context(), cmd.OutOrStdout())
		},
	}
	flags.define(cmd)
	return cmd
}
