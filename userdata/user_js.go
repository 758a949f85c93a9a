package userdata

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"fmt"
	"io"
	"net/url"
	"strings"
	"syscall/js"
)

// ForProject returns the user's store for a project: the page's local storage.
func ForProject(project string) *Store {
	return &Store{backend: browser("facet-games/" + url.QueryEscape(project) + "/")}
}

// browser is the prefix of a project's keys in local storage. That holds text,
// and only about 5 MB of it, so files are compressed and then put in base64.
type browser string

// withStorage turns what the browser throws, as when the storage is full or
// blocked, into an error.
func withStorage(f func(storage js.Value)) (err error) {
	defer func() {
		switch thrown := recover().(type) {
		case nil:
		case js.Error, *js.ValueError:
			err = fmt.Errorf("the browser's storage is full or blocked (%v); delete a save, or let this site store data", thrown)
		default:
			panic(thrown)
		}
	}()
	// Value.Get would not catch what the property's getter throws.
	f(js.Global().Get("Reflect").Call("get", js.Global(), "localStorage"))
	return nil
}

func (b browser) locate(name string) string { return "localStorage:" + string(b) + name }

func (b browser) read(name string) ([]byte, error) {
	var item js.Value
	if err := withStorage(func(s js.Value) { item = s.Call("getItem", string(b)+name) }); err != nil {
		return nil, err
	}
	if item.IsNull() {
		return memory{}.read(name)
	}
	if r, err := gzip.NewReader(base64.NewDecoder(base64.StdEncoding, strings.NewReader(item.String()))); err == nil {
		if data, err := io.ReadAll(r); err == nil {
			return data, nil
		}
	}
	return []byte(item.String()), nil // damaged: its reader refuses it, and can back it up
}

func (b browser) write(name string, data []byte) error {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, _ = w.Write(data) // a buffer takes everything
	_ = w.Close()
	return withStorage(func(s js.Value) { s.Call("setItem", string(b)+name, base64.StdEncoding.EncodeToString(packed.Bytes())) })
}

func (b browser) remove(name string) error {
	if _, err := b.read(name); err != nil {
		return err
	}
	return withStorage(func(s js.Value) { s.Call("removeItem", string(b)+name) })
}

func (b browser) names() (names []string, err error) {
	err = withStorage(func(s js.Value) {
		for i := range s.Get("length").Int() {
			if name, ok := strings.CutPrefix(s.Call("key", i).String(), string(b)); ok {
				names = append(names, name)
			}
		}
	})
	return names, err
}
