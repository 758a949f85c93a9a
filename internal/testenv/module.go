package testenv

import (
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// Tags are build tags for the projects that tests compile. They take the C code
// out of packages net and os/user, so that Go compiles the engine once for the
// builds with cgo and those without.
const Tags = "netgo,osusergo"

// WriteModule makes dir a Go module that uses the engine's checkout at root. Go
// compiles the engine once for all such modules, and apart from that for the
// checkout itself.
func WriteModule(dir, root string) error {
	mod, err := os.ReadFile(filepath.Join(root, "go.mod"))
	if err != nil {
		return err
	}
	sum, err := os.ReadFile(filepath.Join(root, "go.sum"))
	if err != nil {
		return err
	}
	_, requirements, _ := strings.Cut(string(mod), "\n")
	text := "module example.com/game\n" + requirements +
		"\nrequire github.com/facet-engine/facet v0.0.0\nreplace github.com/facet-engine/facet => " + strconv.Quote(root) + "\n"
	return errors.Join(os.WriteFile(filepath.Join(dir, "go.mod"), []byte(text), 0o600), os.WriteFile(filepath.Join(dir, "go.sum"), sum, 0o600))
}
