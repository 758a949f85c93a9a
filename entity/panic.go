package entity

import (
	"fmt"
	"path"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/facet-engine/facet/ebus"
)

// A PanicError is a recovered panic.
type PanicError struct {
	Value any
	Place string // the file and line that panicked
	Stack []byte
	// Loop lists the funcs that call each other, if Value is an [*ebus.DepthError].
	Loop []string
}

// recovered returns the value from recover as an error that says where the panic
// began. Call it from the deferred function that recovered.
func recovered(value any) *PanicError {
	if passedOn, ok := value.(*PanicError); ok {
		return passedOn // from another goroutine, whose place and stack are the ones that matter
	}
	err, frames := &PanicError{Value: value, Stack: debug.Stack()}, panicFrames()
	if _, endless := value.(*ebus.DepthError); endless {
		frames = loopIn(frames)
		for _, frame := range slices.Backward(frames) {
			err.Loop = append(err.Loop, fmt.Sprintf("%s (%s:%d)", path.Base(frame.Function), frame.File, frame.Line))
		}
	}
	if len(frames) > 0 {
		err.Place = fmt.Sprintf("%s:%d", frames[0].File, frames[0].Line)
	}
	return err
}

// panicFrames returns the innermost calls that led to the panic being recovered,
// without those of Go's runtime.
func panicFrames() (found []runtime.Frame) {
	callers := make([]uintptr, 256)
	frames := runtime.CallersFrames(callers[:runtime.Callers(0, callers)])
	for more, panicking := true, false; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		panicking = panicking || frame.Function == "runtime.gopanic"
		if panicking && !strings.HasPrefix(frame.Function, "runtime.") && !strings.HasPrefix(frame.Function, "internal/") {
			found = append(found, frame)
		}
	}
	return found
}

// loopIn returns one turn of a recursion through buses, in the user's code: the
// line at which each func calls the next.
func loopIn(frames []runtime.Frame) (loop []runtime.Frame) {
	_, file, _, _ := runtime.Caller(0)
	engine := path.Dir(path.Dir(file)) // by file, since inlined code takes its caller's name
	ours := []string{engine + "/entity", engine + "/ebus", engine + "/transform"}
	enclosing := "" // the func of the loop whose body was the last frame
	for _, frame := range frames {
		if slices.Contains(ours, path.Dir(frame.File)) && !strings.HasSuffix(frame.File, "_test.go") || strings.HasPrefix(frame.Function, "reflect.") {
			continue
		}
		name, _, isBody := strings.Cut(frame.Function, "-range")
		seen := func(f runtime.Frame) bool { return f.Function == name && f.Line == frame.Line }
		switch frame.Function = name; {
		case name == enclosing || len(loop) == 0 && !isBody: // a loop's own line, where its body has the call
		case slices.ContainsFunc(loop, seen):
			return loop
		default:
			loop = append(loop, frame)
		}
		if enclosing = ""; isBody {
			enclosing = name
		}
	}
	return loop
}

func (e *PanicError) Error() string {
	text := fmt.Sprintf("panic at %s: %v", e.Place, e.Value)
	if len(e.Loop) > 0 {
		text += "; the loop is " + strings.Join(e.Loop, " > ")
	}
	return text
}

// Unwrap returns the panic's value if that is an error.
func (e *PanicError) Unwrap() error {
	err, _ := e.Value.(error)
	return err
}

// Catch calls f, and returns its panic as a [*PanicError]. It is the guard round
// all code of a user.
func Catch(f func()) (err error) {
	defer func() {
		if value := recover(); value != nil {
			err = recovered(value)
		}
	}()
	f()
	return nil
}
