package input

import (
	"fmt"
	"slices"
	"strings"
	"sync"
)

// The ways of a direction. A button has only right.
const (
	up = iota
	left
	down
	right
	ways
)

// A binding is one control of an action: a key, or a key for each way.
type binding struct {
	text        string
	keys        [ways]Key
	isDirection bool
}

func stickKeys(s Stick) [ways]Key {
	return [...]Key{Key(s + "Up"), Key(s + "Left"), Key(s + "Down"), Key(s + "Right")}
}

// controls holds what a binding may name, by its name in lower case.
type controls map[string]binding

func (c controls) addKey(key Key) {
	c[strings.ToLower(string(key))] = binding{text: string(key), keys: [ways]Key{right: key}}
}

func (c controls) addDirection(name string, keys [ways]Key) {
	c[strings.ToLower(name)] = binding{text: name, keys: keys, isDirection: true}
	for _, key := range keys {
		c.addKey(key)
	}
}

// namedKeys are the codes of the W3C's UI Events that are not a letter, a digit or an arrow.
const namedKeys = `Space Enter Escape Tab Backspace Delete Insert Home End PageUp PageDown CapsLock NumLock ScrollLock
	PrintScreen Pause ContextMenu ShiftLeft ShiftRight ControlLeft ControlRight AltLeft AltRight MetaLeft MetaRight
	Backquote Minus Equal BracketLeft BracketRight Backslash Semicolon Quote Comma Period Slash IntlBackslash IntlRo IntlYen
	NumpadAdd NumpadSubtract NumpadMultiply NumpadDivide NumpadDecimal NumpadComma NumpadEnter NumpadEqual`

var standardControls = sync.OnceValue(func() controls {
	c, pad := controls{}, PadButtons()
	for _, key := range append(pad[:], MouseLeft, MouseRight, MouseMiddle, MouseBack, MouseForward, WheelUp, WheelDown, Touch) {
		c.addKey(key)
	}
	for name := range strings.FieldsSeq(namedKeys) {
		c.addKey(Key(name))
	}
	for i := range 26 {
		c.addKey(Key(fmt.Sprintf("Key%c", 'A'+i)))
	}
	for i := range 24 {
		c.addKey(Key(fmt.Sprint("F", i+1)))
	}
	for i := range 10 {
		c.addKey(Key(fmt.Sprint("Digit", i)))
		c.addKey(Key(fmt.Sprint("Numpad", i)))
	}
	c.addDirection("WASD", [...]Key{KeyW, KeyA, KeyS, KeyD})
	c.addDirection("Arrows", stickKeys("Arrow"))
	c.addDirection("DPad", stickKeys("Pad"))
	c.addDirection(string(LeftStick), stickKeys(LeftStick))
	c.addDirection(string(RightStick), stickKeys(RightStick))
	return c
})

// find takes a name in any case, and W, 1 and Up for KeyW, Digit1 and ArrowUp.
func (c controls) find(name string) (binding, error) {
	name = strings.TrimSpace(name)
	for _, prefix := range []string{"", "key", "digit", "arrow"} {
		if b, ok := c[prefix+strings.ToLower(name)]; ok {
			return b, nil
		}
	}
	return binding{}, fmt.Errorf("no key, button or stick is named %q", name)
}

// parse reads a control's name, or keys joined as left/right or up/left/down/right.
func (c controls) parse(text string) (binding, error) {
	parts := strings.Split(text, "/")
	switch len(parts) {
	case 1:
		return c.find(text)
	case 2, ways:
	default:
		return binding{}, fmt.Errorf("%q has %d keys, and a direction takes left/right or up/left/down/right", text, len(parts))
	}
	var keys []Key
	for i, part := range parts {
		b, err := c.find(part)
		if err != nil {
			return b, err
		}
		if b.isDirection {
			return b, fmt.Errorf("%s is a direction already, and cannot be a part of %q", b.text, text)
		}
		parts[i], keys = b.text, append(keys, b.keys[right])
	}
	if len(keys) == 2 {
		keys = []Key{left: keys[0], right: keys[1]}
	}
	return binding{text: strings.Join(parts, "/"), keys: [ways]Key(keys), isDirection: true}, nil
}

// maxBindings is the most controls of one action.
const maxBindings = 32

// parseAll reads the controls of one action, which must all be of one kind.
func (c controls) parseAll(texts []string) (all []binding, err error) {
	if len(texts) > maxBindings {
		return nil, fmt.Errorf("it has %d controls, and the limit is %d", len(texts), maxBindings)
	}
	for _, text := range texts {
		b, err := c.parse(text)
		if err != nil {
			return nil, err
		}
		if len(all) > 0 && b.isDirection != all[0].isDirection {
			return nil, fmt.Errorf("%s is %s, but %s is %s", all[0].text, kind(all[0].isDirection), b.text, kind(b.isDirection))
		}
		if !slices.Contains(all, b) {
			all = append(all, b)
		}
	}
	return all, nil
}

func kind(isDirection bool) string {
	if isDirection {
		return "a direction"
	}
	return "a button"
}
