package build

import "syscall"

// endsWithParent keeps the go command of a killed build from running on, and
// replacing what the next build has made.
func endsWithParent() *syscall.SysProcAttr { return &syscall.SysProcAttr{Pdeathsig: syscall.SIGINT} }
