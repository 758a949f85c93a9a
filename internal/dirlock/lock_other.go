//go:build !(linux || darwin || freebsd || netbsd || openbsd)

package dirlock

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/rogpeppe/go-internal/lockedfile"
)

// lock takes a file that stands for the folder, because Windows locks only files.
func lock(dir string) (unlock func(), err error) {
	if dir, err = filepath.Abs(dir); err != nil {
		return nil, err
	}
	if dir, err = filepath.EvalSymlinks(dir); err != nil {
		return nil, err
	}
	sum := sha256.Sum256([]byte(strings.ToLower(dir)))
	return lockedfile.MutexAt(filepath.Join(os.TempDir(), fmt.Sprintf("facet-%x.lock", sum[:12]))).Lock()
}

// Claim marks an open file as in use, until it is closed or the process ends. On
// Windows, being open is that mark.
func Claim(*os.File) {}

// Claimed reports whether a file is under a [Claim], even one by this process.
// Windows does not rename a file that Go has open.
func Claimed(name string) bool { return os.Rename(name, name) != nil }
