package jsondoc_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/facet-engine/facet/internal/format/jsondoc"
)

func apply(p *jsondoc.Patcher, entry *jsondoc.Node) error {
	op, err := jsondoc.ParseOperation(entry)
	if err != nil {
		return err
	}
	return p.Apply(op)
}

func TestPatchOperations(t *testing.T) {
	const start = `{"a":[1,2],"b/~":{"id":9007199254740993}}`
	for _, c := range []struct {
		op, want string // an empty want is no change
		err      error
	}{
		{op: `"op":"add","path":"/a/1","value":9`, want: `{"a":[1,9,2],"b/~":{"id":9007199254740993}}`},
		{op: `"op":"add","path":"/a/-","value":null`, want: `{"a":[1,2,null],"b/~":{"id":9007199254740993}}`},
		{op: `"op":"replace","path":"/b~1~0","value":0`, want: `{"a":[1,2],"b/~":0}`},
		{op: `"op":"replace","path":"","value":[]`, want: `[]`},
		{op: `"op":"remove","path":"/b~1~0/id"`, want: `{"a":[1,2],"b/~":{}}`},
		{op: `"op":"move","from":"/b~1~0","path":"/a/0"`, want: `{"a":[{"id":9007199254740993},1,2]}`},
		{op: `"op":"move","from":"/a","path":""`, want: `[1,2]`},
		{op: `"op":"copy","from":"/a","path":"/b~1~0"`, want: `{"a":[1,2],"b/~":[1,2]}`},
		{op: `"op":"test","path":"/a","value":[1.0,2e0]`},
		{op: `"op":"test","path":"/b~1~0/id","value":9007199254740992`, err: jsondoc.ErrTestFailed},
		{op: `"op":"add","path":"/a/3","value":0`, err: jsondoc.ErrNoTarget},
		{op: `"op":"add","path":"/x/y","value":0`, err: jsondoc.ErrNoTarget},
		{op: `"op":"replace","path":"/a/01","value":0`, err: jsondoc.ErrNoTarget},
		{op: `"op":"remove","path":"/a/-"`, err: jsondoc.ErrNoTarget},
		{op: `"op":"move","from":"/a","path":"/x/y"`, err: jsondoc.ErrNoTarget},
		{op: `"op":"add","path":"/x"`, err: jsondoc.ErrIncomplete},
		{op: `"op":"remove","path":"a"`, err: jsondoc.ErrBadPointer},
		{op: `"op":"remove","path":"/~2"`, err: jsondoc.ErrBadPointer},
		{op: `"op":"delete","path":"/a"`, err: jsondoc.ErrUnknownOp},
	} {
		p := jsondoc.Patcher{Root: parse(t, start)}
		err := apply(&p, parse(t, "{"+c.op+"}"))
		if c.want == "" {
			c.want = start
		}
		if !errors.Is(err, c.err) || p.Root.String() != c.want {
			t.Errorf("%s: got %s, %v; want %s, %v", c.op, p.Root, err, c.want, c.err)
		}
	}
}

func TestAPatchCannotDoubleADocumentForEver(t *testing.T) {
	p, double := jsondoc.Patcher{Root: parse(t, `[0]`)}, parse(t, `{"op": "copy", "from": "", "path": "/-"}`)
	var err error
	for i := 0; i < 22 && err == nil; i++ {
		err = apply(&p, double)
	}
	if err == nil || !strings.Contains(err.Error(), "limit") {
		t.Errorf("got %v", err)
	}
}

func TestMergePatch(t *testing.T) {
	for _, c := range [][3]string{
		{`{"a":{"b":1,"c":2},"d":[1]}`, `{"a":{"b":null,"e":3},"d":[null]}`, `{"a":{"c":2,"e":3},"d":[null]}`},
		{`{"a":1}`, `{"a":{"b":{"c":null}}}`, `{"a":{"b":{}}}`},
		{`{"a":null}`, `{"b":null}`, `{"a":null}`},
		{`[1]`, `{"a":1}`, `{"a":1}`},
		{`{"a":1}`, `"text"`, `"text"`},
	} {
		if got := jsondoc.Merge(parse(t, c[0]), parse(t, c[1])).String(); got != c[2] {
			t.Errorf("%s with %s gave %s, want %s", c[0], c[1], got, c[2])
		}
	}
}
