package build

import (
	"cmp"
	"os"
	"runtime"
)

// A Platform is an operating system and an architecture, as Go names them. The
// zero value is this machine's.
type Platform struct{ OS, Arch string }

// RequestedPlatform returns the platform that GOOS and GOARCH ask for.
func RequestedPlatform() Platform {
	p := Platform{cmp.Or(os.Getenv("GOOS"), runtime.GOOS), cmp.Or(os.Getenv("GOARCH"), runtime.GOARCH)}
	if p == (Platform{runtime.GOOS, runtime.GOARCH}) {
		return Platform{}
	}
	return p
}

// Name returns the platform as in "linux/amd64".
func (p Platform) Name() string {
	return cmp.Or(p.OS, runtime.GOOS) + "/" + cmp.Or(p.Arch, runtime.GOARCH)
}

// env returns the variables that make the go command build for the platform.
func (p Platform) env() []string {
	env := []string{"GOOS=" + cmp.Or(p.OS, runtime.GOOS), "GOARCH=" + cmp.Or(p.Arch, runtime.GOARCH)}
	if p != RequestedPlatform() {
		// These were set for the other platform.
		env = append(env, "CC=", "CXX=", "CGO_ENABLED=", "CGO_CFLAGS=", "CGO_CXXFLAGS=", "CGO_LDFLAGS=")
	}
	return env
}
