package webeditor_test

import (
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// dragRow drags a row of the outliner to some pixels below the middle of another.
func (y *yard) dragRow(from, to string, below float64) {
	y.t.Helper()
	x, top := y.Place(row, from)
	toX, toY := y.Place(row, to)
	y.Do(chromedp.DragAndDropXY(x, top, toX, toY+below))
}

func TestAnActionHitsWhatIsPointedAt(t *testing.T) {
	play(t, []scenario{
		{"a right click in the viewport", 1, func(y *yard) {
			y.choose("B")
			y.Type("f")
			y.choose("A")
			y.Mouse("right").Click(y.Place("#viewport", ""))
			y.Click(option, "Delete")
			y.Expect(outline, "1Yard,2A,2C,2D")
		}},
		{"keys that delete, after Enter", 3, func(y *yard) {
			y.choose("A")
			for _, label := range []string{"Title", "Name", "Count"} {
				y.Fill(field(label), "7")
				y.Type(kb.Backspace + kb.Delete)
				y.settle()
				y.Expect(outline+".length", "5")
			}
			y.has("Title", `"7"`)
		}},
		{"a double click on an item's cross", 1, func(y *yard) {
			y.choose("A")
			x, top := y.Place(field("Remove Tags 0"), "")
			y.Mouse("left").Click(x, top)
			y.has("Tags", `["b","c"]`)
			y.Mouse("left").Again(x, top)
			y.settle()
			y.has("Tags", `["b","c"]`)
		}},
		{"a double click on a card's cross", 1, func(y *yard) {
			y.choose("A")
			x, top := y.Place(field("Remove BoxShape"), "")
			y.Mouse("left").Click(x, top)
			y.Expect(cardState("BoxShape"), "undefined")
			y.Mouse("left").Again(x, top)
			y.settle()
			y.Expect(cardState("Sampler"), "live")
		}},
		{"rows selected upwards", 1, func(y *yard) {
			y.choose("D", "C")
			y.dragRow("C", "A", -10)
			y.Expect(outline, "1Yard,2C,2D,2A,2B")
		}},
		{"rows dropped beside one of them", 1, func(y *yard) {
			y.choose("B", "D")
			y.dragRow("D", "A", 10)
			y.Expect(outline, "1Yard,2A,2B,2D,2C")
		}},
		{"undo after an enum", 0, func(y *yard) {
			y.choose("A")
			y.Do(chromedp.SendKeys(chromedp.CSS(field("Mood")), "A"))
			y.has("Mood", `"Angry"`)
			y.Shortcut("z")
			y.has("Mood", `"Calm"`)
		}},
		{"undo after Tab", 0, func(y *yard) {
			y.choose("A")
			y.enter("Spot X", "4\t")
			y.has("Spot", "[4.0,0.0,0.0]")
			y.Shortcut("z")
			y.has("Spot", "[0.0,0.0,0.0]")
		}},
		{"pause and resume", 0, func(y *yard) {
			y.Shortcut("g")
			for _, mode := range []string{"Playing", "Paused", "Playing"} {
				y.Expect(`$("#mode").textContent`, mode)
				y.Shortcut("p")
			}
			y.Type(kb.Escape)
			y.Expect(`$("#mode").textContent`, "Editing")
		}},
		{"live references", 2, func(y *yard) {
			y.choose("A")
			y.Click(field("Target"), "")
			y.Click(option, "C")
			addComponent(y.Browser, "Hunter")
			y.Shortcut("g")
			y.Expect(`$("#mode").textContent`, "Playing")
			y.Expect(`["Target", "Hound", "Hunt Quarry"].map((label) => $("[aria-label='" + label + "']")?.textContent)`, "C,Rex,A")
			y.Type(kb.Escape)
			y.Expect(`$("#mode").textContent`, "Editing")
		}},
	})
}
