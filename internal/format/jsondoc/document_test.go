package jsondoc_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/facet-engine/facet/internal/format/jsondoc"
)

func TestEditsFitTheirSurroundings(t *testing.T) {
	for _, c := range []struct{ name, before, op, after string }{
		{"a changed value", "\uFEFF{\r\n\t\"\\u0061\" : 1.0, /* c */ \"b\": 2\r\n}\r\n", `"replace","path":"/b","value":3`,
			"\uFEFF{\r\n\t\"\\u0061\" : 1.0, /* c */ \"b\": 3\r\n}\r\n"},
		{"tabs and CRLF", "{\r\n\t\"a\": 1 // one\r\n}", `"add","path":"/b","value":{"c":[1],"d":{}}`,
			"{\r\n\t\"a\": 1, // one\r\n\t\"b\": {\r\n\t\t\"c\": [\r\n\t\t\t1\r\n\t\t],\r\n\t\t\"d\": {}\r\n\t}\r\n}"},
		{"an empty container", "{\n  \"a\": []\n}\n", `"add","path":"/a/-","value":"<é>"`, "{\n  \"a\": [\n    \"<é>\"\n  ]\n}\n"},
		{"an empty file", "{}", `"add","path":"/a","value":1`, "{\n    \"a\": 1\n}"},
		{"one line", `{"a": [1, 2]}`, `"add","path":"/a/0","value":{"x":0,"y":0}`, `{"a": [{"x": 0, "y": 0}, 1, 2]}`},
		{"a trailing comma", "[\n  1,\n]", `"add","path":"/-","value":2`, "[\n  1,\n  2,\n]"},
		{"the last removed", "[\n  1, // one\n  2 // two\n]", `"remove","path":"/1"`, "[\n  1 // one\n]"},
		{"the first removed", "[\n  // all\n  1,\n  2\n]", `"remove","path":"/0"`, "[\n  // all\n  2\n]"},
		{"the only one removed", "{\n  \"a\": [\n    1\n  ]\n}", `"remove","path":"/a/0"`, "{\n  \"a\": []\n}"},
		{"a repeated name removed", `{"a": 1, "b": 2, "a": 3}`, `"remove","path":"/a"`, `{"b": 2}`},
		{"a move", "[\n  1, // one\n  2\n]", `"move","from":"/0","path":"/1"`, "[\n  2,\n  1 // one\n]"},
		{"a subtree replaced", "[{\"a\": 1, /* c */ \"b\": 2}]", `"replace","path":"/0","value":{"a":1,"b":3}`, "[{\"a\": 1, /* c */ \"b\": 3}]"},
	} {
		doc, err := jsondoc.ParseDocument("f", []byte(c.before), lenient)
		must(t, err)
		must(t, apply(&jsondoc.Patcher{Root: doc.Root}, parse(t, `{"op":`+c.op+`}`)))
		if got := string(doc.Bytes()); got != c.after {
			t.Errorf("%s: got %q, want %q", c.name, got, c.after)
		}
	}
}

func TestNewStringsCanBeKeptToASCII(t *testing.T) {
	doc := jsondoc.Document{Root: jsondoc.NewString("é😀<"), ASCII: true}
	if got, want := string(doc.Bytes()), `"\u00e9\ud83d\ude00<"`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

// randomText writes a value with one of gaps at every place that may have one.
func randomText(random *rand.Rand, gaps []string, depth int) string {
	gap := func() string { return gaps[random.IntN(len(gaps))] }
	shape := random.IntN(3)
	if depth == 0 || shape == 2 {
		return fmt.Sprint(random.IntN(100))
	}
	children := make([]string, random.IntN(4))
	for i := range children {
		if shape == 1 {
			children[i] = fmt.Sprintf(`%s"%d"%s:`, gap(), random.IntN(6), gap())
		}
		children[i] += gap() + randomText(random, gaps, depth-1) + gap()
	}
	return "[{"[shape:shape+1] + strings.Join(children, ",") + gap() + "]}"[shape:shape+1]
}

func editAtRandom(random *rand.Rand, n *jsondoc.Node, value *jsondoc.Node) {
	if child := n.At(random.IntN(n.Len() + 1)); child != nil {
		editAtRandom(random, child, value)
		return
	}
	switch choice := random.IntN(5); {
	case choice == 0 && n.Len() > 0:
		n.RemoveAt(random.IntN(n.Len()))
	case choice == 1:
		n.SortFunc(func(a, b *jsondoc.Node) int { return strings.Compare(a.String(), b.String()) })
	case n.Kind() == jsondoc.Object:
		n.SetAt(random.IntN(n.Len()+1), fmt.Sprint(random.IntN(6)), value)
	case n.Kind() == jsondoc.Array && choice == 2 && n.Len() > 0:
		n.Append(n.At(0).Clone())
	case n.Kind() == jsondoc.Array:
		n.Insert(random.IntN(n.Len()+1), value)
	default:
		n.Replace(value)
	}
}

func TestAnyBatchOfEditsSavesAsTheEditedTree(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	gaps := []string{"", "", " ", "\n  ", "\r\n\t", " // a, ]\n", "/* b,\n} */", "\n// c\n"}
	options := jsondoc.Options{Comments: true}
	for range 2000 {
		text := "[" + randomText(random, gaps, 3) + "]"
		doc, err := jsondoc.ParseDocument("f", []byte(text), options)
		must(t, err)
		for range 1 + random.IntN(5) {
			editAtRandom(random, doc.Root, parse(t, randomText(random, gaps, 2)))
		}
		saved := doc.Bytes()
		if again, err := jsondoc.Parse("f", saved, options); err != nil || again.String() != doc.Root.String() {
			t.Fatalf("%q edited to %s was saved as %q (%v)", text, doc.Root, saved, err)
		}
	}
}

func TestUneditedLayoutSurvivesEditsToALargeObject(t *testing.T) {
	doc, err := jsondoc.ParseDocument("f", entities(100).Format(), lenient)
	must(t, err)
	editEvery(doc.Root)
	if got := string(doc.Bytes()); got != string(doc.Root.Format()) {
		t.Errorf("the file left O3DE's layout:\n%s", got)
	}
	if doc.Root.Get("Entity_[000000]") != nil || doc.Root.At(0) != doc.Root.Get("Entity_[000000]+") {
		t.Errorf("the first member is %s", doc.Root.At(0).Name())
	}
}

func entities(count int) *jsondoc.Node {
	root := jsondoc.NewObject()
	for i := range count {
		root.Set(fmt.Sprintf("Entity_[%06d]", i), jsondoc.NewObject().Set("Name", jsondoc.NewString("old")))
	}
	return root
}

// editEvery changes every entity, and puts a new one in the place of every tenth.
func editEvery(root *jsondoc.Node) {
	for i := range root.Len() {
		name := fmt.Sprintf("Entity_[%06d]", i)
		root.Get(name).Set("Name", jsondoc.NewString("new")).Set("Id", jsondoc.NewInt(int64(i)))
		if i%10 == 0 {
			root.SetSorted(name+"+", root.Delete(name))
		}
	}
}

func BenchmarkEditEveryEntityAndSave(b *testing.B) {
	for _, count := range []int{1000, 10_000} {
		data := entities(count).Format()
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				doc, err := jsondoc.ParseDocument("f", data, lenient)
				must(b, err)
				editEvery(doc.Root)
				doc.Bytes()
			}
		})
	}
}
