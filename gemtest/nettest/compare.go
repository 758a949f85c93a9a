package nettest

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gem"
	"github.com/facet-engine/facet/gems/multiplayer"
	"github.com/facet-engine/facet/prefab"
	"github.com/facet-engine/facet/transform"
)

// Differences says how a client's world is not the server's: its active entities, their
// names, parents, poses and components, and the net fields that it is due, as they round.
// A client lags, so ask when all has stood still for a while. An entity that the client
// does not have is not a difference, since it may be out of interest; those are returned apart.
func (m *Match) Differences(c *Client) (differences []string, missing []entity.Entity) {
	step := 1.0 / 256
	_ = gem.HostOf(c.World()).Settings.Decode("/Multiplayer/PositionStep", &step) // the Gem has checked it
	for e := range c.World().Entities() {
		if e.State() != entity.Active || e.Has(entity.TransientType) {
			continue
		}
		original := m.Original(e)
		found := comparison{client: c, own: multiplayer.IsLocal(e)}
		if original.State() != entity.Active {
			found.add("the server has no such active entity")
		} else {
			found.entities(original, e, step)
		}
		for _, d := range found.differences {
			differences = append(differences, fmt.Sprintf("%s %v: %s", e.Name(), original.ID(), d))
		}
	}
	for e := range m.Server.World().Entities() {
		if e.State() == entity.Active && !e.Has(entity.TransientType) && c.Copy(e).State() != entity.Active {
			missing = append(missing, e)
		}
	}
	return differences, missing
}

// CheckInSync fails the test unless each client that is online has all of the server's
// entities, with no [Match.Differences].
func (m *Match) CheckInSync() {
	m.t.Helper()
	for i, c := range m.Clients {
		if !multiplayer.IsClient(c.World()) {
			continue
		}
		differences, missing := m.Differences(c)
		for _, e := range missing {
			differences = append(differences, fmt.Sprintf("%s %v: the client lacks it", e.Name(), e.ID()))
		}
		if len(differences) > 0 {
			m.t.Errorf("client %d differs from the server:\n%s", i, strings.Join(differences, "\n"))
		}
	}
}

type comparison struct {
	client      *Client
	own         bool
	differences []string
}

func (c *comparison) add(format string, args ...any) {
	c.differences = append(c.differences, fmt.Sprintf(format, args...))
}

func (c *comparison) entities(want, got entity.Entity, step float64) {
	if want.Name() != got.Name() && want.Name() != want.ID().String() {
		c.add("its name should be %q", want.Name())
	}
	if parent := c.client.Copy(transform.Parent(want)); parent.ID() != transform.Parent(got).ID() {
		c.add("its parent should be %q", parent.Name())
	}
	if t, u := transform.Type.Get(want), transform.Type.Get(got); t != nil && u != nil {
		a, b := t.Local(), u.Local()
		if transform.Parent(want).State() != entity.Active {
			a, b = t.World(), u.World()
		}
		if a.Translation.Distance(b.Translation) > 3*step || math.Abs(a.Rotation.Mul(b.Rotation.Inverse()).W) < 1-1e-6 || math.Abs(a.Scale-b.Scale) > 2e-3 {
			c.add("its pose is %v, want %v", b, a)
		}
	}
	wanted, held := sharedParts(want), sharedParts(got)
	for _, part := range wanted {
		i := slices.IndexFunc(held, func(h entity.Component) bool { return h.ID == part.ID && h.Type.Name() == part.Type.Name() })
		if i < 0 {
			c.add("it lacks its %s", part.Type.Name())
			continue
		}
		c.values(part.Type.Name(), reflect.ValueOf(part.Value).Elem(), reflect.ValueOf(held[i].Value).Elem(), "", 0)
		held = slices.Delete(held, i, i+1)
	}
	for _, part := range held {
		c.add("it should have no %s", part.Type.Name())
	}
}

func sharedParts(e entity.Entity) []entity.Component {
	return slices.DeleteFunc(e.Components(), func(c entity.Component) bool { return c.Type == prefab.MemberType || c.Type.Descriptor().Transient })
}

func (c *comparison) values(path string, want, got reflect.Value, tag string, step float64) {
	switch kind := want.Kind(); {
	case kind == reflect.Struct:
		c.fields(path, want, got, tag, step)
	case tag == "" || strings.Contains(tag, "owner") && !c.own || strings.Contains(tag, "loose") && c.own:
	case (kind == reflect.Slice || kind == reflect.Array || kind == reflect.Map) && want.Len() != got.Len():
		c.add("%s is %v, want %v", path, got, want)
	case kind == reflect.Slice || kind == reflect.Array:
		for i := range want.Len() {
			c.values(fmt.Sprintf("%s[%d]", path, i), want.Index(i), got.Index(i), tag, 0)
		}
	case kind == reflect.Map:
		for key, value := range want.Seq2() {
			if other := got.MapIndex(c.translate(key)); other.IsValid() {
				c.values(fmt.Sprintf("%s[%v]", path, key), value, other, tag, 0)
			} else {
				c.add("%s lacks the key %v", path, key)
			}
		}
	case !c.translate(want).Equal(got) && !(math.Abs(number(want)-number(got)) <= 1.5*step+1e-9*math.Abs(number(want))):
		c.add("%s is %v, want %v", path, got, c.translate(want))
	}
}

func (c *comparison) fields(path string, want, got reflect.Value, tag string, step float64) {
	for f := range want.Type().Fields() {
		inner, innerStep := tag, step
		if own, ok := f.Tag.Lookup("net"); ok {
			inner = own
		}
		if own, err := strconv.ParseFloat(f.Tag.Get("step"), 64); err == nil {
			innerStep = own
		}
		if (f.IsExported() || f.Anonymous) && inner != "-" && f.Tag.Get("facet") != "-" {
			c.values(path+"."+f.Name, want.Field(f.Index[0]), got.Field(f.Index[0]), inner, innerStep)
		}
	}
}

// translate gives an id of the server's as the client has it.
func (c *comparison) translate(v reflect.Value) reflect.Value {
	if v.Type() == reflect.TypeFor[entity.ID]() {
		return reflect.ValueOf(multiplayer.Find(c.client.World(), entity.ID(v.Uint())).ID())
	}
	return v
}

// number is NaN for a value that is not rounded.
func number(v reflect.Value) float64 {
	switch {
	case v.CanFloat():
		return v.Float()
	case v.Type() == reflect.TypeFor[time.Duration]():
		return time.Duration(v.Int()).Seconds()
	default:
		return math.NaN()
	}
}
