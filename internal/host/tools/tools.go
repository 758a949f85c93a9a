// Package tools is the process in which a project's editor modules export and
// check its prefabs. It registers every module's types and activates nothing.
package tools

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"

	"github.com/facet-engine/facet/app"
	"github.com/facet-engine/facet/gem"
	"github.com/facet-engine/facet/internal/host/launcher"
	"github.com/facet-engine/facet/internal/host/shutdown"
)

// A Request is what the facet command asks of the tools process. One task is set.
type Request struct {
	Verbose     bool
	Export      *Export
	Check       *Check
	Definitions *Definitions
}

// Main carries out the request on standard input and returns the exit code.
func Main(p launcher.Program) int {
	shutdown.WhenOrphaned(func() { os.Exit(1) })
	var r Request
	err := json.NewDecoder(os.Stdin).Decode(&r)
	if err != nil {
		err = fmt.Errorf("this program is for the facet command to run: %w", err)
	} else {
		err = r.run(p)
	}
	if err != nil {
		launcher.Report(os.Stderr, err, r.Verbose)
		return 1
	}
	return 0
}

func (r *Request) run(p launcher.Program) (err error) {
	// The launcher that follows logs its own load steps, and these would double them.
	config, err := launcher.Configure(p, &launcher.Flags{})
	if err != nil {
		return err
	}
	config.Host.Output = os.Stderr // standard output belongs to the game
	a, err := app.New(config)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, a.Stop()) }()

	var names []string
	for _, m := range config.Modules {
		names = append(names, m.Name)
	}
	if _, err := a.Modules().LoadAll(names, gem.LoadOptions{Until: gem.StepRegister}); err != nil {
		return err
	}
	if r.Check != nil {
		return r.Check.run(a)
	}
	if r.Definitions != nil {
		return r.Definitions.run(a)
	}
	if r.Export != nil {
		return r.Export.run(a)
	}
	return nil
}
