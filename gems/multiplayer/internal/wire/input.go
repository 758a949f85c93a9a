package wire

import "math/bits"

const (
	// FrameSize is that of an input.Frame's bytes.
	FrameSize = 52
	// MaxCommands is how many of the latest commands one message repeats, so that
	// a lost message costs nothing.
	MaxCommands = 16
	// Subframes is the parts of a frame that [Command.View] counts.
	Subframes = 16

	wordSize = 4
)

// A Command is a player's input in one frame.
type Command struct {
	Frame [FrameSize]byte
	// View is the moment of the server's that the player was looking at.
	View uint64
}

// An Ack says which packets of updates a client has taken in.
type Ack struct {
	Latest uint32
	// Before has bit i set for packet Latest-1-i.
	Before uint64
	// Held is the number of frames since Latest came, which are not the line's doing.
	Held uint32
}

// An Input is what a client sends with each update's worth of frames.
type Input struct {
	Ack         Ack
	Corrections uint32
	// Last numbers the last of the commands, counting from 1.
	Last     uint32
	Commands []Command
}

// Append appends the message. Each command has only the words that differ from the one before.
func (in *Input) Append(b []byte) []byte {
	b = AppendUint(AppendUint(AppendUint(append(b, byte(KindInput)), in.Ack.Latest), ^in.Ack.Before), in.Ack.Held)
	b = AppendUint(AppendUint(AppendUint(b, in.Corrections), in.Last), len(in.Commands))
	var before Command
	for _, c := range in.Commands {
		var changed uint32
		for i := 0; i < FrameSize; i += wordSize {
			if [wordSize]byte(c.Frame[i:]) != [wordSize]byte(before.Frame[i:]) {
				changed |= 1 << (i / wordSize)
			}
		}
		b = AppendUint(AppendInt(b, int64(c.View-before.View)), changed)
		for ; changed != 0; changed &= changed - 1 {
			b = append(b, c.Frame[bits.TrailingZeros32(changed)*wordSize:][:wordSize]...)
		}
		before = c
	}
	return b
}

// Decode reads an [Input], and reuses the memory of its commands.
func (in *Input) Decode(data []byte) error {
	r := NewReader(data)
	in.Ack = Ack{Latest: r.Uint32(), Before: ^r.Uint(), Held: r.Uint32()}
	in.Corrections, in.Last, in.Commands = r.Uint32(), r.Uint32(), in.Commands[:0]
	var c Command
	for range r.UintUpTo(min(MaxCommands, uint64(in.Last))) {
		c.View += uint64(r.Int())
		for changed := r.UintUpTo(1<<(FrameSize/wordSize) - 1); changed != 0; changed &= changed - 1 {
			copy(c.Frame[bits.TrailingZeros64(changed)*wordSize:], r.Take(wordSize))
		}
		in.Commands = append(in.Commands, c)
	}
	return r.End()
}
