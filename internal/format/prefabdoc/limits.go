package prefabdoc

import (
	"fmt"

	"github.com/facet-engine/facet/internal/format/jsondoc"
)

// Limits on a prefab once its instances are expanded.
const (
	MaxEntities = 500_000   // entities and instances in all
	MaxValues   = 1 << 25   // JSON values
	MaxBytes    = 256 << 20 // of JSON text, and again of the entities' alias paths
	MaxPath     = 4096      // bytes in one alias path
	MaxNesting  = 64        // prefabs within prefabs
	MaxProblems = 1 << 18   // before they are repeated for each placement
	// MaxCopied bounds the values that the patches of all its files copy. Unlike
	// the other values, those are not shared, so each takes memory.
	MaxCopied = 4 * jsondoc.MaxCopied
)

// overLimit reports whether the load has been refused, at n or before.
func (x *expander) overLimit(e *expansion, n *jsondoc.Node) bool {
	excess, cure := "", "place fewer prefabs within prefabs, or spawn some of them at run time"
	switch {
	case x.refused != nil:
		return true
	case e.size > MaxEntities:
		excess = fmt.Sprintf("has over %d entities", MaxEntities)
	case e.json.Values > MaxValues || x.work > MaxValues:
		excess = fmt.Sprintf("has over %d values", MaxValues)
	case e.json.Bytes > MaxBytes:
		excess, cure = fmt.Sprintf("has over %d MiB of text", MaxBytes>>20), "shorten its names and strings, or "+cure
	case e.depth+len(x.loading) > MaxNesting:
		excess = fmt.Sprintf("nests prefabs over %d deep", MaxNesting)
	case x.copied > MaxCopied:
		excess = fmt.Sprintf("has patches that copy over %d values", MaxCopied)
	case len(e.problems) > 0 && x.problems+len(e.problems) > MaxProblems:
		excess, cure = fmt.Sprintf("has over %d problems", MaxProblems), "correct those like this one: "+e.problems[0].Error()
	default:
		return false
	}
	x.refuse(x.loading[0].source, n, excess, cure)
	return true
}

func (x *expander) refuse(source string, n *jsondoc.Node, excess, cure string) {
	x.refused = errorAt(n, TooLarge, fmt.Sprintf("once expanded, %s %s, which is the limit", source, excess), cure)
}

// size counts the entities and instances of an expanded tree.
func size(instance *jsondoc.Node) int {
	n := 1 + instance.Get(EntitiesMember).Len()
	for _, nested := range instance.Get(InstancesMember).Children() {
		n += size(nested)
	}
	return n
}

// checkPaths refuses an expanded tree whose alias paths are too long. A file
// holds an alias once, but it is in the path of all that is under it.
func (x *expander) checkPaths(source string, root *jsondoc.Node) {
	total := 0
	count := func(n *jsondoc.Node, path int) {
		switch total += path; {
		case x.refused != nil:
		case path > MaxPath:
			x.refuse(source, n, fmt.Sprintf("has an alias path of over %d bytes", MaxPath), "use shorter aliases")
		case total > MaxBytes:
			x.refuse(source, n, fmt.Sprintf("has over %d MiB of alias paths", MaxBytes>>20), "use shorter aliases")
		}
	}
	var walk func(instance *jsondoc.Node, prefix int)
	walk = func(instance *jsondoc.Node, prefix int) {
		container := jsondoc.EscapedLen(ContainerAlias(instance))
		count(instance, prefix+container)
		for _, e := range instance.Get(EntitiesMember).Children() {
			// By default the container is the parent, whose path a report gives too.
			count(e, prefix+max(jsondoc.EscapedLen(e.Name()), container))
		}
		for _, nested := range instance.Get(InstancesMember).Children() {
			walk(nested, prefix+jsondoc.EscapedLen(nested.Name())+len("/"))
		}
	}
	walk(root, 0)
}

// Brief shortens a name for a message. A file holds the name once, but each of
// many problems may give it.
func Brief(name string) string {
	const longest = 200
	if len(name) <= longest {
		return name
	}
	return fmt.Sprintf("%.*s...", longest, name)
}
