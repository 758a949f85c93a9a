//go:build !linux

package build

import "syscall"

func endsWithParent() *syscall.SysProcAttr { return nil }
