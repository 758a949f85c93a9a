package wire

import (
	"time"

	"github.com/facet-engine/facet/entity"
)

// Changes is what an update has besides differences. It is sent reliably, but for
// one that holds only a call which may be lost.
type Changes struct {
	// Frame and LastInput are as in an [Update].
	Frame, LastInput uint32
	List             []Change
}

// A Change is one of the types in this file.
type Change interface{ Append(b []byte) []byte }

const (
	opPrefab = iota + 1
	opType
	opShow
	opHide
	opCall
	opClock
	opSeat
)

// A Prefab gives a prefab the next number on this link, counting from 1.
type Prefab struct {
	Ref  string
	Hash uint64
}

// A Type gives a component type the next number on this link, counting from 0.
type Type struct{ UUID string }

// A Show describes an entity that has come into view, or whose description has changed.
type Show struct {
	ID, Parent entity.ID
	Owner      uint32
	Active     bool
	// Level marks the root of a level, and System a system component's entity.
	Level, System bool
	// Prefab is zero for an entity made in code. Root and Place are as in a prefab.Origin.
	Prefab uint32
	Root   entity.ID
	Place  uint32
	// Name is empty, and Parts nil, if they are the prefab's.
	Name  string
	Parts []Part
	// State is the difference from what the prefab and the types' defaults give.
	State []byte
}

// A Part is one component of a [Show].
type Part struct {
	Type uint32
	ID   entity.ComponentID
}

// A Hide says that an entity has left the view, or has been destroyed.
type Hide struct {
	ID        entity.ID
	Destroyed bool
}

// A Call is an RPC or an event. From a client it is a message by itself.
type Call struct {
	// Name is the hash of its name, and Form that of its route and its argument's type.
	Name, Form uint32
	Entity     entity.ID
	Argument   []byte
}

// A Clock is the server's time. It is sent when that has done other than go on.
type Clock struct {
	Elapsed time.Duration
	Frame   uint64
	Paused  bool
}

// A Seat tells of a player.
type Seat struct {
	Player     uint32
	Name       string
	Away, Left bool
	Avatar     entity.ID
}

// Append appends the change.
func (p Prefab) Append(b []byte) []byte {
	return AppendFixed64(AppendBytes(append(b, opPrefab), p.Ref), p.Hash)
}

// Append appends the change.
func (t Type) Append(b []byte) []byte { return AppendBytes(append(b, opType), t.UUID) }

const (
	showActive = 1 << iota
	showLevel
	showSystem
	showParts
)

func flag(set bool, bit byte) byte {
	if set {
		return bit
	}
	return 0
}

// Append appends the change.
func (s Show) Append(b []byte) []byte {
	b = append(b, opShow, flag(s.Active, showActive)|flag(s.Level, showLevel)|flag(s.System, showSystem)|flag(s.Parts != nil, showParts))
	b = AppendUint(AppendUint(AppendID(AppendID(b, s.ID), s.Parent), s.Owner), s.Prefab)
	if s.Prefab != 0 {
		b = AppendUint(AppendID(b, s.Root), s.Place)
	}
	if b = AppendBytes(b, s.Name); s.Parts != nil {
		b = AppendUint(b, len(s.Parts))
		for _, p := range s.Parts {
			b = AppendUint(AppendUint(b, p.Type), p.ID)
		}
	}
	return AppendBytes(b, s.State)
}

func readShow(r *Reader) Show {
	flags := r.Byte()
	s := Show{
		Active: flags&showActive != 0, Level: flags&showLevel != 0, System: flags&showSystem != 0,
		ID: r.ID(), Parent: r.ID(), Owner: r.Uint32(), Prefab: r.Uint32(),
	}
	if s.Prefab != 0 {
		s.Root, s.Place = r.ID(), r.Uint32()
	}
	if s.Name = r.Text(); flags&showParts != 0 {
		s.Parts = make([]Part, min(r.Count(), entity.MaxComponents))
		for i := range s.Parts {
			s.Parts[i] = Part{r.Uint32(), entity.ComponentID(r.Uint())}
		}
	}
	s.State = r.Bytes()
	return s
}

// Append appends the change.
func (h Hide) Append(b []byte) []byte {
	return AppendBool(AppendID(append(b, opHide), h.ID), h.Destroyed)
}

// Append appends the change.
func (c Call) Append(b []byte) []byte { return c.appendAfter(append(b, opCall)) }

// AppendMessage appends the call as a client's message.
func (c Call) AppendMessage(b []byte) []byte { return c.appendAfter(append(b, byte(KindCall))) }

func (c Call) appendAfter(b []byte) []byte {
	return AppendBytes(AppendID(AppendFixed64(b, uint64(c.Name)<<32|uint64(c.Form)), c.Entity), c.Argument)
}

func readCall(r *Reader) Call {
	hashes := r.Fixed64()
	return Call{Name: uint32(hashes >> 32), Form: uint32(hashes), Entity: r.ID(), Argument: r.Bytes()}
}

// DecodeCall reads a client's [Call].
func DecodeCall(data []byte) (Call, error) {
	r := NewReader(data)
	c := readCall(&r)
	return c, r.End()
}

// Append appends the change.
func (c Clock) Append(b []byte) []byte {
	return AppendBool(AppendUint(AppendInt(append(b, opClock), int64(c.Elapsed)), c.Frame), c.Paused)
}

// Append appends the change.
func (s Seat) Append(b []byte) []byte {
	return AppendID(AppendBool(AppendBool(AppendBytes(AppendUint(append(b, opSeat), s.Player), s.Name), s.Away), s.Left), s.Avatar)
}

// AppendChanges appends the head of a [Changes], after which each change appends itself.
func AppendChanges(b []byte, frame, lastInput uint32) []byte {
	return AppendUint(AppendUint(append(b, byte(KindChanges)), frame), lastInput)
}

// DecodeChanges reads a [Changes].
func DecodeChanges(data []byte) (Changes, error) {
	r := NewReader(data)
	c := Changes{Frame: r.Uint32(), LastInput: r.Uint32()}
	for r.Len() > 0 {
		c.List = append(c.List, readChange(&r))
	}
	return c, r.End()
}

func readChange(r *Reader) Change {
	switch r.Byte() {
	case opPrefab:
		return Prefab{r.Text(), r.Fixed64()}
	case opType:
		return Type{r.Text()}
	case opShow:
		return readShow(r)
	case opHide:
		return Hide{r.ID(), r.Bool()}
	case opCall:
		return readCall(r)
	case opClock:
		return Clock{time.Duration(r.Int()), r.Uint(), r.Bool()}
	case opSeat:
		return Seat{r.Uint32(), r.Text(), r.Bool(), r.Bool(), r.ID()}
	default:
		r.Fail()
		return nil
	}
}

// AppendID appends an id's two halves, each of which is small.
func AppendID(b []byte, id entity.ID) []byte {
	return AppendUint(AppendUint(b, uint32(id)), uint32(id>>32))
}

// ID reads what [AppendID] wrote.
func (r *Reader) ID() entity.ID { return entity.ID(r.Uint32()) | entity.ID(r.Uint32())<<32 }
