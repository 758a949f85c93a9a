// Package docs_test keeps the manual true: its Go code is in files that are
// compiled and tested, and its links lead somewhere.
package docs_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	codeBlock = regexp.MustCompile("(?ms)^(?:<!-- code: (\\S+) -->\n)?```(?:go|c|lua)\n(.*?)^```")
	link      = regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`)
	heading   = regexp.MustCompile(`(?m)^#+ (.*)`)
)

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

func pages(t *testing.T) []string {
	t.Helper()
	names, err := filepath.Glob("*.md")
	if err != nil || len(names) == 0 {
		t.Fatalf("found no pages: %v", err)
	}
	return append(names, "../README.md", "../CONTRIBUTING.md", "../CHANGELOG.md", "../examples/README.md", "../examples/delve/README.md")
}

// lines returns text's lines with their spacing made uniform, less the blank ones.
func lines(text string) (all []string) {
	for line := range strings.Lines(text) {
		if words := strings.Fields(line); len(words) > 0 {
			all = append(all, strings.Join(words, " "))
		}
	}
	return all
}

// strayLine returns the first line of an excerpt that is not in its place in the
// source, or "". A line "// ..." skips ahead.
func strayLine(excerpt, source string) string {
	rest := "\n" + strings.Join(lines(source), "\n") + "\n"
	for run := range strings.SplitSeq("\n"+strings.Join(lines(excerpt), "\n")+"\n", "// ...") {
		_, after, found := strings.Cut(rest, run)
		if !found {
			return strings.TrimSpace(run)
		}
		rest = "\n" + after
	}
	return ""
}

func TestAnExcerptMustMatchInOrder(t *testing.T) {
	for excerpt, want := range map[string]string{"a\n\tb": "", "a\n// ...\nc": "", "a\nc": "a\nc", "c\n// ...\na": "a"} {
		if got := strayLine(excerpt, "a\nb\nc"); got != want {
			t.Errorf("%q: got %q, want %q", excerpt, got, want)
		}
	}
}

func TestCodeComesFromTestedFiles(t *testing.T) {
	for _, page := range pages(t) {
		for _, block := range codeBlock.FindAllStringSubmatch(read(t, page), -1) {
			file, code := block[1], block[2]
			if file == "" {
				t.Errorf("%s: put <!-- code: FILE --> above this block:\n%s", page, code)
			} else if stray := strayLine(code, read(t, filepath.Join("..", file))); stray != "" {
				t.Errorf("%s: %s no longer has these lines:\n%s", page, file, stray)
			}
		}
	}
}

func anchors(text string) (all []string) {
	for _, match := range heading.FindAllStringSubmatch(text, -1) {
		plain := regexp.MustCompile(`[^\w -]`).ReplaceAllString(strings.ToLower(match[1]), "")
		all = append(all, strings.ReplaceAll(plain, " ", "-"))
	}
	return all
}

func TestLinksLeadSomewhere(t *testing.T) {
	code := regexp.MustCompile("(?s)```.*?```|`[^`\n]*`")
	for _, page := range pages(t) {
		for _, match := range link.FindAllStringSubmatch(code.ReplaceAllString(read(t, page), ""), -1) {
			target, anchor := filepath.Join(filepath.Dir(page), match[1]), match[2]
			if match[1] == "" {
				target = page
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %v", page, err)
			} else if anchor != "" && !slices.Contains(anchors(read(t, target)), anchor) {
				t.Errorf("%s: %s has no heading #%s", page, target, anchor)
			}
		}
	}
}

func TestReadmeListsEveryPage(t *testing.T) {
	readme := read(t, "../README.md")
	for _, page := range pages(t) {
		if !strings.HasPrefix(page, "../") && !strings.Contains(readme, "(docs/"+page+")") {
			t.Errorf("the README does not link to %s", page)
		}
	}
}
