package workspace

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/facet-engine/facet/internal/host/plan"
)

// A version is a pinned [Run], as a [watch.Version].
type version struct {
	*Run
	command func(*Run) *exec.Cmd
	digest  string
}

func (v version) Command() *exec.Cmd { return v.command(v.Run) }
func (v version) Digest() string     { return v.digest }

// pin gives the run its own copies of the launcher and its libraries, so that it
// can be started again after the next build has replaced them. It returns a digest
// of those and of the data.
func (r *Run) pin() (string, error) {
	data, digest := os.DirFS(r.Data), sha256.New()
	err := fs.WalkDir(data, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := fs.ReadFile(data, name)
		fmt.Fprintln(digest, name, sha256.Sum256(content))
		return err
	})
	if err != nil {
		return "", err
	}
	pl, err := plan.Read(data)
	if err != nil {
		return "", err
	}
	var paths []*string
	if len(r.program.command) == 1 { // else it is the facet executable
		paths = append(paths, &r.program.command[0])
	}
	for i := range pl.Modules {
		if pl.Modules[i].Library != "" {
			paths = append(paths, &pl.Modules[i].Library)
		}
	}
	for _, path := range paths {
		dir, err := os.MkdirTemp(r.Data, "code-")
		if err != nil {
			return "", err
		}
		content, err := os.ReadFile(*path)
		if err != nil {
			return "", err
		}
		digest.Write(content)
		*path = filepath.Join(dir, filepath.Base(*path))
		if err := os.WriteFile(*path, content, 0o755); err != nil {
			return "", err
		}
	}
	return string(digest.Sum(nil)), pl.Write(r.Data)
}
