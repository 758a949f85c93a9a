package webtest

import (
	"strings"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
)

// Click clicks on what [Browser.Place] finds.
func (b *Browser) Click(selector, text string) {
	b.t.Helper()
	b.Do(chromedp.MouseClickXY(b.Place(selector, text)))
}

// Type types keys. A last carriage return is Enter.
func (b *Browser) Type(keys string) {
	b.t.Helper()
	keys, enter := strings.CutSuffix(keys, "\r")
	b.Do(chromedp.KeyEvent(keys))
	if enter { // as one event, so that the page can cancel its character as with a real key
		b.press(input.DispatchKeyEventParams{Type: input.DispatchKeyEventTypeKeyDown, Key: "Enter", Code: "Enter", Text: "\r", WindowsVirtualKeyCode: 13})
	}
}

// Paste puts text in the field that has the focus, as one input event.
func (b *Browser) Paste(text string) {
	b.t.Helper()
	call(b, input.InsertText, input.InsertTextParams{Text: text})
}

// Shortcut presses a key with Ctrl.
func (b *Browser) Shortcut(key string) {
	b.t.Helper()
	b.Do(chromedp.KeyEvent(key, chromedp.KeyModifiers(chromedp.ModifierCtrl)))
}

// Fill replaces the text of a field, and presses Enter.
func (b *Browser) Fill(selector, text string) {
	b.t.Helper()
	b.Click(selector, "")
	b.Shortcut("a")
	b.Type(text + "\r")
}

// Hold presses a letter's key and leaves it down.
func (b *Browser) Hold(letter string) {
	b.t.Helper()
	b.press(input.DispatchKeyEventParams{Type: input.DispatchKeyEventTypeRawKeyDown, Key: letter, Code: "Key" + strings.ToUpper(letter)})
}

// Release lets go of a key that [Browser.Hold] has pressed.
func (b *Browser) Release(letter string) {
	b.t.Helper()
	b.press(input.DispatchKeyEventParams{Type: input.DispatchKeyEventTypeKeyUp, Key: letter, Code: "Key" + strings.ToUpper(letter)})
}

func (b *Browser) press(key input.DispatchKeyEventParams) {
	b.t.Helper()
	call(b, input.DispatchKeyEvent, key)
}

// A Mouse is a button of the mouse, used with some keys held.
type Mouse struct {
	b     *Browser
	event input.DispatchMouseEventParams
}

// Mouse returns the "left", "middle" or "right" button.
func (b *Browser) Mouse(button input.MouseButton, held ...chromedp.Modifier) Mouse {
	m := Mouse{b, input.DispatchMouseEventParams{Button: button, ClickCount: 1}}
	for _, key := range held {
		m.event.Modifiers |= int64(key)
	}
	return m
}

func (m Mouse) send(kind input.DispatchMouseEventType, x, y float64) {
	m.b.t.Helper()
	m.event.Type, m.event.X, m.event.Y = kind, x, y
	call(m.b, input.DispatchMouseEvent, m.event)
}

// Press presses the button at a point, and leaves it down.
func (m Mouse) Press(x, y float64) { m.send(input.DispatchMouseEventTypeMousePressed, x, y) }

// Move takes the pressed button to a point.
func (m Mouse) Move(x, y float64) { m.send(input.DispatchMouseEventTypeMouseMoved, x, y) }

// Release lets the button go at a point.
func (m Mouse) Release(x, y float64) { m.send(input.DispatchMouseEventTypeMouseReleased, x, y) }

// Click clicks at a point.
func (m Mouse) Click(x, y float64) {
	m.Press(x, y)
	m.Release(x, y)
}

// Again is the second click of a double click. A test can let the page change before it.
func (m Mouse) Again(x, y float64) {
	m.event.ClickCount = 2
	m.Click(x, y)
}

// Drag drags in a straight line. For an element that is draggable, use [chromedp.DragAndDropXY].
func (m Mouse) Drag(x, y, toX, toY float64) {
	m.Press(x, y)
	m.Move((x+toX)/2, (y+toY)/2)
	m.Move(toX, toY)
	m.Release(toX, toY)
}

// Wheel turns the wheel over a point.
func (b *Browser) Wheel(x, y, pixels float64) {
	b.t.Helper()
	// A delta of 0 would not be sent, and both are required.
	call(b, input.DispatchMouseEvent, input.DispatchMouseEventParams{Type: input.DispatchMouseEventTypeMouseWheel, X: x, Y: y, DeltaX: 1, DeltaY: pixels})
}
