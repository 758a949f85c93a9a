package settings

import (
	"errors"
	"io"
	"math"
	"os"
	"strconv"
	"strings"

	"github.com/facet-engine/facet/internal/format/jsondoc"
	"github.com/facet-engine/facet/problem"
)

const (
	setFlag    = "regset"
	removeFlag = "regremove"
	fileFlag   = "regset-file"
)

// Overrides are a command line's --regset, --regremove and --regset-file flags, in
// the order given. The zero value and nil have none.
type Overrides struct {
	// Stdin is what --regset-file=- reads, once. If it is nil, that is os.Stdin.
	Stdin io.Reader

	given []override
	piped []byte
}

type override struct{ flag, argument string }

// A FlagSet is that of package flag or of spf13/pflag.
type FlagSet interface {
	Func(name, usage string, set func(argument string) error)
}

// AddFlags defines the three flags, which fill o as they are parsed.
func (o *Overrides) AddFlags(flags FlagSet) {
	define := func(name, usage string) {
		flags.Func(name, usage, func(argument string) error {
			switch {
			case name == setFlag && !strings.ContainsAny(argument, "=:"):
				return errors.New("it has no value; write it like /Weather/Rain=0.5")
			case strings.TrimSpace(argument) == "":
				return errors.New("it is empty")
			}
			o.given = append(o.given, override{name, argument})
			return nil
		})
	}
	define(setFlag, "set a setting, as `POINTER=VALUE` (repeatable)")
	define(removeFlag, "remove the setting at `POINTER` (repeatable)")
	define(fileFlag, "merge a settings `FILE[::POINTER]`, or - for standard input (repeatable)")
}

// Args returns the flags as arguments for another process.
func (o *Overrides) Args() []string {
	if o == nil {
		return nil
	}
	args := make([]string, len(o.given))
	for i, each := range o.given {
		args[i] = "--" + each.flag + "=" + each.argument
	}
	return args
}

// Apply carries out the flags on r, in order. One that fails does not stop the
// others, and removing what is not there is only a warning.
func (o *Overrides) Apply(r *Registry) problem.List {
	if o == nil {
		return nil
	}
	var problems problem.List
	for _, each := range o.given {
		var err error
		switch each.flag {
		case setFlag:
			err = r.regset(each.argument)
		case removeFlag:
			err = r.Remove(flagPointer(each.argument))
		case fileFlag:
			err = o.mergeFile(r, each.argument, func(p *problem.Problem) { problems = append(problems, p) })
		}
		if err == nil {
			continue
		}
		p := asProblem(err)
		if p.Position.File == "" {
			p.Position.File = "--" + each.flag
		}
		if p.Code == NoSuchSetting {
			p.Severity = problem.Warning
		}
		problems = append(problems, p)
	}
	return problems
}

func (o *Overrides) mergeFile(r *Registry, argument string, warn func(*problem.Problem)) error {
	path, anchor, _ := strings.Cut(argument, "::")
	if path != "-" {
		return r.mergeFile(Source{Path: path}, flagPointer(anchor), warn)
	}
	if o.piped == nil {
		input := o.Stdin
		if input == nil {
			input = os.Stdin
		}
		var err error
		if o.piped, err = io.ReadAll(io.LimitReader(input, jsondoc.MaxSize+1)); err != nil {
			return err
		}
	}
	return r.merge(Source{Path: path, Name: "standard input"}, o.piped, flagPointer(anchor), warn)
}

// flagPointer supplies the leading slash that a pointer in a flag may lack.
func flagPointer(text string) string {
	if text = strings.TrimSpace(text); text == "" {
		return ""
	}
	return "/" + strings.TrimPrefix(text, "/")
}

func (r *Registry) regset(argument string) error {
	cut := strings.IndexAny(argument, "=:")
	path, err := parsePointer(flagPointer(argument[:cut]))
	if err != nil {
		return err
	}
	value := flagValue(strings.TrimSpace(argument[cut+1:])).SetOrigin("--" + setFlag)
	return r.change(func(root *jsondoc.Node) error { return put(root, path, value) })
}

// flagValue returns the first that fits of a boolean, an integer in C's notation,
// a float and a string.
func flagValue(text string) *jsondoc.Node {
	if text == "true" || text == "false" {
		return jsondoc.NewBool(text == "true")
	}
	// Go's notation has underscores and the prefixes 0b and 0o, which C's lacks.
	digits := strings.ToLower(strings.TrimLeft(text, "+-"))
	if strings.Contains(digits, "_") || strings.HasPrefix(digits, "0b") || strings.HasPrefix(digits, "0o") {
		return jsondoc.NewString(text)
	}
	if v, err := strconv.ParseInt(text, 0, 64); err == nil {
		return jsondoc.NewInt(v)
	}
	if v, err := strconv.ParseUint(strings.TrimPrefix(text, "+"), 0, 64); err == nil {
		return jsondoc.NewUint(v)
	}
	if v, err := strconv.ParseFloat(text, 64); err == nil && !math.IsInf(v, 0) && !math.IsNaN(v) {
		return jsondoc.NewFloat(v)
	}
	return jsondoc.NewString(text)
}
