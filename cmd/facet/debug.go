package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/facet-engine/facet/internal/cli/workspace"
)

// debugFlags are those of facet run that start the game under Delve.
type debugFlags struct {
	debug bool
	port  uint16
}

func (f *debugFlags) define(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&f.debug, "debug", false, "start the game under the debugger Delve")
	cmd.Flags().Uint16Var(&f.port, "debug-port", 0, "with --debug, wait for a code editor on this `port` of 127.0.0.1")
}

func (f *debugFlags) check(cmd *cobra.Command, watch bool) error {
	switch {
	case cmd.Flags().Changed("debug-port") && (!f.debug || f.port == 0):
		return errors.New("--debug-port is where Delve listens; give it with --debug, and a port from 1 to 65535")
	case f.debug && watch:
		return errors.New("a reload would end the debugger's session; leave out --watch or --debug")
	default:
		return nil
	}
}

// debugger returns nil without --debug.
func (f *debugFlags) debugger() (*workspace.Debugger, error) {
	if !f.debug {
		return nil, nil
	}
	return workspace.FindDebugger(f.port)
}
