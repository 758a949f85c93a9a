package schema

import (
	"math"

	"github.com/facet-engine/facet/gems/multiplayer/internal/wire"
)

// A History holds the latest [wire.History] different states of an entity. They are
// numbered from 0, as its versions. One that never changes takes the room of one.
type History struct {
	// Version is that of the latest state.
	Version uint32

	width, blobWidth int
	slots            []int64
	blobs            []string
	spans            []Span
}

// A Span is the time in which a state is known to have held: frames on a client, and updates on a server.
type Span struct{ From, To uint32 }

// NewHistory begins with a copy of a state.
func NewHistory(s State, frame uint32) History {
	s = s.Clone()
	return History{width: len(s.Slots), blobWidth: len(s.Blobs), slots: s.Slots, blobs: s.Blobs, spans: []Span{{frame, frame}}}
}

// Holds reports whether a version is still kept.
func (h *History) Holds(version uint32) bool { return h.Version-version < uint32(len(h.spans)) }

// At returns a version that is kept. It is good until the next Push.
func (h *History) At(version uint32) State {
	i := int(version % wire.History)
	return State{h.slots[i*h.width:][:h.width], h.blobs[i*h.blobWidth:][:h.blobWidth]}
}

// Latest returns the latest version.
func (h *History) Latest() State { return h.At(h.Version) }

// Span returns the span of a version that is kept.
func (h *History) Span(version uint32) *Span { return &h.spans[version%wire.History] }

// Push adds a copy of a state, unless it is the latest one, and reports whether it did.
// The state before is known to have held until the frame still.
func (h *History) Push(s State, frame, still uint32) bool {
	last := h.Span(h.Version)
	if s.Equal(h.Latest()) {
		last.To = frame
		return false
	}
	last.To = max(last.To, still)
	if h.Version++; len(h.spans) < wire.History {
		h.slots, h.blobs, h.spans = append(h.slots, s.Slots...), append(h.blobs, s.Blobs...), append(h.spans, Span{frame, frame})
		return true
	}
	to := h.Latest()
	copy(to.Slots, s.Slots)
	copy(to.Blobs, s.Blobs)
	*h.Span(h.Version) = Span{frame, frame}
	return true
}

// Find returns the version that held in a frame, if it is kept and known to have.
func (h *History) Find(frame uint32) (version uint32, ok bool) {
	version = h.before(float64(frame))
	span := h.Span(version)
	return version, span.From <= frame && frame <= span.To
}

// before returns the latest version from before a moment, or else the oldest.
func (h *History) before(moment float64) uint32 {
	version := h.Version
	for float64(h.Span(version).From) > moment && h.Holds(version-1) {
		version--
	}
	return version
}

// A Blend is a moment between two states.
type Blend struct {
	From, To State
	// Version is that of From.
	Version uint32
	// Fraction is from 0 up to 1.
	Fraction float64
}

// Still returns the blend that is one state.
func Still(s State) Blend { return Blend{From: s, To: s} }

// Blend returns the entity at a moment.
func (h *History) Blend(moment float64) Blend {
	version := h.before(moment)
	b := Still(h.At(version))
	b.Version = version
	if start := float64(h.Span(version).To); version != h.Version && moment > start {
		if next := h.At(version + 1); next.Slots[jumpSlot] == b.From.Slots[jumpSlot] {
			b.To, b.Fraction = next, math.Min((moment-start)/(float64(h.Span(version+1).From)-start), 1)
		}
	}
	return b
}
