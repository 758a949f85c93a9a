package editor

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/facet-engine/facet/internal/format/prefabdoc"
	"github.com/facet-engine/facet/internal/tree"
	"github.com/facet-engine/facet/problem"
)

// Labels returns a name for each of some entities that tells it from all others.
// Where several share a name, that is a path such as "Shed › Crate (2)".
func (d *Document) Labels(keys ...Key) map[Key]string {
	labels, counts := map[Key]string{}, d.level.top.countNames()
	for _, key := range keys {
		if n := d.level.find(key); n != nil {
			labels[key] = n.labelAmong(counts)
		}
	}
	return labels
}

// label is for errors, since it reads the whole hierarchy.
func (n *node) label() string {
	top := n
	for top.Parent != nil {
		top = top.Parent
	}
	return n.labelAmong(top.countNames())
}

func (n *node) countNames() map[string]int {
	counts := map[string]int{}
	for below := range tree.All(n) {
		if below.data != nil {
			counts[below.data.Name]++
		}
	}
	return counts
}

// labelAmong climbs until it meets a name that only one entity has.
func (n *node) labelAmong(counts map[string]int) string {
	var steps []string
	for ; n != nil && n.data != nil; n = n.Parent {
		name := n.data.Name
		if counts[name] < 2 || n.Parent == nil {
			steps = append(steps, name)
			break
		}
		namesakes := slices.DeleteFunc(n.Parent.children(), func(other *node) bool { return other.data == nil || other.data.Name != name })
		if len(namesakes) > 1 {
			name = fmt.Sprintf("%s (%d)", name, slices.Index(namesakes, n)+1)
		}
		steps = append(steps, name)
	}
	slices.Reverse(steps)
	return strings.Join(steps, " › ")
}

// identify adds to each problem in err which entity it is of, where a name does not tell.
func (l *level) identify(err error) error {
	problems, _ := errors.AsType[problem.List](err)
	counts := l.top.countNames()
	for _, p := range problems {
		if cause, ok := errors.AsType[*prefabdoc.EntityError](p); ok {
			if n := l.find(Key(cause.Path)); n != nil && counts[n.data.Name] > 1 {
				p.Message += fmt.Sprintf(" (in %q)", n.labelAmong(counts))
			}
		}
	}
	return err
}
