package settings

import (
	"fmt"

	"github.com/facet-engine/facet/internal/format/jsondoc"
	"github.com/facet-engine/facet/problem"
)

// maxBytes bounds what files can bring a registry to, as [weigh] counts it.
const maxBytes = 64 << 20

// weigh returns what a value at a pointer takes once it is written out: as
// indented JSON, and in [Registry.Origins], which repeats each name for all that
// is under it. It stops counting once the result is over maxBytes.
func weigh(at jsondoc.Pointer, value *jsondoc.Node) int {
	var s scale
	s.add(value, len(at), jsondoc.EscapedLen(at.String()), true)
	return s.bytes
}

type scale struct{ bytes int }

// add counts a value whose parent's pointer has the given length. Listed is
// false inside a value that has a single origin.
func (s *scale) add(value *jsondoc.Node, depth, pointer int, listed bool) {
	const indent, step = 4, len("/1000000")
	if s.bytes > maxBytes {
		return
	}
	s.bytes += value.OwnSize().Bytes + depth*indent
	if listed {
		pointer += max(jsondoc.EscapedLen(value.Name()), step)
		if listed = !hasOneOrigin(value); !listed {
			s.bytes += pointer + len(value.Position().File)
		}
	}
	for _, child := range value.Children() {
		s.add(child, depth+1, pointer, listed)
	}
}

// makeRoom counts the content of a merge patch, or refuses it. The caller holds r.mu.
func (r *Registry) makeRoom(file Source, at jsondoc.Pointer, content *jsondoc.Node) error {
	added := weigh(at, content)
	if r.weight+added > maxBytes {
		r.weight = weigh(nil, r.root) // without what has been replaced since
	}
	if r.weight+added > maxBytes {
		return tooLarge(file)
	}
	r.weight += added
	return nil
}

func tooLarge(file Source) error {
	return &problem.Problem{
		Position: problem.Position{File: file.name()}, Code: OverLimit, Cure: "keep large data in assets, and names short",
		Message: fmt.Sprintf("the settings would be over the limit of %d MiB, so this file is skipped", maxBytes>>20),
	}
}
