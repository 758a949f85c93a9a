package jsondoc

import (
	"slices"
	"strings"
)

// A rewriter writes a changed tree, copying from the file wherever it agrees
// with the tree that the file holds.
type rewriter struct {
	text   string
	blank  string // text with its comments as spaces
	layout layout
	out    []byte
}

// A place says how a value stands in the file.
type place struct {
	margin  string // the indentation of its line
	ownLine bool   // whether its new children get lines of their own
}

// after returns the place of a child that gap precedes, in a container at p.
func (p place) after(gap string) place {
	if margin, ok := marginAfter(gap); ok {
		return place{margin, true}
	}
	return place{margin: p.margin}
}

func (w *rewriter) write(text string) { w.out = append(w.out, text...) }

func (w *rewriter) layoutAt(at place) layout {
	l := w.layout
	if !at.ownLine {
		l.newline = ""
	}
	return l
}

func (w *rewriter) value(old, now *Node, at place) {
	if old.kind != now.Kind() || old.text != now.text {
		w.out = w.layoutAt(at).appendValue(w.out, now, at.margin)
		return
	}
	before := old.winners()
	if !sameShape(old.kind, before, now.children) {
		w.rearrange(old, now, at)
		return
	}
	from := old.start
	for i, child := range before {
		w.write(w.text[from:child.start])
		w.value(child, now.children[i], at.after(w.text[from:child.nameAt]))
		from = child.end
	}
	w.write(w.text[from:old.end])
}

// sameShape reports whether each child stands where its counterpart stood.
func sameShape(kind Kind, before, after []*Node) bool {
	return slices.EqualFunc(before, after, func(old, now *Node) bool {
		if kind == Object {
			return old.name == now.name
		}
		return now.source != old.source || now.start == old.start
	})
}

// counterparts returns, for each child of now, the position of the child of old
// that it continues, or -1. Members go by name. Elements go by the offset that
// they were read from, and one with none takes a free place after its neighbour.
func counterparts(old, now *Node) []int {
	byStart := make(map[int32]int, len(old.children))
	for i, child := range old.children {
		byStart[child.start] = i
	}
	claim := func(child *Node) int {
		if child != nil && child.source == old.source {
			if i, free := byStart[child.start]; free {
				delete(byStart, child.start)
				return i
			}
		}
		return -1
	}
	match := make([]int, len(now.children))
	for i, child := range now.children {
		if old.kind == Object {
			child = old.Get(child.name)
		}
		match[i] = claim(child)
	}
	if old.kind == Array {
		next := 0
		for i := range match {
			if match[i] < 0 {
				match[i] = claim(old.At(next))
			}
			if match[i] >= 0 {
				next = match[i] + 1
			}
		}
	}
	return match
}

// A frame is the text around a child, which moves with it.
type frame struct {
	lead     string // from the end of the line before
	preComma string
	trail    string // comments after it on its line
}

// A framing is the text of a container that is not its children or commas.
type framing struct {
	opening       string // comments after the opening bracket on its line
	frames        []frame
	closing       string
	trailingComma bool
}

func (w *rewriter) framingOf(n *Node) framing {
	f := framing{frames: make([]frame, len(n.children))}
	trail, from := &f.opening, int(n.start)+1
	// split gives the rest of the line to what came before and returns the remainder.
	split := func(to int) string {
		cut := from + max(strings.IndexAny(w.blank[from:to], "\r\n"), 0)
		*trail = w.text[from:cut]
		return w.text[cut:to]
	}
	for i, child := range n.children {
		f.frames[i].lead = split(int(child.nameAt))
		trail, from = &f.frames[i].trail, int(child.end)
		limit := n.end
		if next := n.At(i + 1); next != nil {
			limit = next.nameAt
		}
		comma := strings.IndexByte(w.blank[from:limit], ',')
		if f.trailingComma = comma >= 0; f.trailingComma {
			f.frames[i].preComma = w.text[from : from+comma]
			from += comma + 1
		}
	}
	f.closing = split(int(n.end) - 1)
	return f
}

// keepComments hands the comment lines above each removed child to what follows
// it, as they may be about more than that child.
func (f *framing) keepComments(match []int) {
	kept := make([]bool, len(f.frames))
	for _, i := range match {
		if i >= 0 {
			kept[i] = true
		}
	}
	var orphans strings.Builder
	adopt := func(gap *string, newline string) {
		if orphans.Len() > 0 {
			if strings.IndexAny(*gap, "\r\n") != 0 {
				orphans.WriteString(newline)
			}
			*gap = orphans.String() + *gap
			orphans.Reset()
		}
	}
	newline := ""
	for i := range f.frames {
		lead := f.frames[i].lead
		if kept[i] {
			adopt(&f.frames[i].lead, newline)
		} else if comments := strings.TrimRight(lead, whitespace); strings.IndexAny(comments, "\r\n") == 0 {
			newline = lead[:len(lead)-len(strings.TrimLeft(lead, "\r\n"))]
			orphans.WriteString(comments)
		}
	}
	adopt(&f.closing, newline)
}

// spacing returns what goes before a new child, first or later, of the container
// at the given place. It gives an empty container the closing line that it needs.
func (w *rewriter) spacing(f *framing, at place) (first, later string) {
	if len(f.frames) == 0 {
		if _, broken := marginAfter(f.closing); !broken {
			if !at.ownLine {
				return "", w.layout.space
			}
			f.closing = strings.TrimRight(f.closing, " \t") + w.layout.newline + at.margin
		}
		first = w.layout.newline + at.margin + w.layout.indent
		return first, first
	}
	like := func(lead string) string {
		if margin, ok := marginAfter(lead); ok {
			return w.layout.newline + margin
		}
		return lead[len(strings.TrimRight(lead, " \t")):]
	}
	first, later = like(f.frames[0].lead), like(f.frames[len(f.frames)-1].lead)
	if len(f.frames) == 1 && later == "" {
		later = w.layout.space
	}
	return first, later
}

// rearrange writes a container whose children were added, removed or moved.
func (w *rewriter) rearrange(old, now *Node, at place) {
	f, match := w.framingOf(old), counterparts(old, now)
	first, later := w.spacing(&f, at)
	f.keepComments(match)
	if len(match) == 0 && strings.Trim(f.opening+f.closing, whitespace) == "" {
		f.opening, f.closing = "", ""
	}
	w.write(w.text[old.start : old.start+1])
	w.write(f.opening)
	trail := f.opening
	for i, child := range now.children {
		around := frame{lead: later}
		if i == 0 {
			around.lead = first
		}
		if m := match[i]; m >= 0 {
			// A bare gap belongs to the first place, not to the child that was in it.
			if (m == 0) != (i == 0) && strings.Trim(f.frames[m].lead, whitespace) == "" {
				f.frames[m].lead = around.lead
			}
			around = f.frames[m]
		}
		w.continueAfter(trail, around.lead)
		here := at.after(around.lead)
		if was := old.At(match[i]); was != nil {
			w.write(w.text[was.nameAt:was.start])
			w.value(was, child, here)
		} else {
			w.out = w.layoutAt(here).appendChild(w.out, now.kind, child, here.margin)
		}
		w.write(around.preComma)
		if i < len(match)-1 || f.trailingComma {
			w.write(",")
		}
		trail = around.trail
		w.write(trail)
	}
	w.continueAfter(trail, f.closing)
	w.write(w.text[old.end-1 : old.end])
}

// continueAfter writes gap, on a new line if trail would comment it out.
func (w *rewriter) continueAfter(trail, gap string) {
	if strings.Contains(trail, "//") && strings.IndexAny(gap, "\r\n") != 0 {
		w.write(w.layout.newline)
	}
	w.write(gap)
}
