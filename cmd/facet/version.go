package main

import (
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/facet-engine/facet/internal/cli/build"
)

func newVersionCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "version",
		Short:   "Print the version of Facet",
		Example: "  facet version",
		Args:    cobra.NoArgs,
		Run: func(cmd *cobra.Command, _ []string) {
			fmt.Fprintln(cmd.OutOrStdout(), "facet version", version())
		},
	}
}

// version is what the go command recorded: a tag, a commit, or "(devel)".
func version() string {
	release := "(devel)"
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		release = info.Main.Version
	}
	return fmt.Sprintf("%s %s %s", release, runtime.Version(), build.Platform{}.Name())
}

// addStandardCommands adds cobra's help and completion, with an example for each.
func addStandardCommands(root *cobra.Command) {
	root.Version = version()
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	examples := map[string]string{
		"help":       "facet help gem new",
		"completion": "source <(facet completion bash)",
		"bash":       "source <(facet completion bash)",
		"zsh":        "source <(facet completion zsh)",
		"fish":       "facet completion fish | source",
		"powershell": "facet completion powershell | Out-String | Invoke-Expression",
	}
	for _, cmd := range root.Commands() {
		if examples[cmd.Name()] != "" {
			for _, each := range append([]*cobra.Command{cmd}, cmd.Commands()...) {
				each.Example = "  " + examples[each.Name()]
			}
		}
	}
}
