package main

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// webFlags are the flags of facet run that mean something in a browser, which has
// no files and one world.
var webFlags = []string{
	"web", "listen", "watch", "monolithic", "engine", "o3de", "gems",
	"level", "seed", "rate", "variable-step", "frames", "regset", "regremove", "verbose", "log-format", "stats",
	"join", "net-delay", "net-jitter", "net-loss",
}

func checkWebFlags(cmd *cobra.Command) (err error) {
	cmd.Flags().Visit(func(f *pflag.Flag) {
		if !slices.Contains(webFlags, f.Name) {
			err = fmt.Errorf("--%s does not work in a browser; leave out either that or --web", f.Name)
		}
	})
	return err
}
