package main

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// commandLine lists each command, and each of its flags with VALUE if it takes one.
func commandLine(cmd *cobra.Command) []string {
	names := []string{cmd.CommandPath()}
	cmd.LocalFlags().VisitAll(func(f *pflag.Flag) {
		value := ""
		if f.NoOptDefVal == "" {
			value = " VALUE"
		}
		names = append(names, cmd.CommandPath()+" --"+f.Name+value)
		if f.Shorthand != "" {
			names = append(names, cmd.CommandPath()+" -"+f.Shorthand+value)
		}
	})
	for _, sub := range cmd.Commands() {
		names = append(names, commandLine(sub)...)
	}
	return names
}

func TestCommandLineKeepsItsDocumentedNames(t *testing.T) {
	const file = "testdata/command-line.list"
	text, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	present := commandLine(newRootCommand())
	for line := range strings.Lines(string(text)) {
		if name := strings.TrimSpace(line); !strings.HasPrefix(name, "#") && !slices.Contains(present, name) {
			t.Errorf("%q is gone; bring it back, or take it off %s and give the upgrade step in CHANGELOG.md", name, file)
		}
	}
}
