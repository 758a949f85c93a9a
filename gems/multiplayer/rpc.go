package multiplayer

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gems/multiplayer/internal/schema"
	"github.com/facet-engine/facet/gems/multiplayer/internal/wire"
	"github.com/facet-engine/facet/gems/multiplayer/link"
	"github.com/facet-engine/facet/property"
	"github.com/facet-engine/facet/tick"
)

// A Route says where an [RPC] is sent from, and where its handlers run.
type Route uint8

// The routes. A host counts as a client too, and so does a game for one.
const (
	// AuthorityToClients runs on every client that sees the entity.
	AuthorityToClients Route = iota
	// AuthorityToOwner runs on the client of the entity's owner.
	AuthorityToOwner
	// OwnerToAuthority runs on the server. It is all that a client can send.
	OwnerToAuthority
	// ServerToAuthority runs on the server, from the server's own code.
	ServerToAuthority
)

// An RPC declares a message to an entity, with an argument of type T. That may be anything
// that a component could hold, and its entity ids are translated on the way.
//
// A server checks what a client sends: numbers must be finite, and within the min and
// max tags of their fields. An id of an entity that the client cannot see becomes zero.
type RPC[T any] struct {
	*procedure
	bus        entity.Bus[func(T)]
	unreliable bool
}

// A procedure is an RPC or an event, whatever its argument.
type procedure struct {
	name      string
	route     Route
	key, form uint32
	argument  reflect.Type
	bounds    *property.Type // nil if the argument has none
	err       error
	deliver   func(w *entity.World, id entity.ID, argument reflect.Value)
}

func newProcedure(kind, name string, route Route, argument reflect.Type) *procedure {
	form, err := schema.Form(argument)
	if err == nil && route == AuthorityToClients {
		err = schema.CheckPublic(argument)
	}
	if err != nil {
		err = fmt.Errorf("%s %s: %w", kind, name, err)
	}
	return &procedure{
		name: name, route: route, argument: argument, err: err,
		key: uint32(schema.Hash(kind + name)), form: uint32(schema.Hash(fmt.Sprint(route, form))),
	}
}

// NewRPC declares an RPC. Its name must be the only one of its kind in the game.
func NewRPC[T any](name string, route Route) RPC[T] {
	r := RPC[T]{procedure: newProcedure("RPC", name, route, reflect.TypeFor[T]()), bus: entity.NewBus[func(T)](name)}
	if route == OwnerToAuthority && r.err == nil {
		if r.bounds, r.err = property.Describe(r.argument); r.err != nil {
			r.err = fmt.Errorf("RPC %s: %w", name, r.err)
		}
	}
	r.deliver = func(w *entity.World, id entity.ID, argument reflect.Value) {
		r.call(w, id, *argument.Addr().Interface().(*T))
	}
	return r
}

// Unreliable returns the same RPC for calls that may be lost, or overtake others. They
// hold nothing up on a bad line.
func (r RPC[T]) Unreliable() RPC[T] {
	r.unreliable = true
	return r
}

// Connect adds a handler for the calls to ctx's entity, until ctx ends. Connect on every
// machine: it runs only at the end of the route.
func (r RPC[T]) Connect(ctx entity.Context, handler func(T)) error {
	return cmp.Or(r.register(ctx.World()), r.bus.Connect(ctx, handler))
}

// Send calls the entity's handlers at the end of the route. Anywhere but at its start it does
// nothing, nor while input is run again, so code that runs on both sides needs no check.
// The error is of an argument that cannot be sent.
func (r RPC[T]) Send(e entity.Entity, argument T) error {
	here, err := r.send(e, reflect.ValueOf(&argument).Elem(), !r.unreliable)
	if here {
		r.call(e.World(), e.ID(), argument)
	}
	return err
}

func (r RPC[T]) call(w *entity.World, id entity.ID, argument T) {
	for handler := range r.bus.At(w, id) {
		handler(argument)
	}
}

func (p *procedure) register(w *entity.World) error {
	n := nodeOf(w)
	switch {
	case p.err != nil:
		return p.err
	case n == nil:
		return ErrNotEnabled
	case n.rpcs[p.key] != nil && n.rpcs[p.key] != p:
		return fmt.Errorf("the RPCs %s and %s cannot be told apart; declare each once, with a name of its own", p.name, n.rpcs[p.key].name)
	}
	n.rpcs[p.key] = p
	return nil
}

// The longest message of a client, and the longest argument of any call.
const (
	maxCall     = link.MaxFromClient
	maxArgument = maxCall - 64
)

// send reports whether the handlers on this machine are to run.
func (p *procedure) send(e entity.Entity, argument reflect.Value, reliable bool) (here bool, err error) {
	if !e.Alive() || tick.Replaying(e.World()) {
		return false, p.err
	}
	if err := p.register(e.World()); err != nil {
		return false, err
	}
	n, codec := nodeOf(e.World()), schema.Codec{}
	if RoleOf(e) != Authority {
		if p.route != OwnerToAuthority || !IsLocal(e) || !n.client.welcomed {
			return false, nil
		}
		codec.Out = n.client.mirror.ServerID
	}
	// It is checked in a game for one too, which would else hide a mistake until it went online.
	call := wire.Call{Name: p.key, Form: p.form, Entity: e.ID(), Argument: codec.Append(nil, argument)}
	if err := p.check(call); err != nil {
		return false, fmt.Errorf("RPC %s cannot be sent: %w", p.name, err)
	}
	switch owner := OwnerOf(e); {
	case codec.Out != nil:
		call.Entity = codec.Out(call.Entity)
		n.client.sendCall(call, reliable)
		return false, nil
	case n.client != nil || p.route == ServerToAuthority:
		return true, nil
	case p.route == OwnerToAuthority:
		return owner == 0 || owner == localPlayer, nil
	case p.route == AuthorityToOwner:
		if s := n.sessionOf(owner); s != nil {
			s.view.Call(call, reliable)
		}
		return IsLocal(e), nil
	default:
		n.callClients(call, reliable)
		return n.hasLocalPlayer(), nil
	}
}

func (p *procedure) check(call wire.Call) (err error) {
	if len(call.Argument) > maxArgument {
		return fmt.Errorf("its argument takes %d bytes, and the limit is %d; send less at a time", len(call.Argument), maxArgument)
	}
	if p.route == OwnerToAuthority {
		_, err = p.decode(call, schema.Codec{Strict: true})
	}
	return err
}

func (p *procedure) decode(call wire.Call, codec schema.Codec) (reflect.Value, error) {
	v := reflect.New(p.argument).Elem()
	if call.Form != p.form {
		return v, errors.New("it is not the same on the server and the client; update the game on both sides")
	}
	if err := codec.Decode(call.Argument, v); err != nil || p.bounds == nil {
		return v, err
	}
	return v, schema.CheckBounds(p.bounds, v)
}

func (n *node) callClients(call wire.Call, reliable bool) {
	if n.server == nil {
		return
	}
	for _, s := range n.server.sessions {
		if s.view != nil {
			s.view.Call(call, reliable)
		}
	}
}

func (c *client) sendCall(call wire.Call, reliable bool) {
	if c.buffer = call.AppendMessage(c.buffer[:0]); reliable || len(c.buffer) > link.MaxDatagram {
		c.conn.Send(c.buffer)
	} else {
		c.conn.SendDatagram(c.buffer)
	}
}

// receiveCall returns the rule that a client's call breaks.
func (s *session) receiveCall(data []byte) error {
	call, err := wire.DecodeCall(data)
	if err != nil {
		return err
	}
	if _, ownedOnce := s.owned[call.Entity]; !ownedOnce {
		return errors.New("the client sent a call for an entity that is not its own")
	}
	p := s.rpcs[call.Name]
	if p == nil {
		return nil // nothing here has listened for it
	}
	if p.route != OwnerToAuthority {
		return fmt.Errorf("the client sent the RPC %s, which only a server may", p.name)
	}
	argument, err := p.decode(call, schema.Codec{World: s.world, Strict: true, In: func(id entity.ID) entity.ID {
		if s.view.Knows(id) {
			return id
		}
		return 0
	}})
	if err != nil {
		return fmt.Errorf("the client's RPC %s: %s", p.name, printable(err.Error()))
	}
	if OwnerOf(s.world.Entity(call.Entity)) == s.conn.Player {
		p.deliver(s.world, call.Entity, argument)
	}
	return nil
}

func (c *client) receiveCall(call wire.Call) {
	p := c.rpcs[call.Name]
	if p == nil || p.route > AuthorityToOwner || c.hasFired(call) {
		return
	}
	argument, err := p.decode(call, schema.Codec{World: c.world, In: c.mirror.LocalID})
	if err != nil {
		c.world.Logger().Error("a call from the server is dropped", "name", p.name, "error", err)
		return
	}
	c.repeating = true
	defer func() { c.repeating = false }()
	p.deliver(c.world, c.mirror.LocalID(call.Entity), argument)
}
