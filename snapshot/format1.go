package snapshot

import (
	"time"

	"github.com/facet-engine/facet/entity/image"
	"github.com/facet-engine/facet/internal/values"
	"github.com/facet-engine/facet/tick"
)

// A content1 is one world in format 1, which listed the chunks that entities were
// stored in, and had a place of its own for the clock. Its fields must never change.
type content1 struct {
	Random            []byte
	Generations, Free []uint32
	Names             []string
	Compositions      []struct {
		Parts []struct {
			Type   int
			ID     uint64
			Serial uint32
		}
		LastSerial uint32
		System     bool
	}
	Entities []struct {
		Index             uint32
		Name, Composition int
		State             image.State
		Home              place1 // the row that it was born in
		Loose             int
	}
	Layouts [][]int
	Chunks  []struct{ Layout, Rows int }
	Open    []int
	Vacated []place1
	Buses   []image.Bus

	Clock clock1
	Types []savedType
}

type place1 struct{ Chunk, Row int }

type clock1 struct {
	Now, Delta time.Duration
	Frame      uint64
	HadTimers  bool
	Timers     []struct {
		Owner                image.Owner
		Name                 string
		Due, Delay, Interval time.Duration
		Repeats              bool
		Serial               uint64
		Remembered           bool
	}
}

func readFormat1(d *values.Decoder) (entries []entry[content]) {
	var old []entry[content1]
	d.Read(values.Compile(describe[[]entry[content1]]()), values.Pointer(&old))
	for _, e := range old {
		entries = append(entries, entry[content]{e.Name, e.Labels, e.Content.migrate()})
	}
	return entries
}

// migrate passes on what is invalid, for content.check to refuse.
func (c *content1) migrate() content {
	w := image.World{Random: c.Random, Generations: c.Generations, Free: c.Free, Names: c.Names, Buses: c.Buses, Sections: []int{len(c.Types)}}
	for _, old := range c.Compositions {
		composition, counts := image.Composition{System: old.System}, map[int]uint16{}
		for _, p := range old.Parts {
			composition.Parts = append(composition.Parts, image.Part{Type: p.Type, ID: p.ID, Serial: p.Serial, Nth: counts[p.Type]})
			counts[p.Type]++
		}
		w.Compositions = append(w.Compositions, composition)
	}

	starts, rows := make([]int, len(c.Chunks)), map[int]int{}
	for i, chunk := range c.Chunks {
		starts[i] = rows[chunk.Layout]
		rows[chunk.Layout] += chunk.Rows
	}
	groups := map[int]int{} // only of the layouts that are in use, since a missing type may have had the others
	place := func(p place1) image.Place {
		if uint(p.Chunk) >= uint(len(c.Chunks)) || uint(c.Chunks[p.Chunk].Layout) >= uint(len(c.Layouts)) {
			return image.Place{Group: -1}
		}
		layout := c.Chunks[p.Chunk].Layout
		if _, known := groups[layout]; !known {
			groups[layout], w.Groups = len(w.Groups), append(w.Groups, c.Layouts[layout])
		}
		return image.Place{Group: groups[layout], Row: starts[p.Chunk] + p.Row}
	}
	for _, old := range c.Entities {
		e := image.Entity{Index: old.Index, Name: old.Name, Composition: old.Composition, State: old.State}
		if uint(old.Composition) < uint(len(c.Compositions)) && !c.Compositions[old.Composition].System {
			e.Place = place(old.Home)
		}
		w.Entities = append(w.Entities, e)
	}
	for _, p := range c.Vacated {
		w.Vacated = append(w.Vacated, place(p))
	}

	d, clock := tick.Section.Descriptor(), describe[clock1]()
	section := savedType{UUID: d.UUID, Name: d.Name, Shape: shapeOf(clock), Values: values.Compile(clock).Append(nil, values.Pointer(&c.Clock))}
	return content{w, append(c.Types, section)}
}
