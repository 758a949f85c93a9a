package build

import (
	"cmp"
	"context"
	"debug/elf"
	"fmt"
	"maps"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// sharesExecutable reports whether other C modules are linked in beside this one,
// on a platform where [Builder.isolate] can keep them apart.
func (b *Builder) sharesExecutable(c cModule) bool {
	return b.env.OS != "windows" && b.env.OS != "darwin" &&
		slices.ContainsFunc(b.cModules, func(other cModule) bool { return other.library == "" && other.dir != c.dir })
}

// isolate joins a module's objects and static libraries into one object, and gives
// its symbols the module's prefix. Of two inline functions or library members with
// one name, the linker would otherwise keep one for both Gems, and say nothing.
func (b *Builder) isolate(ctx context.Context, c cModule, objects []string) ([]string, error) {
	inputs := slices.Concat(objects, slices.DeleteFunc(c.linkedFiles(), func(file string) bool { return filepath.Ext(file) != ".a" }))
	compiler := b.compiler(false)
	join := cJob{module: c, output: filepath.Join(c.dir, "joined.o"), inputs: inputs, command: slices.Concat(compiler, []string{"-r", "-nostdlib"}, inputs)}
	if err := join.run(ctx); err != nil {
		return nil, err
	}
	symbols, err := definedSymbols(join.output)
	if err != nil {
		return nil, err
	}
	var renames strings.Builder
	for _, name := range symbols {
		if !strings.HasPrefix(name, c.EntryPrefix()) {
			fmt.Fprintf(&renames, "%s %s.%s\n", name, c.EntryPrefix(), name)
		}
	}
	list := filepath.Join(c.dir, "renames")
	if err := writeIfChanged(list, []byte(renames.String())); err != nil {
		return nil, err
	}
	// A cross-compiler has an objcopy of its own.
	objcopy, _ := exec.CommandContext(ctx, compiler[0], append(compiler[1:], "-print-prog-name=objcopy")...).Output()
	rename := cJob{
		module: c, output: filepath.Join(c.dir, "isolated.o"), inputs: []string{join.output}, outputLast: true,
		command: []string{cmp.Or(strings.TrimSpace(string(objcopy)), "objcopy"), "--redefine-syms=" + list, join.output},
	}
	return []string{rename.output}, rename.run(ctx)
}

// definedSymbols returns the names by which the linker could merge an object's
// code with another's: its global symbols, and those that name groups of sections.
func definedSymbols(object string) ([]string, error) {
	file, err := elf.Open(object)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	symbols, err := file.Symbols()
	names := map[string]bool{}
	for _, s := range symbols {
		if s.Section != elf.SHN_UNDEF && elf.ST_BIND(s.Info) != elf.STB_LOCAL {
			names[s.Name] = true
		}
	}
	for _, section := range file.Sections {
		// The list of symbols leaves out the one at index 0.
		if i := int(section.Info) - 1; section.Type == elf.SHT_GROUP && 0 <= i && i < len(symbols) && symbols[i].Name != "" {
			names[symbols[i].Name] = true
		}
	}
	return slices.Sorted(maps.Keys(names)), err
}
