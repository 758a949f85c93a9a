package webeditor_test

import (
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

func TestTheInspectorEditsSeveralEntities(t *testing.T) {
	mixed := func(label string) string { return `$('` + field(label) + `').placeholder + ` + valueOf(label) }
	play(t, []scenario{
		{"one part of a mixed vector", 2, func(y *yard) {
			y.choose("A", "C")
			y.Expect(mixed("Name")+"+"+mixed("Translate X")+"+"+mixed("Translate Y"), "——0")
			y.Fill(field("Translate Y"), "2")
			y.Click(field("Translate X"), "")
			y.Type(kb.ArrowUp)
			y.Expect(positions, "0.1,2,0 3,0,0 6.1,2,0 9,0,0")
		}},
		{"mixed values of each kind", 8, func(y *yard) {
			y.choose("A")
			y.Click(field("On"), "")
			y.Do(chromedp.SendKeys(chromedp.CSS(field("Mood")), "A"))
			y.Fill(field("Title"), "Gate")
			y.Fill(field("Turn Y"), "120")
			y.Click(field("Remove Prices 0"), "")
			y.choose("A", "B")
			y.Expect(`[$('`+field("On")+`').indeterminate, $('`+field("Mood")+`').selectedOptions[0].text, `+mixed("Title")+", "+mixed("Turn Y")+", "+valueOf("Prices 0 key")+"]",
				"true,—,—,—,bow")
			y.Click(field("Title"), "")
			y.Type("\t") // passing through a mixed field changes nothing
			y.Click(field("On"), "")
			y.Fill(field("Turn Z"), "30")
			y.Fill(field("Prices 0"), "7")
			y.has("Prices", `{"axe":1,"bow":7}`)
			y.has("On", "true")
			y.choose("A")
			y.has("Prices", `{"bow":7}`)
			y.Expect("["+valueOf("Title")+","+valueOf("Turn Y")+","+valueOf("Turn Z")+"]", "Gate,120,30")
		}},
		{"components and names", 5, func(y *yard) {
			y.choose("A")
			y.Click(field("Enable Sampler"), "")
			y.Click(field("Remove BoxShape"), "")
			y.choose("A", "B")
			y.Expect(cardState("Sampler")+"+"+cardState("BoxShape")+`+ $(".cards > .empty").hidden`, "mixedundefinedfalse")
			addComponent(y.Browser, "Team")
			y.Click(field("Remove Sampler"), "")
			y.Fill(field("Name"), "Twin")
			y.Expect(outline, "1Yard,2Twin,2Twin,2C,2D")
			y.Expect(`state.details.components.map((c) => c.name + c.peers.length)`, "Transform1,Team1")
		}},
		{"a value that one of them refuses", 0, func(y *yard) {
			y.choose("A", "B")
			y.Click(field("Parent Entity"), "")
			y.Click(option, "A")
			y.refuses("cannot be the parent")
			y.Expect(outline+`+ $('`+field("Parent Entity")+`').textContent`, "1Yard,2A,2B,2C,2DYard")
		}},
	})
}
