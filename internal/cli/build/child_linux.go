package build

import "syscall"

// EndsWithParent has a child sent a signal if this process is killed.
func EndsWithParent(s syscall.Signal) *syscall.SysProcAttr { return &syscall.SysProcAttr{Pdeathsig: s} }
