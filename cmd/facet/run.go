package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/facet-engine/facet/gem"
	"github.com/facet-engine/facet/internal/cli/workspace"
	"github.com/facet-engine/facet/internal/host/launcher"
)

// variantFlags choose which launcher of a project is meant.
type variantFlags struct {
	server, monolithic bool
}

func (f *variantFlags) define(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&f.server, "server", false, "the dedicated server, with the Gems' server modules")
	cmd.Flags().BoolVar(&f.monolithic, "monolithic", false, "link the Gems into one executable")
}

func (f *variantFlags) request() workspace.Request {
	r := workspace.Request{Kind: gem.Client, Monolithic: f.monolithic}
	if f.server {
		r.Kind = gem.Server
	}
	return r
}

// runtimeFlags are the launcher's own. They are checked here, and passed on in order.
type runtimeFlags struct {
	launcher.Flags
	args []string
}

func (f *runtimeFlags) define(cmd *cobra.Command) {
	set := pflag.NewFlagSet("", pflag.ContinueOnError)
	f.Define(set)
	set.VisitAll(func(flag *pflag.Flag) {
		if flag.Name != "level" { // which the plan carries, once it is found
			flag.Value = passedOn{flag.Value, flag.Name, &f.args}
		}
	})
	cmd.Flags().AddFlagSet(set)
}

// settingsFiles returns the files that --regset-file names.
func (f *runtimeFlags) settingsFiles() (files []string) {
	for _, arg := range f.args {
		if value, ok := strings.CutPrefix(arg, "--regset-file="); ok {
			file, _, _ := strings.Cut(value, "::")
			files = append(files, file)
		}
	}
	return files
}

// checkForWatch refuses the flags that do not go with --watch.
func (f *runtimeFlags) checkForWatch(cmd *cobra.Command) error {
	switch host := cmd.Flags().Lookup("host").Value.String(); {
	case cmd.Flags().Changed("frames"):
		return errors.New("--watch keeps real time; leave out --frames")
	case f.Record+f.Replay != "":
		return errors.New("a run whose code changes cannot be repeated; leave out --watch, or --record and --replay")
	case host == "0" || strings.HasSuffix(host, ":0"):
		return errors.New("each reload would take another port, and lose its players; give --host a port other than 0")
	case slices.Contains(f.settingsFiles(), "-"):
		return errors.New("--watch reads the settings for each reload, and standard input only lasts for one; give --regset-file a file")
	}
	return nil
}

type passedOn struct {
	pflag.Value
	name string
	args *[]string
}

func (p passedOn) Set(value string) error {
	*p.args = append(*p.args, "--"+p.name+"="+value)
	return p.Value.Set(value)
}

// splitAtDash returns the arguments before "--", and those after it.
func splitAtDash(cmd *cobra.Command, args []string) (own, rest []string) {
	if dash := cmd.ArgsLenAtDash(); dash >= 0 {
		return args[:dash], args[dash:]
	}
	return args, nil
}

func newRunCommand() *cobra.Command {
	var (
		project projectFlags
		variant variantFlags
		runtime runtimeFlags
		view    viewFlags
		watch   bool
		web     bool
		debug   debugFlags
	)
	cmd := &cobra.Command{
		Use:   "run [DIR] [flags] [-- flags of the project's own main]",
		Short: "Build a project's Gems and run it",
		Long: `Run resolves the project's Gems, builds what has changed, loads the modules,
activates their system components, spawns the level and ticks.

It keeps real time until Ctrl-C, unless --frames is given. Logs go to standard error.
With --save it writes a snapshot however it is stopped, short of a kill.`,
		Example: `  facet run examples/arena --frames 600
  facet run . --watch
  facet run . --web
  facet run . --host 7777 --bots 3
  facet run . --debug
  facet run . --server --monolithic --regset /Arena/ScoreLimit=20
  facet run ~/MyO3DEProject --o3de ~/o3de --level DefaultLevel --frames 1`,
		Args: func(cmd *cobra.Command, args []string) error {
			if own, _ := splitAtDash(cmd, args); len(own) > 1 {
				return fmt.Errorf("%q is one argument too many; give only the project's folder", own[1])
			}
			if err := checkWebFlags(cmd); web && err != nil {
				return err
			}
			if err := runtime.checkForWatch(cmd); watch && err != nil {
				return err
			}
			return errors.Join(debug.check(cmd, watch), runtime.Check())
		},
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			own, rest := splitAtDash(cmd, args)
			request := variant.request()
			request.Level, request.Verbose = runtime.Level, runtime.Verbose
			if web {
				if !cmd.Flags().Changed("listen") {
					view.listen = ""
				}
				job := workspace.Job{Dir: projectDir(own), Options: project.options, Log: cmd.ErrOrStderr(), Kind: request.Kind}
				return job.ServeWeb(cmd.Context(), request, view.listen, slices.Concat(runtime.args, rest), cmd.OutOrStdout())
			}
			if request.Page, err = view.page(cmd); err != nil {
				return err
			}
			defer func() { err = errors.Join(err, request.Page.Close()) }()
			job := workspace.Job{
				Dir: projectDir(own), Options: project.options, Log: cmd.ErrOrStderr(),
				Kind: request.Kind, Save: runtime.Save, Reads: runtime.settingsFiles(),
				Prepare: func(ctx context.Context, w *workspace.Workspace) (*workspace.Run, error) {
					request.Monolithic = variant.monolithic || watch && w.RebuildsFasterLinked()
					return w.Prepare(ctx, request)
				},
				Command: func(run *workspace.Run) *exec.Cmd {
					return onTerminal(run.Command(slices.Concat(runtime.args, rest)...))
				},
			}
			if job.Debugger, err = debug.debugger(); err != nil {
				return err
			}
			if watch {
				return job.Watch(cmd.Context())
			}
			return job.Run(cmd.Context())
		},
	}
	cmd.Flags().BoolVar(&watch, "watch", false, "take up each change to code, prefabs and settings, and keep the world's state")
	cmd.Flags().BoolVar(&web, "web", false, "serve the game to a browser, and reload it with each change")
	debug.define(cmd)
	project.define(cmd)
	variant.define(cmd)
	runtime.define(cmd)
	view.define(cmd)
	return cmd
}

func onTerminal(cmd *exec.Cmd) *exec.Cmd {
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	return cmd
}
