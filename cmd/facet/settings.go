package main

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/facet-engine/facet/internal/format/assets"
	"github.com/facet-engine/facet/internal/format/jsondoc"
	"github.com/facet-engine/facet/internal/nearest"
	"github.com/facet-engine/facet/problem"
	"github.com/facet-engine/facet/settings"
)

func newSettingsCommand() *cobra.Command {
	var (
		flags                  projectFlags
		overrides              settings.Overrides
		target                 assets.Target
		server, editor, asJSON bool
	)
	cmd := &cobra.Command{
		Use:   "settings [DIR [POINTER]]",
		Short: "Print a project's merged settings and the file that set each",
		Long: `Settings merges the registry as a running client would, and prints each value at
or under the JSON Pointer, with the file and line that set it.
If a file or a Gem has an error, it prints what the rest give and exits with 1.`,
		Example: `  facet settings examples/arena /Arena
  facet settings . /Arena/ScoreLimit --server --regset /Arena/ScoreLimit=20 --json`,
		Args: cobra.MatchAll(cobra.MaximumNArgs(2), func(cmd *cobra.Command, _ []string) error {
			if target.GOOS != "" && !slices.Contains(assets.Platforms(), target.GOOS) {
				return fmt.Errorf("--os must be one of %s", strings.Join(assets.Platforms(), ", "))
			}
			return cmd.ValidateFlagGroups()
		}),
		RunE: func(cmd *cobra.Command, args []string) error {
			p, err := flags.find(cmd, projectDir(args))
			if err != nil {
				return err
			}
			if server {
				target.Kind = assets.Server
			} else if editor {
				target.Kind = assets.Editor
			}
			gems, problems := p.Resolve()
			registry, more := assets.Settings(p, gems, target, &overrides)
			problems = append(problems, more...)
			pointer := ""
			if len(args) == 2 && args[1] != "" && args[1] != "/" {
				pointer = "/" + strings.TrimPrefix(args[1], "/")
			}
			if value, ok := registry.JSON(pointer); !ok {
				problems = append(problems, missingSetting(registry, pointer))
			} else if asJSON {
				fmt.Fprintf(cmd.OutOrStdout(), "%s\n", value)
			} else {
				writeOrigins(cmd.OutOrStdout(), registry.Origins(pointer))
			}
			for _, each := range problems {
				if each.Severity != problem.Error {
					cmd.PrintErrf("%v: %v\n", each.Severity, each)
				}
			}
			return problems.Err()
		},
	}
	flags.define(cmd)
	overrides.AddFlags(cmd.Flags())
	cmd.Flags().BoolVar(&server, "server", false, "as the dedicated server sees them")
	cmd.Flags().BoolVar(&editor, "editor", false, "as the editor sees them")
	cmd.Flags().BoolVar(&target.Shipping, "release", false, "as a release sees them, without the user's own layers")
	cmd.Flags().StringVar(&target.GOOS, "os", "", "for another platform, named by its `GOOS`")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print only the merged value")
	cmd.MarkFlagsMutuallyExclusive("server", "editor")
	return cmd
}

func writeOrigins(out io.Writer, origins []settings.Origin) {
	for _, o := range origins {
		o.Position.Column = 0
		fmt.Fprintf(out, "%s = %s  (%s)\n", o.Pointer, o.Value, cmp.Or(o.Position.String(), "set by Facet"))
	}
}

// missingSetting offers the name nearest to the first step of pointer that is absent.
func missingSetting(registry *settings.Registry, pointer string) *problem.Problem {
	p := &problem.Problem{Code: settings.NoSuchSetting, Message: pointer + " is not set", Cure: "leave out the pointer to see what is"}
	steps, err := jsondoc.ParsePointer(pointer)
	if err != nil {
		return &problem.Problem{Code: settings.BadPointer, Message: err.Error()}
	}
	for i, step := range steps {
		if keys := registry.Keys(steps[:i].String()); !slices.Contains(keys, step) {
			if steps[i] = nearest.Name(step, keys); steps[i] != "" {
				p.Cure = fmt.Sprintf("did you mean %s?", steps)
			}
			break
		}
	}
	return p
}
