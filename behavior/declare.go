package behavior

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/facet-engine/facet/ebus"
	"github.com/facet-engine/facet/entity"
)

// A Declaration is a bus that has no Go type.
type Declaration struct {
	Name string
	// Address is Entity, String or Int, or None for one address in each world.
	Address Kind
	// Single allows one handler at each address.
	Single bool
	// Messages lists what can be sent. With none, the bus takes any message with any arguments.
	Messages []Signature
}

// A Signature declares a message. A kind may be Any.
type Signature struct {
	Name          string
	Args, Results []Kind
}

// ParseSignature reads lists of kinds' names, such as "entity, vec3".
func ParseSignature(name, args, results string) (s Signature, err error) {
	s.Name = name
	if s.Args, err = parseKinds(args); err == nil {
		s.Results, err = parseKinds(results)
	}
	if err != nil {
		return s, fmt.Errorf("message %q: %w", name, err)
	}
	return s, nil
}

func parseKinds(text string) (kinds []Kind, err error) {
	known := kindNames[Bool:Opaque]
	for name := range strings.FieldsSeq(strings.ReplaceAll(text, ",", " ")) {
		i := slices.Index(known, name)
		if i < 0 {
			return nil, invalid("%q is not a kind; %s", name, suggest(name, known))
		}
		kinds = append(kinds, Bool+Kind(i))
	}
	return kinds, nil
}

func typesOf(kinds []Kind) (list []*Type) {
	for _, k := range kinds {
		list = append(list, k.Type())
	}
	return list
}

// A busKey is what makes two declarations the same bus. Their messages may differ,
// so that an edited script keeps its handlers.
type busKey struct {
	name    string
	address Kind
	single  bool
}

// declarations holds the entity.AnyBus of each busKey. Every bus ever made takes a
// slot in each later world, so the scripts of a server's matches must share theirs.
var declarations sync.Map

// NewBus returns a bus for a module to list in its Buses.
func NewBus(d Declaration) (entity.AnyBus, error) {
	if err := d.check(); err != nil {
		return nil, fmt.Errorf("bus %q: %w", d.Name, err)
	}
	key := busKey{d.Name, d.Address, d.Single}
	bus, ok := declarations.Load(key)
	if !ok {
		bus, _ = declarations.LoadOrStore(key, key.newBus())
	}
	return entity.Annotate(bus.(entity.AnyBus), d), nil
}

func (k busKey) newBus() entity.AnyBus {
	var options []ebus.Option
	if k.single {
		options = append(options, ebus.SingleHandler)
	}
	switch k.address {
	case None:
		return entity.NewWorldBus[*listener](k.name, options...)
	case Entity:
		return entity.NewBus[*listener](k.name, options...)
	case String:
		return entity.NewKeyedBus[string, *listener](k.name, options...)
	default:
		return entity.NewKeyedBus[int64, *listener](k.name, options...)
	}
}

func (d Declaration) check() error {
	if d.Name == "" {
		return invalid("it has no name; set one")
	}
	if !slices.Contains([]Kind{None, Entity, String, Int}, d.Address) {
		return invalid("its address is %s; use an entity, a string, an int or none", article(d.Address))
	}
	seen := map[string]bool{}
	for _, s := range d.Messages {
		if seen[s.Name] {
			return invalid("it has two messages named %q; rename one", s.Name)
		}
		seen[s.Name] = true
		if slices.Contains(typesOf(slices.Concat(s.Args, s.Results)), nil) {
			return invalid("an argument or a result of %q has no kind; give it one", s.Name)
		}
	}
	return nil
}

// Declare makes a bus known in w, for code that has no module to list it in.
// Declaring it again is no mistake, and may change its messages. If a module has
// declared the same bus, that one is returned.
func Declare(w *entity.World, d Declaration) (*Bus, error) {
	bus, err := NewBus(d)
	if err != nil {
		return nil, err
	}
	present, known := lookUp(w, d.Name), directories.Get(w)
	i := known.indexOf(d.Name)
	if present != nil {
		if other, ok := present.dynamic.Note.(Declaration); !ok || other.Address != d.Address || other.Single != d.Single {
			return nil, invalid("bus %q: another has that name; rename this one, or use the other without declaring it", d.Name)
		}
		if i < 0 || known.declared[i] != present {
			return present, nil
		}
		known.declared = slices.Delete(known.declared, i, i+1)
	}
	b := describeBus(entity.Dynamic(bus))
	known.declared, known.offered[d.Name] = append(known.declared, b), b
	return b, nil
}
