package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/facet-engine/facet/internal/cli/workspace"
	"github.com/facet-engine/facet/internal/nearest"
	"github.com/facet-engine/facet/project"
)

func newGemListCommand() *cobra.Command {
	var (
		flags         projectFlags
		asJSON, asDot bool
	)
	cmd := &cobra.Command{
		Use:   "list [DIR]",
		Short: "List the Gems that a running application gets",
		Long: `List prints the active Gems in load order, each after its dependencies.
If they cannot be resolved, it prints those that can be reached and exits with 1.`,
		Example: `  facet gem list examples/arena
  facet gem list ~/MyO3DEProject --o3de ~/o3de --dot | dot -Tsvg > gems.svg`,
		Args: cobra.MatchAll(cobra.MaximumNArgs(1), func(cmd *cobra.Command, _ []string) error { return cmd.ValidateFlagGroups() }),
		RunE: func(cmd *cobra.Command, args []string) error {
			w, err := flags.open(cmd, projectDir(args))
			if w == nil {
				return err
			}
			write := writeGemTable
			if asJSON {
				write = writeGemJSON
			} else if asDot {
				write = writeGemGraph
			}
			return cmp.Or(write(cmd.OutOrStdout(), w), err)
		},
	}
	flags.define(cmd)
	cmd.Flags().BoolVar(&asJSON, "json", false, `print {"gems": [{"name", "version", "path"}]}`)
	cmd.Flags().BoolVar(&asDot, "dot", false, "print the dependency graph for Graphviz")
	cmd.MarkFlagsMutuallyExclusive("json", "dot")
	return cmd
}

func writeGemTable(out io.Writer, w *workspace.Workspace) error {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	for _, g := range w.Gems {
		place := "(built in)"
		if !g.BuiltIn {
			place = w.Project.ShortPath(g.Dir)
		}
		fmt.Fprintf(table, "%s\t%s\t%s\n", g.Name, g.Version, place)
	}
	return table.Flush()
}

func writeGemJSON(out io.Writer, w *workspace.Workspace) error {
	type row struct {
		Name    string `json:"name"`
		Version string `json:"version"`
		Path    string `json:"path"` // empty for a built-in Gem
	}
	rows := make([]row, len(w.Gems))
	for i, g := range w.Gems {
		rows[i] = row{Name: g.Name, Version: g.Version}
		if !g.BuiltIn {
			rows[i].Path = g.Dir
		}
	}
	encoder := json.NewEncoder(out)
	encoder.SetIndent("", "  ")
	return encoder.Encode(map[string][]row{"gems": rows})
}

// A lister is the project or its engine, and the active Gems that it names.
type lister struct {
	role, name string
	gems       []project.Requirement
}

func listers(p *project.Project, active []*project.Gem) []lister {
	all := []lister{{"project", p.Name, p.Gems}}
	if p.Engine != nil {
		all = append(all, lister{"engine", p.Engine.Name, p.Engine.Gems})
	}
	for i := range all {
		all[i].gems = slices.DeleteFunc(slices.Clone(all[i].gems), func(r project.Requirement) bool { return gemNamed(active, r.Name) == nil })
	}
	return all
}

func gemNamed(gems []*project.Gem, name string) *project.Gem {
	if i := slices.IndexFunc(gems, func(g *project.Gem) bool { return g.Name == name }); i >= 0 {
		return gems[i]
	}
	return nil
}

func writeGemGraph(out io.Writer, w *workspace.Workspace) error {
	var graph strings.Builder
	graph.WriteString("digraph gems {\n  rankdir=LR;\n")
	for _, l := range listers(w.Project, w.Gems) {
		// A project often has a Gem of its own name, so their nodes need different ids.
		id := "(" + l.role + ")"
		fmt.Fprintf(&graph, "  %q [label=%q, shape=box];\n", id, l.name)
		for _, r := range l.gems {
			fmt.Fprintf(&graph, "  %q -> %q;\n", id, r.Name)
		}
	}
	for _, g := range w.Gems {
		fmt.Fprintf(&graph, "  %q [label=%q];\n", g.Name, g.Name+"\n"+g.Version)
		for _, name := range g.Dependencies {
			fmt.Fprintf(&graph, "  %q -> %q;\n", g.Name, name)
		}
	}
	_, err := fmt.Fprintf(out, "%s}\n", &graph)
	return err
}

func newGemWhyCommand() *cobra.Command {
	var flags projectFlags
	cmd := &cobra.Command{
		Use:     "why NAME [DIR]",
		Short:   "Show what makes a Gem active",
		Long:    "Why prints a line for each thing that requires the Gem, with the shortest way to it from the project or the engine.",
		Example: "  facet gem why Steering examples/arena",
		Args:    cobra.RangeArgs(1, 2),
		RunE: func(cmd *cobra.Command, args []string) error {
			w, err := flags.open(cmd, projectDir(args[1:]))
			if w == nil {
				return err
			}
			if gemNamed(w.Gems, args[0]) == nil {
				return cmp.Or(err, notActive(w.Project, args[0]))
			}
			fmt.Fprintln(cmd.OutOrStdout(), strings.Join(reasonsFor(args[0], w.Project, w.Gems), "\n"))
			return err
		},
	}
	flags.define(cmd)
	return cmd
}

// reasonsFor returns a line such as "Arena > Combat > Steering>=2" for each
// requirement on the Gem of that name.
func reasonsFor(name string, p *project.Project, active []*project.Gem) []string {
	var reasons []string
	add := func(chain []string, requirements []project.Requirement) {
		for _, r := range requirements {
			if r.Name == name {
				reasons = append(reasons, strings.Join(chain, " > ")+" > "+r.String())
			}
		}
	}
	for _, l := range listers(p, active) {
		add([]string{l.name}, l.gems)
	}
	for _, g := range active {
		if slices.Contains(g.Dependencies, name) {
			add(g.Chain, g.Requires)
		}
	}
	return reasons
}

func notActive(p *project.Project, name string) error {
	if gemNamed(p.Known, name) != nil {
		return fmt.Errorf("%s is not active, as nothing requires it; enable it with facet gem enable %[1]s", name)
	}
	if err := p.Unreadable(name); err != nil {
		return err
	}
	names := make([]string, len(p.Known))
	for i, g := range p.Known {
		names[i] = g.Name
	}
	if near := nearest.Name(name, names); near != "" {
		return fmt.Errorf("no Gem named %s was found; did you mean %s?", name, near)
	}
	return fmt.Errorf("no Gem named %s was found; see facet gem list", name)
}
