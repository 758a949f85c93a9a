package cgem

import (
	"cmp"

	"github.com/facet-engine/facet/behavior"
)

func (s *scope) send(m *cMessage) error {
	m.handled = 0
	bus, err := behavior.Find(s.ctx.World(), text(m.bus))
	if err != nil {
		return err
	}
	message, err := bus.Message(text(m.method))
	if err != nil {
		return err
	}
	if err := checkMessage(message); err != nil {
		return err
	}
	if !bus.Open && m.resultCount > uintptr(len(message.Results)) {
		return failf(statusInvalid, "%v: it was asked for %d results; ask for at most %d", message, m.resultCount, len(message.Results))
	}
	results := items[cValue](m.results, m.resultCount, "the list of results")
	address, args := decode(m.address), decodeAll(items[cValue](m.args, m.argCount, "the list of arguments"))
	var reply behavior.Reply
	s.caller.away(func() { reply, err = s.ctx.Send(message, address, args...) })
	if m.handled = uintptr(reply.Handled); reply.Handled > 0 {
		clear(results) // an open bus may give fewer
		given := reply.Results[:min(len(results), len(reply.Results))]
		copy(results, encodeAll(given, message.Results, &s.caller.lent))
		err = cmp.Or(err, checkValues(message, given...))
	} else if err == nil && len(results) > 0 {
		return failf(statusNoHandler, "%v: nothing handles it at that address; check that the entity is active and has a component that does", message)
	}
	return err
}
