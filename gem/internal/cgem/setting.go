package cgem

import "reflect"

// setting reads a setting as the kind that c has. Vectors and the like are
// objects with members such as "x", as Go reads them.
func (l *library) setting(pointer string, c *cValue) error {
	t := c.kind.natural()
	if t == nil {
		return failf(statusInvalid, "%s: a setting cannot be read as a %v; start with a value of the kind to read, and read a list an item at a time", pointer, c.kind)
	}
	if _, ok := l.host.Settings.JSON(pointer); !ok {
		return failf(statusNotFound, "%s is not set; set it in a .setreg file", pointer)
	}
	value := reflect.New(t)
	if c.kind != kindString {
		if err := decode(*c, value.Elem(), nil); err != nil { // members that are not set keep their defaults
			return err
		}
	}
	if err := l.host.Settings.Decode(pointer, value.Interface()); err != nil {
		return err
	}
	if c.kind == kindString {
		c.as[0] = uint64(l.heap.intern(value.Elem().String()))
	} else {
		*c = encode(value.Elem(), nil)
	}
	return nil
}
