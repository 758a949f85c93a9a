package wire

// History is how many states of an entity both sides keep. A difference is from one of them.
const History = 32

// An Update is the head of a packet of differences. Each entity follows as an [Entry]
// and its difference. An update may take several packets.
type Update struct {
	// Packet counts a link's packets from 1.
	Packet uint32
	// Frame is the server's.
	Frame uint32
	// LastInput numbers the latest command that the server had run.
	LastInput uint32
	// RoundTrip is the server's estimate, in milliseconds.
	RoundTrip uint32
	// Owned is set in the packet that has the last of the changes to the player's own
	// entities, which come first. It counts the update's packets so far.
	Owned uint32
	// Whole is set if every change is in this packet.
	Whole bool
}

// MaxUpdateHead is the most bytes that [Update.Append] writes.
const MaxUpdateHead = 27

// Append appends the head.
func (u Update) Append(b []byte) []byte {
	b = AppendUint(AppendUint(append(b, byte(KindUpdate)), u.Packet), u.Frame)
	return AppendBool(AppendUint(AppendUint(AppendUint(b, u.LastInput), u.RoundTrip), u.Owned), u.Whole)
}

// ReadUpdate reads the head.
func ReadUpdate(r *Reader) Update {
	return Update{Packet: r.Uint32(), Frame: r.Uint32(), LastInput: r.Uint32(), RoundTrip: r.Uint32(), Owned: r.Uint32(), Whole: r.Bool()}
}

// An Entry says whose difference follows, and from what. It is written relative to
// the entry before, which for most entities leaves one byte.
type Entry struct {
	// Index is that of the entity's id on the server.
	Index uint32
	// Age is the number of frames since the client was sent the state to start from.
	Age uint32
	// FromZero starts from nothing instead. Age is then that of the entity's [Show].
	FromZero bool
	// Blobs is set if the difference has any.
	Blobs bool
}

// MaxEntry is the most bytes that [Entry.Append] writes.
const MaxEntry = 11

const (
	sameAge = iota
	newAge
	fromZero
	backwards // the entry that follows counts from index 0

	modeMask  = 3
	blobsFlag = 4
	gapShift  = 3
)

// Append appends the entry that follows another, or the zero one.
func (e Entry) Append(b []byte, before Entry) []byte {
	if e.Index < before.Index {
		b, before.Index = append(b, backwards), 0
	}
	head := (e.Index - before.Index) << gapShift
	if e.Blobs {
		head |= blobsFlag
	}
	switch {
	case e.FromZero:
		return AppendUint(AppendUint(b, head|fromZero), e.Age)
	case e.Age != before.Age:
		return AppendUint(AppendUint(b, head|newAge), e.Age)
	default:
		return AppendUint(b, head)
	}
}

// Short returns the one byte that [Entry.Append] would append, if that is all.
func (e Entry) Short(before Entry) (head byte, ok bool) {
	gap := e.Index - before.Index
	return byte(gap << gapShift), gap < 1<<(7-gapShift) && e.Age == before.Age && !e.FromZero && !e.Blobs
}

// ReadEntry reads the entry that follows another, or the zero one.
func ReadEntry(r *Reader, before Entry) Entry {
	head := r.Uint32()
	if head == backwards {
		head, before.Index = r.Uint32(), 0
	}
	e := Entry{Index: before.Index + head>>gapShift, Age: before.Age, FromZero: head&modeMask == fromZero, Blobs: head&blobsFlag != 0}
	if head&modeMask != sameAge {
		e.Age = r.Uint32()
	}
	return e
}
