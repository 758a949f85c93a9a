package build

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"
)

// quietTime is how long a step may take before it is mentioned.
const quietTime = 700 * time.Millisecond

// A step is one run of go build.
type step struct {
	name    string
	modules []Module // those to blame for an error
	output  string
	args    []string
	env     []string
	cFlags  []string // for the system's linker
	plugin  bool
	main    string // the folder of a launcher that is all generated
	parts   []step // that this one does together
}

// joinLaunchers makes one step of two launchers that are built alike. Apart, each
// would compile the Gems that have changed.
func (b *Builder) joinLaunchers() {
	var parts, others []step
	for _, s := range b.steps {
		if s.main != "" && s.cFlags == nil && (parts == nil || slices.Equal(s.env, parts[0].env)) {
			parts = append(parts, s)
		} else {
			others = append(others, s)
		}
	}
	if len(parts) < 2 {
		return
	}
	// In a folder, go build names each executable after its package, as they are named anyway.
	joint := step{name: "the launchers", output: b.output("") + string(filepath.Separator), env: parts[0].env, parts: parts}
	joint.args = []string{"-overlay", b.path("src", "overlay.json")}
	for _, s := range parts {
		joint.args = append(joint.args, s.main)
	}
	b.steps = slices.Concat(others, []step{joint})
}

// built reports whether a step has ever been done.
func (s step) built() bool {
	_, err := os.Stat(s.output)
	return err == nil && !slices.ContainsFunc(s.parts, func(part step) bool { return !part.built() })
}

// runSteps builds in lanes, side by side. The error is that of the first step to
// fail in the order planned.
func (b *Builder) runSteps(ctx context.Context) error {
	if _, err := os.Stat(b.output("")); err != nil {
		fmt.Fprintln(b.Progress, "Building for the first time, which can take a minute or two.")
	}
	b.joinLaunchers()
	progress := progress{builder: b}
	errs := make([]error, len(b.steps))
	var lanes sync.WaitGroup
	for _, lane := range b.lanes() {
		lanes.Go(func() {
			for _, i := range lane {
				done := progress.begin(b.steps[i])
				errs[i] = b.runStep(ctx, b.steps[i])
				if done(); errs[i] != nil {
					return
				}
			}
		})
	}
	lanes.Wait()
	if i := slices.IndexFunc(errs, func(err error) bool { return err != nil }); i >= 0 {
		return errs[i]
	}
	return nil
}

// lanes shares out the steps. Until all have been built once, the plugins go in
// turn and so do the launchers, because each would otherwise compile the packages
// that they have in common. After that the work is mostly linking.
func (b *Builder) lanes() map[int][]int {
	cold := slices.ContainsFunc(b.steps, func(s step) bool { return !s.built() })
	lanes := map[int][]int{}
	for i, s := range b.steps {
		lane := 0
		if !cold {
			lane = i % runtime.GOMAXPROCS(0)
		} else if s.plugin {
			lane = 1
		}
		lanes[lane] = append(lanes[lane], i)
	}
	return lanes
}

type progress struct {
	builder *Builder
	mu      sync.Mutex
	counted int // the steps that were announced, or were too quick for it
}

func (p *progress) begin(s step) (done func()) {
	var announced, finished bool
	timer := time.AfterFunc(quietTime, func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		if !finished {
			p.counted, announced = p.counted+1, true
			fmt.Fprintf(p.builder.Progress, "[%d/%d] Building %s\n", p.counted, len(p.builder.steps), s.name)
		}
	})
	return func() {
		timer.Stop()
		p.mu.Lock()
		defer p.mu.Unlock()
		if finished = true; !announced {
			p.counted++
		}
	}
}

func (b *Builder) runStep(ctx context.Context, s step) error {
	toolchain := b.Toolchain
	toolchain.Env = slices.Concat(toolchain.Env, s.env)
	_, err := b.goWithModule(ctx, toolchain, "build", slices.Concat(b.flags(s), s.args)...)
	if failure, ok := errors.AsType[*GoError](err); ok {
		for _, part := range s.parts { // alone, one can tell which module is at fault
			if err := b.runStep(ctx, part); err != nil {
				return err
			}
		}
		return b.explain(s, failure)
	}
	return err
}

// flags returns those of go build for a step.
func (b *Builder) flags(s step) []string {
	ldflags := b.env.Flags.ldflags()
	if s.cFlags != nil {
		ldflags += " '-extldflags=" + strings.Join(s.cFlags, " ") + "'"
	}
	flags := []string{"-buildvcs=false", "-o", s.output} // asking git would relink on each commit
	if b.Debug {
		return append(flags, "-trimpath=false", "-gcflags=all=-N -l", "-ldflags="+strings.TrimSpace(ldflags+" -s=false -w=false"))
	}
	if b.env.OS == Web.OS {
		ldflags += " -s" // a player downloads it, and Go's own stacks need no symbols
	}
	// Plugins load only if they and their host agree on -trimpath. Leaving out
	// DWARF shortens compiling and linking.
	flags = append(flags, "-trimpath", strings.TrimSpace("-ldflags=-w "+ldflags))
	if b.env.Flags.get("gcflags") == "" {
		flags = append(flags, "-gcflags=all=-dwarf=false")
		if b.env.OS == Web.OS {
			flags = append(flags, smallDownload()...)
		}
	}
	return flags
}

// A CompileError is code that the compiler refused.
type CompileError struct {
	What   string // such as "Gem Combat"
	Output string // the compiler's, with a place on each line
	Cure   string
}

func (e *CompileError) Error() string {
	return fmt.Sprintf("%s does not compile:\n%s\n%s", e.What, e.Output, e.Cure)
}

// Is reports whether target is [Failed].
func (e *CompileError) Is(target error) bool { return target == Failed }

var (
	packageHeading = regexp.MustCompile(`(?m)^# (\S+).*\n`)
	badDeclaration = regexp.MustCompile(`facetmodule(\d*)\.Gem\b`)
)

func (b *Builder) explain(s step, failure *GoError) error {
	e := &CompileError{
		What: s.name, Output: strings.TrimSpace(packageHeading.ReplaceAllString(failure.Output, "")),
		Cure: "Correct that, and try again.",
	}
	if s.plugin {
		e.What = "Gem " + s.modules[0].Gem
	}
	if heading := packageHeading.FindStringSubmatch(failure.Output); heading != nil {
		for _, m := range s.modules {
			if heading[1] == m.Package || strings.HasPrefix(heading[1], m.Package+"/") {
				e.What = "Gem " + m.Gem
			}
		}
	}
	switch match := badDeclaration.FindStringSubmatch(failure.Output); {
	case match != nil && len(s.modules) > 0:
		m, index := s.modules[0], 0
		if _, err := fmt.Sscan(match[1], &index); err == nil && index < len(s.modules) {
			m = s.modules[index]
		}
		return m.problem(failure, fmt.Sprintf("package %s does not declare the module %s", m.Package, m.Name),
			fmt.Sprintf("add: var Gem = gem.Declare(%q, newModule)", m.Name))
	case !b.env.hasCgo() && strings.Contains(failure.Output, "build constraints exclude all Go files"):
		e.Cure = "If that package needs cgo, set CGO_ENABLED=1, and name a C compiler for the platform in CC."
	case b.vendorDir != "" && !packageHeading.MatchString(failure.Output):
		e.Cure = "If the vendor folder lacks a package, run facet sync and then go mod vendor, on a machine that can download it."
	}
	return e
}
