package cgem

import (
	"errors"

	"github.com/facet-engine/facet/behavior"
)

// setting reads a setting as the kind that c has.
func (l *library) setting(pointer string, c *cValue) (err error) {
	var value any = ""
	switch {
	case c.kind.natural() == nil:
		return failf(statusInvalid, "%s: a setting cannot be read as a %v; start with a value of the kind to read, and read a list an item at a time", pointer, c.kind)
	case c.kind != kindString: // whose pointer need not be valid
		value = decode(*c)
	}
	if value, err = behavior.Setting(l.host.Settings, pointer, value); errors.Is(err, behavior.ErrInvalid) {
		return failure{statusNotFound, err} // as version 1 had it for a bad pointer
	} else if err != nil {
		return err
	}
	if s, ok := value.(string); ok {
		*c = pointing(kindString, l.heap.intern(s), len(s))
	} else {
		*c = encode(value, nil, nil)
	}
	return nil
}

func (s *scope) asset(path string, c *cValue) error {
	data, err := s.ctx.Asset(path)
	if err == nil {
		*c = encode(data, nil, &s.caller.lent)
	}
	return err
}
