// Apicheck holds the module to the names in .ci/api.txt: those that the
// manual of a release shows. Run it from the module's root, through .ci/api.
package main

import (
	"bytes"
	"errors"
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"strings"
)

const (
	module   = "github.com/facet-engine/facet/"
	listFile = ".ci/api.txt"
)

func main() {
	run := check
	if len(os.Args) > 1 {
		run = func() error { return show(os.Args[1:]) }
	}
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func check() error {
	text, err := os.ReadFile(listFile)
	if err != nil {
		return err
	}
	list := parseList(string(text))
	names := make([]string, len(list))
	for i, e := range list {
		names[i] = e.name
	}
	packages, err := load(names)
	if err != nil {
		return err
	}
	if broken := breaks(list, packages); len(broken) > 0 {
		return fmt.Errorf("%s\nThis breaks programs that follow the released manual. Undo it or, where users gain,\nedit %s and give the upgrade step in CHANGELOG.md", strings.Join(broken, "\n"), listFile)
	}
	fmt.Printf("All %d documented names hold.\n", len(list))
	return nil
}

func show(names []string) error {
	packages, err := load(names)
	if err != nil {
		return err
	}
	var failed error
	for _, name := range names {
		if forms := describe(packages, name); len(forms) > 0 {
			fmt.Println(name, forms[0])
		} else {
			failed = errors.Join(failed, fmt.Errorf("%s is not declared", name))
		}
	}
	return failed
}

// load compiles the packages of some names, and returns them by folder. One
// whose folder is gone is left out.
func load(names []string) (map[string]*types.Package, error) {
	packages := map[string]*types.Package{}
	args := []string{"list", "-export", "-f", "{{.ImportPath}} {{.Export}}"}
	for _, name := range names {
		dir, _, _ := strings.Cut(name, ".")
		if _, listed := packages[dir]; listed {
			continue
		}
		if _, err := os.Stat(dir); err == nil {
			packages[dir] = nil
			args = append(args, module+dir)
		}
	}
	if len(packages) == 0 {
		return packages, nil
	}
	list := exec.Command("go", args...)
	list.Stderr = os.Stderr
	out, err := list.Output()
	if err != nil {
		return nil, fmt.Errorf("go list: %w", err)
	}
	files := map[string]string{}
	for line := range bytes.Lines(out) {
		path, file, _ := strings.Cut(strings.TrimSpace(string(line)), " ")
		files[path] = file
	}
	imports := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) {
		return os.Open(files[path])
	})
	for dir := range packages {
		if packages[dir], err = imports.Import(module + dir); err != nil {
			return nil, err
		}
	}
	return packages, nil
}
