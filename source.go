// Package facet holds the engine's own source code, from which the facet
// command builds projects with no checkout at hand.
//
// Games do not import it. They start from packages entity, gem and app.
package facet

import (
	"embed"
	"io/fs"
)

//go:embed go.mod go.sum LICENSE source.go
//go:embed app behavior debugdraw ebus editor entity gem gems gemtest geom include internal launch logbook
//go:embed prefab problem project property settings snapshot tick transform userdata
var source embed.FS

// Source returns the files of the engine's Go module, without its command,
// examples, benchmarks and manual.
func Source() fs.FS { return source }
