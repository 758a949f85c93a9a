package atomicfile

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// tempName matches the file that Write fills first: a dot, the name of the
// target, and a long random number.
var tempName = regexp.MustCompile(`^\..+\d{10}$`)

// IsTemp reports whether a file's base name is that of a [Write] which is under
// way, or was killed.
func IsTemp(base string) bool { return tempName.MatchString(base) }

// RemoveLeftovers removes what killed writes of path have left beside it. The
// caller must know that none is under way.
func RemoveLeftovers(path string) {
	dir := filepath.Dir(path)
	entries, _ := os.ReadDir(dir) // they are only clutter
	for _, entry := range entries {
		number, ok := strings.CutPrefix(entry.Name(), "."+filepath.Base(path))
		if ok && len(number) >= 10 && strings.Trim(number, "0123456789") == "" {
			_ = os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
}
