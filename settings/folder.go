package settings

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/facet-engine/facet/internal/format/jsondoc"
	"github.com/facet-engine/facet/problem"
)

// O3DE's limits, kept so that a folder that works here works there.
const (
	maxSpecializations = 15
	maxFolderFiles     = 128
)

// A Selection says which of a folder's files apply.
type Selection struct {
	// Specializations are the active tags, weakest first. A file named
	// base.tag1.tag2.setreg applies only if all its tags are among them.
	Specializations []string
	// Platform adds the files of Platform/<name>: Windows, Linux, Mac, iOS or Android.
	Platform string
}

// MergeFolder merges the files of a folder that the selection picks. They go by
// name; those of one base name go from the least specialised to the most, and the
// platform's after the plain one. A missing folder is an empty one.
//
// A file with a problem does not stop the others. If two files have no order
// between them, none is merged.
func (r *Registry) MergeFolder(folder Source, selection Selection) problem.List {
	files, err := selection.files(folder)
	if err != nil {
		return problem.List{asProblem(err)}
	}
	var problems problem.List
	warn := func(p *problem.Problem) { problems = append(problems, p) }
	for _, file := range files {
		if err := r.mergeFile(folder.join(file.path), "", warn); err != nil {
			problems = append(problems, asProblem(err))
		}
	}
	return problems
}

// A candidate is a file that applies.
type candidate struct {
	path     string // within the folder
	base     string // in lower case
	tags     []int  // positions in the selection, ascending
	platform int    // 1 in the platform's folder
}

// files returns the files of folder that apply, in order.
func (s Selection) files(folder Source) ([]candidate, error) {
	fail := func(code problem.Code, message, cure string) error {
		return &problem.Problem{Position: problem.Position{File: folder.name()}, Code: code, Message: message, Cure: cure}
	}
	if len(s.Specializations) > maxSpecializations {
		return nil, fail(OverLimit, fmt.Sprintf("there are over %d specialisations", maxSpecializations), "use fewer")
	}
	subfolders := []string{"."}
	if s.Platform != "" {
		subfolders = append(subfolders, "Platform/"+s.Platform)
	}
	var files []candidate
	firstName := map[string]string{} // of each base, whose files may differ in case
	for platform, subfolder := range subfolders {
		entries, err := folder.join(subfolder).list()
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, fail(jsondoc.CannotRead, err.Error(), "make it a folder that can be read")
		}
		for _, entry := range entries {
			if file, ok := s.match(entry.Name()); ok && !entry.IsDir() {
				file.path, file.platform = path.Join(subfolder, entry.Name()), platform
				files = append(files, file)
				firstName[file.base] = min(cmp.Or(firstName[file.base], entry.Name()), entry.Name())
			}
		}
	}
	if len(files) > maxFolderFiles {
		return nil, fail(OverLimit, fmt.Sprintf("over %d files apply, so none is merged", maxFolderFiles), "combine some")
	}
	order := func(a, b candidate) int {
		return cmp.Or(
			cmp.Compare(firstName[a.base], firstName[b.base]),
			cmp.Compare(len(a.tags), len(b.tags)),
			slices.Compare(a.tags, b.tags),
			cmp.Compare(a.platform, b.platform),
		)
	}
	slices.SortStableFunc(files, order)
	for i := 1; i < len(files); i++ {
		if a, b := files[i-1], files[i]; order(a, b) == 0 {
			return nil, fail(AmbiguousOrder, fmt.Sprintf("%s and %s have no order between them, so nothing in the folder is merged", a.path, b.path),
				"combine them, or rename one")
		}
	}
	return files, nil
}

func (s Selection) match(name string) (candidate, bool) {
	name = strings.ToLower(name)
	extension := path.Ext(name)
	if extension != mergeExtension && extension != patchExtension {
		return candidate{}, false
	}
	parts := strings.Split(strings.TrimSuffix(name, extension), ".")
	file := candidate{base: parts[0]}
	for _, tag := range parts[1:] {
		i := slices.IndexFunc(s.Specializations, func(active string) bool { return strings.EqualFold(active, tag) })
		if i < 0 || slices.Contains(file.tags, i) {
			return candidate{}, false
		}
		file.tags = append(file.tags, i)
	}
	slices.Sort(file.tags)
	return file, true
}
