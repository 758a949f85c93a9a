// Package tools is what the main of a tools launcher calls. The facet command
// generates that launcher, with a project's editor modules, to export and check
// its prefabs. It is public only because the launcher lives in the project's
// Go module, and it is apart from package launch so that no game links it.
package tools

import (
	"os"

	"github.com/facet-engine/facet/internal/host/launcher"
	"github.com/facet-engine/facet/internal/host/tools"
)

// Main carries out the request that the facet command writes to standard input,
// and exits.
func Main() { os.Exit(tools.Main(launcher.Linked)) }
