package build

import (
	"regexp"
	"strings"
)

// goFlags is the value of GOFLAGS. A flag on the command line takes the place of
// the same one there, so those that facet passes have to take the user's in.
type goFlags string

// A flag with spaces in it is quoted as a whole.
var goFlag = regexp.MustCompile(`'[^']*'|"[^"]*"|\S+`)

// get returns the last value of a flag: "true" if it has none, and "" if it is absent.
func (f goFlags) get(name string) (value string) {
	for _, flag := range goFlag.FindAllString(string(f), -1) {
		if len(flag) > 1 && (flag[0] == '\'' || flag[0] == '"') {
			flag = flag[1 : len(flag)-1]
		}
		switch key, given, ok := strings.Cut(strings.TrimLeft(flag, "-"), "="); {
		case key != name:
		case ok:
			value = given
		default:
			value = "true"
		}
	}
	return value
}

// ldflags returns the linker's flags without their package pattern.
func (f goFlags) ldflags() string {
	flags := f.get("ldflags")
	if !strings.HasPrefix(flags, "-") {
		_, flags, _ = strings.Cut(flags, "=")
	}
	return flags
}
