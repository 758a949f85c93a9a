package wire

import (
	"reflect"
	"testing"
)

// recode decodes a message, and encodes what it got.
func recode(message []byte) (decoded any, again []byte, err error) {
	switch data := message[1:]; Kind(message[0]) {
	case KindHello:
		h, err := DecodeHello(data)
		return h, h.Append(nil), err
	case KindWelcome:
		w, err := DecodeWelcome(data)
		return w, w.Append(nil), err
	case KindCall:
		c, err := DecodeCall(data)
		return c, c.AppendMessage(nil), err
	case KindInput:
		var in Input
		err := in.Decode(data)
		return in, in.Append(nil), err
	case KindChanges:
		c, err := DecodeChanges(data)
		if err != nil {
			return nil, nil, err
		}
		again = AppendChanges(nil, c.Frame, c.LastInput)
		for _, change := range c.List {
			again = change.Append(again)
		}
		return c, again, nil
	default:
		return nil, nil, ErrMalformed
	}
}

func FuzzMessages(f *testing.F) {
	changes := AppendChanges(nil, 9, 8)
	for _, c := range []Change{
		Prefab{"a", 1}, Type{"b"}, Hide{3, true}, Call{1, 2, 3, []byte{4}}, Clock{-1, 2, true}, Seat{1, "c", true, false, 1 << 32},
		Show{ID: 1, Parent: 2, Owner: 3, Active: true, Prefab: 1, Root: 4, Place: 5, Name: "d", Parts: []Part{{1, 2}}, State: []byte{0, 0}},
	} {
		changes = c.Append(changes)
	}
	for _, message := range [][]byte{
		changes, Hello{"a", "b", "c", true, 5, []Version{{"d", 6}}}.Append(nil), Welcome{1, "a", 2, 3}.Append(nil), Call{1, 2, 3, []byte{4}}.AppendMessage(nil),
		(&Input{Ack{1, 2, 3}, 4, 5, []Command{{Frame: [FrameSize]byte{51: 1}, View: 7}, {View: 3}}}).Append(nil),
	} {
		if _, again, err := recode(message); err != nil || string(again) != string(message) {
			f.Fatalf("% x came back as % x, %v", message, again, err)
		}
		f.Add(message)
	}
	f.Fuzz(func(t *testing.T, message []byte) {
		if len(message) == 0 {
			return
		}
		if first, again, err := recode(message); err == nil {
			if second, _, err := recode(again); err != nil || !reflect.DeepEqual(first, second) {
				t.Errorf("%+v came back as %+v, %v", first, second, err)
			}
		}
	})
}

func TestEntriesComeBack(t *testing.T) {
	entries := []Entry{{Index: 900, Age: 4}, {Index: 1, Age: 4}, {Index: 2, Age: 4}, {Index: 3, Age: 70000, FromZero: true}, {Index: 1 << 26, Blobs: true}}
	var data []byte
	var before Entry
	for _, e := range entries {
		one := e.Append(nil, before)
		if head, ok := e.Short(before); len(one) > MaxEntry || ok && string(one) != string([]byte{head}) {
			t.Errorf("%+v is % x, and in short %x", e, one, head)
		}
		data, before = append(data, one...), e
	}
	r, got := NewReader(data), Entry{}
	for _, want := range entries {
		if got = ReadEntry(&r, got); got != want {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
}
