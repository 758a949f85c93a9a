package profile

import (
	"bufio"
	"encoding/json"
	"io"
	"time"

	"github.com/facet-engine/facet/app"
)

// MaxTraceEvents keeps a trace to about 200 MB, which Perfetto still opens.
const MaxTraceEvents = 2_000_000

// A Trace writes frames in the JSON array form of Chrome's trace event format.
type Trace struct {
	out    *bufio.Writer
	start  time.Time
	events int
}

type event struct {
	Name     string         `json:"name"`
	Phase    string         `json:"ph"`
	Time     float64        `json:"ts"` // microseconds
	Duration float64        `json:"dur"`
	Process  int            `json:"pid"`
	Thread   int            `json:"tid"`
	Args     map[string]any `json:"args,omitempty"`
}

// NewTrace starts a trace.
func NewTrace(to io.Writer) *Trace {
	t := &Trace{out: bufio.NewWriter(to), start: time.Now()}
	t.write("[")
	return t
}

// Full reports whether later frames were left out.
func (t *Trace) Full() bool { return t.events >= MaxTraceEvents }

// Close ends the trace, and returns the first error in writing it.
func (t *Trace) Close() error {
	t.write("\n]\n")
	return t.out.Flush()
}

func (t *Trace) nameThread(thread int, name string) {
	t.emit(event{Name: "thread_name", Phase: "M", Thread: thread, Args: map[string]any{"name": "world " + name}})
}

func (t *Trace) add(thread int, f app.Frame, spans []span) {
	if t.Full() {
		return
	}
	slice := func(name string, start time.Time, length time.Duration, args map[string]any) {
		t.emit(event{Name: name, Phase: "X", Time: micro(start.Sub(t.start)), Duration: micro(length), Thread: thread, Args: args})
	}
	slice("frame", f.Start, f.Duration, nil)
	for _, s := range spans {
		slice(s.name(), s.Start, s.Duration, map[string]any{"calls": s.calls})
	}
}

func micro(d time.Duration) float64 { return float64(d) / float64(time.Microsecond) }

func (t *Trace) emit(e event) {
	e.Process = 1
	text, _ := json.Marshal(e) // strings and finite numbers cannot fail
	if t.events++; t.events > 1 {
		t.write(",")
	}
	t.write("\n" + string(text))
}

func (t *Trace) write(text string) { _, _ = t.out.WriteString(text) } // Flush returns the error
