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

// Claim marks an open file as in use, until it is closed or the process ends. On a
// file system without locks it does nothing.
func Claim(file *os.File) {
	for err := error(syscall.EINTR); errors.Is(err, syscall.EINTR); {
		err = syscall.Flock(int(file.Fd()), syscall.LOCK_EX)
	}
}

// Claimed reports whether a file is under a [Claim], even one by this process.
func Claimed(name string) bool {
	file, err := os.Open(name)
	if err != nil {
		return false
	}
	defer file.Close()
	return errors.Is(syscall.Flock(int(file.Fd()), syscall.LOCK_SH|syscall.LOCK_NB), syscall.EWOULDBLOCK)
}
