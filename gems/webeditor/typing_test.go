package webeditor_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"github.com/facet-engine/facet/geom"
)

func TestWhatIsEnteredIsWhatIsStored(t *testing.T) {
	play(t, []scenario{
		{"a rotation, field by field", 3, func(y *yard) {
			y.choose("A")
			for i, angle := range []string{"10", "120", "30"} {
				y.Fill(field("Turn "+"XYZ"[i:i+1]), angle)
				y.settle()
			}
			q := geom.FromEulerDegrees(geom.V3(10, 120, 30))
			y.Expect(`JSON.parse(`+stored("Sampler", "Turn")+`).map((x) => x.toFixed(9))`, fmt.Sprintf("%.9f,%.9f,%.9f,%.9f", q.X, q.Y, q.Z, q.W))
			y.Expect("["+valueOf("Turn X")+","+valueOf("Turn Y")+","+valueOf("Turn Z")+"]", "10,120,30")
		}},
		{"a key that sorts elsewhere", 2, func(y *yard) {
			y.choose("A")
			y.enter("Prices 0 key", "sword\t")
			y.has("Prices", `{"bow":2,"sword":1}`)
			y.Type("9\r")
			y.has("Prices", `{"bow":2,"sword":9}`)
			y.Fill(field("Prices 0 key"), "bow")
			y.refuses("has that key already")
			y.Expect(valueOf("Prices 0 key"), "sword")
		}},
		{"the last entry of an inner map", 2, func(y *yard) {
			y.choose("A")
			y.Click(field("Remove Chest Loot 0"), "")
			y.has("Chest", `{"Gold":0,"Loot":{}}`)
			y.Fill(field("Chest Gold"), "4")
			y.has("Chest", `{"Gold":4,"Loot":{}}`)
		}},
		{"a long float", 4, func(y *yard) {
			y.choose("A")
			y.Fill(field("Spot X"), "1234.56789012")
			y.Fill(field("Spot Y"), "2")
			y.has("Spot", "[1234.56789012,2.0,0.0]")
			y.Click(field("Spot X"), "")
			y.Type(kb.ArrowUp)
			y.has("Spot", "[1234.66789012,2.0,0.0]")
			y.Fill(field("Weight"), "0.1")
			y.settle()
			y.Expect(valueOf("Spot X")+`+" "+`+valueOf("Weight"), "1234.66789012 0.1")
		}},
		{"a long integer", 4, func(y *yard) {
			y.choose("A")
			y.Fill(field("Serial"), "9007199254740993")
			y.Click(field("Serial"), "")
			y.Type(kb.ArrowUp + kb.ArrowUp)
			y.has("Serial", "9007199254740995")
			x, top := y.Place(`.number:has([aria-label=Serial]) .grip`, "")
			y.Mouse("left").Drag(x, top, x+8, top)
			y.has("Serial", "9007199254740997")
		}},
		{"a bad colour", 0, func(y *yard) {
			y.choose("A")
			y.Fill(field("Tint hex"), "#ggg")
			y.refuses("Tint hex")
			y.Expect(valueOf("Tint hex"), "#ffffff")
		}},
		{"a bad alpha", 0, func(y *yard) {
			y.choose("A")
			y.Fill(field("Tint alpha"), "5")
			y.refuses("Tint alpha")
			y.has("Tint", "[1.0,1.0,1.0,1.0]")
		}},
		{"a duration with a unit", 1, func(y *yard) {
			y.choose("A")
			y.Fill(field("Delay"), "500ms")
			y.has("Delay", "0.5")
			y.Fill(field("Delay"), "soon")
			y.refuses("Delay")
			y.Expect(valueOf("Delay"), "0.5")
		}},
		{"saving from a field", 2, func(y *yard) {
			y.choose("A")
			for _, label := range []string{"Title", "Name"} {
				y.enter(label, "Typed"+label)
				if !strings.Contains(y.save(), "Typed"+label) {
					y.t.Errorf("the text in %s was not saved", label)
				}
			}
		}},
		{"leaving a field", 4, func(y *yard) {
			for text, leave := range map[string]func(){
				"row":      func() { y.choose("B") },
				"viewport": func() { x, top := y.Place("#viewport", ""); y.Mouse("left").Click(x, top-150) },
				"button":   func() { y.Click(`[aria-label="New entity"]`, "") },
			} {
				y.choose("A")
				y.enter("Title", text)
				leave()
				y.settle()
				y.choose("A")
				y.has("Title", `"`+text+`"`)
			}
		}},
		{"reloading from a field", 1, func(y *yard) {
			y.choose("A")
			y.enter("Title", "kept")
			y.Visit(y.server.URL)
			y.choose("A")
			y.has("Title", `"kept"`)
		}},
		{"typing while the cards change", 2, func(y *yard) {
			y.choose("A")
			y.enter("Title", "one")
			y.Eval(`await (await import("./connection.js")).request("disable", {entity: "Entity_[1]", component: "B"})`) // as another tab would
			y.Type("two\r")
			y.has("Title", `"onetwo"`)
		}},
	})
}
