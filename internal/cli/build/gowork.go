package build

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/mod/modfile"
)

// findWorkspace reads the go.work that the go command would build a module with.
// It returns nil if there is none, or if that one does not use the module.
func findWorkspace(moduleDir string) (*modfile.WorkFile, error) {
	file := os.Getenv("GOWORK")
	for dir, search := moduleDir, file == "" || file == "auto"; search; dir = filepath.Dir(dir) {
		file = filepath.Join(dir, "go.work")
		search = !isFile(file) && dir != filepath.Dir(dir)
	}
	if file == "off" || !isFile(file) {
		return nil, nil
	}
	text, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	work, err := modfile.ParseWork(file, text, nil)
	if err != nil || !slices.ContainsFunc(work.Use, func(u *modfile.Use) bool { return SameFile(absolute(filepath.Dir(file), u.Path), moduleDir) }) {
		return nil, err
	}
	return work, nil
}

// SameFile reports whether two paths lead to one file or folder.
func SameFile(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(first, second)
}

// joinWorkspace has the module say alone what its go.work says, if it has one.
// Launchers need a go.mod of their own, which go refuses in a workspace.
func (m *GoModule) joinWorkspace() error {
	work, err := findWorkspace(m.Dir)
	if work == nil {
		return err
	}
	m.workFile = work.Syntax.Name
	dir := filepath.Dir(m.workFile)
	var members []*GoModule
	for _, use := range work.Use {
		if at := absolute(dir, use.Path); !SameFile(at, m.Dir) {
			member, err := readGoModule(os.DirFS(at), at, "go.mod")
			if err != nil {
				return fmt.Errorf("%s:%d: use %s: %w; correct that, or set GOWORK=off", m.workFile, use.Syntax.Start.Line, use.Path, err)
			}
			if err := m.adopt(member, m.replaces); err != nil {
				return err
			}
			members = append(members, member)
		}
	}
	for _, r := range work.Replace {
		if err := m.replace(r.Old, r.New, dir); err != nil {
			return err
		}
	}
	for _, member := range members {
		if err := m.useFolder(member.Path(), member.Dir); err != nil {
			return err
		}
	}
	for _, setting := range work.Godebug {
		if err := m.file.AddGodebug(setting.Key, setting.Value); err != nil {
			return err
		}
	}
	sums, _ := os.ReadFile(m.workFile + ".sum") // it need not exist
	m.addSums(splitLines(sums))
	return nil
}
