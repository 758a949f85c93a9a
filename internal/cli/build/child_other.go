//go:build !linux

package build

import "syscall"

// EndsWithParent does nothing, since only Linux can signal a child whose parent is killed.
func EndsWithParent(syscall.Signal) *syscall.SysProcAttr { return nil }
