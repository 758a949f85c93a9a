package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/facet-engine/facet/internal/cli/workspace"
	"github.com/facet-engine/facet/internal/host/check"
)

const uncheckedCode = 2

type checkFlags struct {
	project      projectFlags
	json, strict bool
	baseline     string
}

func newCheckCommand() *cobra.Command {
	var flags checkFlags
	cmd := &cobra.Command{
		Use:   "check [DIR]",
		Short: "Find all that is wrong with a project's Gems, settings and prefabs",
		Long: `Check reports every problem with its file, line, cure and code. It runs no
component. On a project with no Go code it needs no Go and writes nothing.

It exits with 1 if there are errors, and with 2 if it could not check.`,
		Example: `  facet check examples/arena --strict
  facet check ~/MyO3DEProject --o3de ~/o3de --json > baseline.json
  facet check ~/MyO3DEProject --o3de ~/o3de --baseline baseline.json`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			switch report, err := flags.run(cmd, projectDir(args)); {
			case err != nil:
				return exitError{uncheckedCode, err}
			case report.Failed(flags.strict):
				return exitError{code: 1}
			default:
				return nil
			}
		},
	}
	flags.project.define(cmd)
	cmd.Flags().BoolVar(&flags.json, "json", false, "print the report as JSON")
	cmd.Flags().BoolVar(&flags.strict, "strict", false, "fail on warnings too")
	cmd.Flags().StringVar(&flags.baseline, "baseline", "", "leave out the problems in this `file`, an earlier report from --json")
	return cmd
}

// run checks a project and prints the report.
func (f *checkFlags) run(cmd *cobra.Command, dir string) (report *check.Report, err error) {
	var baseline *check.Report
	if f.baseline != "" {
		if baseline, err = check.ReadBaseline(f.baseline); err != nil {
			return nil, err
		}
	}
	p, err := f.project.find(cmd, dir)
	if err != nil {
		return nil, err
	}
	types, err := builtInTypes()
	if err != nil {
		return nil, err
	}
	w := workspace.Workspace{Project: p, Engine: f.project.options.Engine, Log: cmd.ErrOrStderr()}
	problems, prefabs, incomplete := w.Check(cmd.Context(), types)
	if err := cmd.Context().Err(); err != nil {
		return nil, err
	}
	if report = check.NewReport(problems, prefabs, baseline); f.json {
		err = printJSON(cmd, report)
	} else if incomplete != nil {
		_, err = fmt.Fprint(cmd.OutOrStdout(), report.Findings()) // a count would look like a verdict
	} else {
		err = report.WriteText(cmd.OutOrStdout())
	}
	if incomplete != nil {
		return nil, fmt.Errorf("the project's own component types were not checked: %w", incomplete)
	}
	return report, err
}
