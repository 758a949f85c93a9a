//go:build linux || darwin || freebsd || netbsd || openbsd

package dirlock

import (
	"errors"
	"os"
	"syscall"
)

func lock(dir string) (unlock func(), err error) {
	folder, err := os.Open(dir)
	if err != nil {
		return nil, err
	}
	for err = syscall.EINTR; errors.Is(err, syscall.EINTR); {
		err = syscall.Flock(int(folder.Fd()), syscall.LOCK_EX)
	}
	if err != nil {
		return nil, errors.Join(&os.PathError{Op: "lock", Path: dir, Err: err}, folder.Close())
	}
	return func() { _ = folder.Close() }, nil // nothing was written
}
