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
