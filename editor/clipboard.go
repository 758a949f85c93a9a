package editor

import (
	"fmt"
	"slices"

	"github.com/facet-engine/facet/geom"
	"github.com/facet-engine/facet/internal/format/jsondoc"
	"github.com/facet-engine/facet/internal/format/prefabdoc"
)

// A Clipboard holds entities as they were when they were copied. It outlives their
// document, and can be pasted any number of times, into any document of the project.
type Clipboard struct {
	source string // of the document
	file   []byte // a prefab of the entities, whose references to all else are as they were
	root   Key    // the key of the document's container
	tops   []Key
	poses  []geom.Transform // of tops, in the world
}

// Copy returns entities with their descendants, for [Document.Paste]. It changes nothing.
func (d *Document) Copy(keys ...Key) (*Clipboard, error) {
	if err := d.idle(); err != nil {
		return nil, err
	}
	l := d.level
	s, err := l.selectTrees(keys)
	if err != nil {
		return nil, err
	}
	if len(s.tops) == 0 {
		return nil, fmt.Errorf("%w: select the entities to copy", ErrInvalid)
	}
	holder, err := emptyLevel(l.loader, l.source)
	if err != nil {
		return nil, err
	}
	c, err := holder.copyIn(l, s, func(outside Key) Key { return outside })
	if err == nil {
		err = holder.finish(0)
	}
	if err != nil {
		return nil, err
	}
	clip := &Clipboard{source: l.source, file: holder.bytes(), root: l.containerKey()}
	for _, top := range s.tops {
		clip.tops, clip.poses = append(clip.tops, c.of(top.key)), append(clip.poses, top.world)
	}
	return clip, nil
}

// Paste adds what was copied as the last children of parent, at the world poses that
// it had. References among the entities lead to the new ones. A reference to any other
// entity is kept in the document that they came from, while that entity exists.
// Otherwise it is cleared, and the log says so.
func (d *Document) Paste(clip *Clipboard, parent Key) (Change, error) {
	var cleared []string
	change, err := d.edit("Paste", func(l *level) error {
		under, err := l.parentNamed(parent)
		if err != nil {
			return err
		}
		from, s, err := clip.read(l)
		if err != nil {
			return err
		}
		outside := func(key Key) Key {
			switch {
			case key == clip.root:
				return l.containerKey()
			case clip.source == l.source && l.holds(key):
				return key
			}
			return ""
		}
		c, err := l.copyIn(from, s, outside)
		if err != nil {
			return err
		}
		for _, n := range c.originals {
			n.links(func(_ *jsondoc.Node, to Key) {
				if to != "" && c.of(to) == "" && outside(to) == "" {
					cleared = append(cleared, n.data.Name)
				}
			})
		}
		for i, top := range clip.tops {
			pasted := c.nodes[top]
			if err := l.setPose(pasted, under, clip.poses[i]); err != nil {
				return err
			}
			l.setParent(pasted, under.key)
			l.link(pasted, under, nil)
			if err := l.read(); err != nil {
				return err
			}
			d.created = append(d.created, pasted.key)
		}
		return nil
	})
	if err == nil && len(cleared) > 0 {
		d.app.World().Logger().Warn("pasted entities referred to others that are not in this level, and those references are now empty",
			"entities", slices.Compact(cleared))
	}
	return change, err
}

// read returns what was copied, as it would stand in l with the prefabs as they are now.
func (clip *Clipboard) read(l *level) (*level, *selection, error) {
	from, problems, err := newLevel(l.loader, l.source, clip.file)
	if err != nil {
		return nil, nil, err
	}
	for _, p := range problems {
		if p.Code == prefabdoc.SourceCycle {
			return nil, nil, fmt.Errorf("%w: that cannot be pasted in %s, as a prefab would then contain itself", ErrInvalid, l.source)
		}
	}
	s, err := from.selectTrees(clip.tops)
	if err != nil {
		return nil, nil, fmt.Errorf("a prefab of the copied entities has changed or gone; copy them again: %w", err)
	}
	return from, s, nil
}
