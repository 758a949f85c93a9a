package shipment

import (
	"cmp"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// gitIgnores says which files git ignores. It reads the .gitignore files itself,
// so they count in a copy with no repository, and on a machine with no git.
type gitIgnores struct {
	ctx     context.Context
	folders map[[2]string]*gitFolder // by root and path
}

// A gitFolder holds what applies to the entries of one folder.
type gitFolder struct {
	files   []ignoreFile    // weakest first
	tracked map[string]bool // by path; git does not ignore a file that it has
	ignored string          // the outermost folder at or above this one that is ignored
}

type ignoreFile struct {
	dir string
	patterns
}

// ignored returns the file, or the outermost folder below root, that git ignores.
// It returns "" if there is none.
func (g *gitIgnores) ignored(root, file string) string {
	switch in := g.folder(root, filepath.Dir(file)); {
	case in.tracked[file]:
		return ""
	case in.ignored == "" && in.ignores(file, false):
		return file
	default:
		return in.ignored
	}
}

func (f *gitFolder) ignores(path string, isDir bool) bool {
	for _, file := range slices.Backward(f.files) {
		name, _ := inside(file.dir, path)
		if p, ok := file.decide(name, isDir); ok {
			return !p.negated
		}
	}
	return false
}

func (g *gitIgnores) folder(root, dir string) *gitFolder {
	if known := g.folders[[2]string{root, dir}]; known != nil {
		return known
	}
	var f gitFolder
	if _, below := inside(root, filepath.Dir(dir)); dir != filepath.Dir(dir) && (below || inRepository(filepath.Dir(dir))) {
		f = *g.folder(root, filepath.Dir(dir))
		if f.ignored == "" && f.ignores(dir, true) {
			f.ignored = dir
		}
	}
	if dir == root && f.ignored != "" {
		f = gitFolder{} // the repository around it has nothing to do with it
	}
	if exists(filepath.Join(dir, ".git")) {
		f.files, f.tracked = g.repository(dir)
	}
	f.files = append(slices.Clip(f.files), readIgnoreFile(dir, filepath.Join(dir, ".gitignore")))
	g.folders[[2]string{root, dir}] = &f
	return &f
}

// repository returns the patterns and files of the repository whose top is dir.
func (g *gitIgnores) repository(dir string) (files []ignoreFile, tracked map[string]bool) {
	git := func(args ...string) string {
		out, _ := exec.CommandContext(g.ctx, "git", append([]string{"-C", dir}, args...)...).Output() // with no answer, the defaults hold
		return strings.TrimSuffix(string(out), "\n")
	}
	tracked = map[string]bool{}
	for name := range strings.SplitSeq(git("ls-files", "-z"), "\x00") {
		tracked[filepath.Join(dir, name)] = true
	}
	home, _ := os.UserHomeDir() // without one there is no such file
	config := cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config"))
	for _, file := range []string{
		cmp.Or(git("config", "--path", "core.excludesFile"), filepath.Join(config, "git", "ignore")),
		cmp.Or(git("rev-parse", "--git-path", "info/exclude"), ".git/info/exclude"),
	} {
		if !filepath.IsAbs(file) {
			file = filepath.Join(dir, file)
		}
		files = append(files, readIgnoreFile(dir, file))
	}
	return files, tracked
}

func readIgnoreFile(dir, file string) ignoreFile {
	text, _ := os.ReadFile(file) // most folders have none
	return ignoreFile{dir, parsePatterns(strings.Split(strings.TrimPrefix(string(text), "\ufeff"), "\n"))}
}

func inRepository(dir string) bool {
	return exists(filepath.Join(dir, ".git")) || dir != filepath.Dir(dir) && inRepository(filepath.Dir(dir))
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// inside returns the slash-separated name of path within dir, if it is there.
func inside(dir, path string) (name string, ok bool) {
	name, err := filepath.Rel(dir, path)
	return filepath.ToSlash(name), err == nil && filepath.IsLocal(name)
}
