package propjson

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/internal/format/jsondoc"
	"github.com/facet-engine/facet/problem"
)

// VersionMember holds the version of a stored component. It is absent for 0.
const VersionMember = "$version"

// isHeader reports whether a member of a stored component is about the
// component rather than one of its properties.
func isHeader(name string) bool { return name == "$type" || name == "Id" || name == VersionMember }

// Outdated reports whether the stored component n must go through t's upgrade.
func Outdated(t entity.Type, n *jsondoc.Node) bool {
	d := t.Descriptor()
	version, _ := n.Get(VersionMember).Int()
	return d.Upgrade != nil && version < int64(d.Version)
}

// Upgrade returns the stored component n in the form of t's current version.
// It leaves n as it is, and returns n itself if there is nothing to do.
func Upgrade(t entity.Type, n *jsondoc.Node) (*jsondoc.Node, *problem.Problem) {
	stored, current := n.Get(VersionMember), t.Descriptor().Version
	version, ok := stored.Int()
	switch {
	case stored != nil && (!ok || version < 0):
		return nil, &problem.Problem{
			Position: stored.Position(), Code: WrongVersion,
			Message: VersionMember + " is not a version", Cure: fmt.Sprintf("write a whole number from 0 to %d", current),
		}
	case version > int64(current):
		return nil, &problem.Problem{
			Position: stored.Position(), Code: WrongVersion,
			Message: fmt.Sprintf("it was saved at version %d, and the type is only at %d", version, current), Cure: "update the Gem that defines it",
		}
	case !Outdated(t, n):
		return n, nil
	}
	upgraded, err := runUpgrade(t, int(version), n)
	if err != nil {
		return nil, &problem.Problem{
			Position: n.Position(), Code: WrongVersion, Err: err,
			Message: fmt.Sprintf("the upgrade from version %d to %d failed: %v", version, current, err),
			Cure:    fmt.Sprintf("write it in the current form, with %q: %d", VersionMember, current),
		}
	}
	// Members that did not change keep their places in the file, for messages.
	result := n.ShallowClone()
	result.DeleteFunc(func(old *jsondoc.Node) bool { return !isHeader(old.Name()) && upgraded.Get(old.Name()) == nil })
	result.Set(VersionMember, jsondoc.NewInt(int64(current)))
	for _, member := range upgraded.Children() {
		if !member.Equal(result.Get(member.Name())) {
			result.Set(member.Name(), member)
		}
	}
	return result, nil
}

func runUpgrade(t entity.Type, from int, n *jsondoc.Node) (upgraded *jsondoc.Node, err error) {
	var fields map[string]any
	decoder := json.NewDecoder(strings.NewReader(n.String()))
	decoder.UseNumber()
	if err := decoder.Decode(&fields); err != nil {
		return nil, err
	}
	for name := range fields {
		if isHeader(name) {
			delete(fields, name)
		}
	}
	if panicked := entity.Catch(func() { err = t.Descriptor().Upgrade(from, fields) }); panicked != nil || err != nil {
		return nil, cmp.Or(panicked, err)
	}
	data, err := json.Marshal(fields)
	if err != nil {
		return nil, err
	}
	return jsondoc.Parse("", data, jsondoc.Options{})
}
