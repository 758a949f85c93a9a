package shipment

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/facet-engine/facet/internal/atomicfile"
	"github.com/facet-engine/facet/internal/format/assets"
)

// recordFile lists what has been installed in its folder.
const recordFile = assets.BuildRecord

// unfinished ends the name under which a record lists the files that a build is
// about to install. No executable has such a name.
const unfinished = "/unfinished"

// A record holds the SHA-256 of each file, by build and then by name.
type record map[string]map[string]string

func readRecord(dir string) (record, error) {
	r, file := record{}, filepath.Join(dir, recordFile)
	text, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		return r, nil
	} else if err != nil {
		return nil, err
	}
	if err := json.Unmarshal(text, &r); err != nil || r == nil {
		return nil, fmt.Errorf("%s is not a list of builds; remove the folder, or build into another", file)
	}
	return r, nil
}

func (r record) save(dir string) error {
	text, err := json.MarshalIndent(r, "", "    ")
	if err != nil {
		return err
	}
	return atomicfile.Write(filepath.Join(dir, recordFile), text)
}

// settle credits each build that was killed with the files that it did install.
func (r record) settle(dir string) {
	for key, sums := range r {
		build, ok := strings.CutSuffix(key, unfinished)
		if !ok {
			continue
		}
		if r[build] == nil {
			r[build] = map[string]string{}
		}
		for name, sum := range sums {
			if sumOf(filepath.Join(dir, filepath.FromSlash(name))) == sum {
				r[build][name] = sum
			}
		}
		delete(r, key)
	}
}

// builds are the output of earlier builds that lies among a project's files.
type builds struct {
	files   map[string]bool
	folders []string // that are there for builds alone
}

func findBuilds(all []assets.File, out string, roots []root) builds {
	out, _ = filepath.Abs(out) // without it, the record alone tells
	dirs := append(assets.Builds(all), out)
	found := builds{files: assets.Built(dirs)}
	for _, dir := range dirs {
		if !slices.ContainsFunc(roots, func(r root) bool { _, holds := inside(dir, r.dir); return holds }) {
			found.folders = append(found.folders, dir)
		}
	}
	return found
}

// holds reports whether a file is in an output folder, as a game's saves may be.
func (b builds) holds(file string) bool {
	return slices.ContainsFunc(b.folders, func(dir string) bool { _, ok := inside(dir, file); return ok })
}
