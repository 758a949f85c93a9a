package prefabdoc

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
)

// WriteTree writes the hierarchy for people, an entity a line, with the
// components that a user added. Keys adds the pointer of each.
func (p *Prefab) WriteTree(w io.Writer, keys bool) error {
	children := map[*Entity][]*Entity{}
	for _, e := range p.Entities {
		children[e.Parent] = append(children[e.Parent], e)
	}
	out := bufio.NewWriter(w)
	var write func(e *Entity, depth int)
	write = func(e *Entity, depth int) {
		const maxIndent = 64 // or a long chain would print its length squared
		indent := strings.Repeat("  ", min(depth, maxIndent))
		writeEntity(out, e, indent, keys)
		for _, child := range p.inOrder(e, children[e]) {
			write(child, depth+1)
		}
		if !e.Container {
			return
		}
		for _, in := range e.Instance.Instances {
			if in.Absent {
				fmt.Fprintf(out, "%s  %s (%s, not loaded)\n", indent, in.Alias, in.Source)
			}
		}
	}
	for _, root := range children[nil] {
		write(root, 0)
	}
	return out.Flush()
}

// inOrder sorts e's children for display: those that its order lists, then the rest.
func (p *Prefab) inOrder(e *Entity, children []*Entity) []*Entity {
	order := p.ChildOrder(e)
	rank := make(map[*Entity]int, len(order))
	for i, child := range order {
		rank[child] = i - len(order)
	}
	slices.SortStableFunc(children, func(a, b *Entity) int { return cmp.Compare(rank[a], rank[b]) })
	return children
}

func writeEntity(out *bufio.Writer, e *Entity, indent string, keys bool) {
	var marks, names []string
	if e.Container && e.Instance.Parent != nil {
		marks = append(marks, e.Instance.Source)
	}
	if e.EditorOnly {
		marks = append(marks, "editor-only")
	}
	if !e.Active {
		marks = append(marks, "inactive")
	}
	line := indent + e.Name
	if marks != nil {
		line += " (" + strings.Join(marks, ", ") + ")"
	}
	for _, c := range e.Components {
		name := c.TypeName + [...]string{Live: "", Pending: " (pending)", Disabled: " (disabled)"}[c.State]
		if keys {
			pointer := slices.Concat(e.Pointer(), c.Pointer())
			if c.Fields != c.Stored {
				pointer = append(pointer, TemplateMember)
			}
			name = fmt.Sprintf("\n%s  - %s  %s", indent, name, pointer)
		}
		if !c.Bookkeeping {
			names = append(names, name)
		}
	}
	switch {
	case keys:
		line += "  " + e.Pointer().String() + strings.Join(names, "")
	case names != nil:
		line += ": " + strings.Join(names, ", ")
	}
	fmt.Fprintln(out, line)
}
