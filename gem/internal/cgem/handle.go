package cgem

import (
	"cmp"
	"errors"

	"github.com/facet-engine/facet/behavior"
)

func (s *scope) connect(name string, address any, order int32, function uintptr) error {
	bus, err := behavior.Find(s.ctx.World(), name)
	if err != nil {
		return err
	}
	for _, m := range bus.Messages {
		err = cmp.Or(err, checkMessage(m))
	}
	if err != nil {
		return err
	}
	handler := func(c behavior.Call) ([]any, error) { return s.answer(function, c) }
	s.caller.away(func() { err = s.ctx.Connect(bus, address, orderOr(order, bus.Order), handler) })
	return err
}

func orderOr(order int32, usual int) int {
	if order == defaultOrder {
		return usual
	}
	return int(order)
}

func (s *scope) disconnect(name string, address any) error {
	bus, err := behavior.Find(s.ctx.World(), name)
	if err == nil {
		s.caller.away(func() { err = s.ctx.Disconnect(bus, address) })
	}
	return err
}

// answer calls a FacetHandler.
func (s *scope) answer(function uintptr, c behavior.Call) (values []any, err error) {
	w, message, texts := s.caller, c.Message, &s.library.heap
	w.enter()
	defer w.leave()
	// The handler may have no use for that argument, and the sender may have no way to be told.
	if err := checkValues(message, c.Args...); err != nil && s.library.logged.isNew(err.Error()) {
		s.library.host.Logger.Warn("an argument did not reach a handler in C", "error", err)
	}
	var results []cValue
	for _, t := range message.Results {
		results = append(results, encode(t.Zero(), t, &w.lent))
	}
	m := &cMessage{bus: texts.intern(message.Bus.Name), address: encode(c.Address, message.Bus.Address, &w.lent)}
	if message.Bus.Open { // its names have no bound, so they are not kept
		m.method, results = lendText(&w.lent, message.Name), make([]cValue, openResults)
	} else {
		m.method = texts.intern(message.Name)
	}
	m.args, m.argCount = lendItems(&w.lent, encodeAll(c.Args, message.Args, &w.lent)), uintptr(len(c.Args))
	m.results, m.resultCount = lendItems(&w.lent, results), uintptr(len(results))

	// The results may point into the component, which can end as soon as the call has.
	err = s.invokeThen(function, lend(&w.lent, m), func() error {
		for n := len(results); message.Bus.Open && n > 0 && results[n-1].kind == kindNone; n-- {
			results = results[:n-1]
		}
		values = decodeAll(results)
		return nil
	})
	if !message.Fails && !errors.Is(err, behavior.ErrUnhandled) {
		err = s.logFailure(err)
	}
	return values, err
}
