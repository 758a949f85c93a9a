// Package nearest finds the name that a misspelt one was meant to be.
package nearest

import "strings"

// Name returns the first of the names closest to word, or "" if none is close
// enough to be a likely typo. Case, spaces and underscores count for nothing.
func Name(word string, names []string) string { return Within(3, word, names) }

// Within is [Name] for a name that is at most so many edits away.
func Within(edits int, word string, names []string) string {
	const longest = 256 // nobody types more, and comparing costs the square of it
	if len(word) > longest {
		return ""
	}
	typed := fold(word)
	best, least := "", min(len(typed)/3, edits)+1
	for _, name := range names {
		candidate := fold(name)
		if gap := len(candidate) - len(typed); gap >= least || -gap >= least {
			continue
		}
		if d := distance(typed, candidate); d < least {
			best, least = name, d
		}
	}
	return best
}

var separators = strings.NewReplacer(" ", "", "_", "")

func fold(name string) []rune { return []rune(strings.ToLower(separators.Replace(name))) }

// distance counts the insertions, deletions, substitutions and swaps of
// neighbours that turn a into b.
func distance(a, b []rune) int {
	older, previous, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range a {
		older, previous, row = previous, row, older
		row[0] = i + 1
		for j := range b {
			substitution := previous[j]
			if a[i] != b[j] {
				substitution++
			}
			row[j+1] = min(substitution, previous[j+1]+1, row[j]+1)
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], older[j-1]+1)
			}
		}
	}
	return row[len(b)]
}
