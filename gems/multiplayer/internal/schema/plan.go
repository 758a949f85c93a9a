// Package schema turns the fields that have a net tag into a [State] and back, and
// states into the differences that are sent.
package schema

import (
	"errors"
	"fmt"
	"hash/fnv"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/property"
)

// Flags are the words of a net tag.
type Flags uint8

// The flags. Those after Rewind are not words.
const (
	All Flags = 1 << iota
	Owner
	Predict
	Loose
	Smooth
	Rare
	Rewind
	Refers // it holds an entity's id
)

var words = []string{"all", "owner", "predict", "loose", "smooth", "rare", "rewind"}

// A kind says how a field is held in a [State].
type kind uint8

const (
	stepped kind = iota
	exactFloat
	boolean
	signed
	steppedDuration
	unsigned
	reference

	// These are blobs, and those above are slots.
	text
	encoded
)

// A field is a number, a string or a whole list that is sent.
type field struct {
	name  string
	index []int
	kind  kind
	flags Flags
	scale float64 // steps in a unit
}

// A Plan lists the fields of a struct that are sent.
type Plan struct {
	slots, blobs []field
	flags        Flags // of all its fields
	// Hash sums up the fields' names, types and tags.
	Hash uint64
}

// Has reports whether any field has one of these flags.
func (p *Plan) Has(flags Flags) bool { return p.flags&flags != 0 }

var (
	idType       = reflect.TypeFor[entity.ID]()
	entityType   = reflect.TypeFor[entity.Entity]()
	durationType = reflect.TypeFor[time.Duration]()
)

// NewPlan reads the tags of a struct. An error names the field.
func NewPlan(t reflect.Type) (*Plan, error) {
	b := planner{}
	if err := b.addStruct(t, field{}); err != nil {
		return nil, err
	}
	b.Hash = Hash(b.summary.String())
	return &b.Plan, nil
}

// Hash is the same in every process.
func Hash(text string) uint64 {
	h := fnv.New64a()
	h.Write([]byte(text))
	return h.Sum64()
}

type planner struct {
	Plan
	summary strings.Builder
}

// addStruct adds the fields of t, which inherit the tags of the field that holds it.
func (b *planner) addStruct(t reflect.Type, outer field) error {
	for sf := range t.Fields() {
		f := outer
		f.name, f.index = strings.TrimPrefix(outer.name+"."+sf.Name, "."), append(slices.Clip(outer.index), sf.Index[0])
		if err := f.readTags(sf); err != nil {
			return fmt.Errorf("field %s: %w", f.name, err)
		}
		if isSent(sf) {
			if err := b.add(sf.Type, f); err != nil {
				return err
			}
		}
	}
	return nil
}

// isSent reports whether a field is part of a struct that is sent.
func isSent(sf reflect.StructField) bool {
	return (sf.IsExported() || sf.Anonymous && sf.Type.Kind() == reflect.Struct) && sf.Tag.Get("facet") != "-" && sf.Tag.Get("net") != "-"
}

func (f *field) readTags(sf reflect.StructField) error {
	tag, marked := sf.Tag.Lookup("net")
	if marked && tag != "-" {
		if !isSent(sf) {
			return errors.New("it has a net tag, but is not exported or is left out with facet:\"-\"; export it, as a property or as state")
		}
		var err error
		if f.flags, err = parseFlags(tag); err != nil {
			return err
		}
	}
	text, hasStep := sf.Tag.Lookup("step")
	if !hasStep || f.flags == 0 {
		return nil
	}
	step, err := strconv.ParseFloat(text, 64)
	if f.scale = 1 / step; err != nil || !(f.scale > 0) || math.IsInf(f.scale, 0) {
		return fmt.Errorf("step:%q is not a number above 0; give what to round to, such as step:\"0.01\"", text)
	}
	return nil
}

func parseFlags(tag string) (flags Flags, err error) {
	for word := range strings.SplitSeq(tag, ",") {
		i := slices.Index(words, strings.TrimSpace(word))
		if i < 0 {
			return 0, fmt.Errorf("net:%q has the unknown word %q; the words are %s", tag, word, strings.Join(words, ", "))
		}
		flags |= 1 << i
	}
	switch {
	case flags&(All|Owner) != All && flags&(All|Owner) != Owner:
		return 0, fmt.Errorf("net:%q must say who is sent the field; give one of all and owner", tag)
	case flags&(Loose|Predict) == Loose:
		return 0, fmt.Errorf("net:%q: loose is a way to predict; add predict", tag)
	case flags&Rare != 0 && flags&(Predict|Smooth|Rewind) != 0:
		return 0, fmt.Errorf("net:%q: a rare field is looked at too seldom for predict, smooth or rewind; leave one out", tag)
	case flags&Rewind != 0 && flags&Owner != 0:
		return 0, fmt.Errorf("net:%q: a shooter never sees an owner's field, so there is nothing to rewind; use all", tag)
	}
	return flags, nil
}

func (b *planner) add(t reflect.Type, f field) error {
	switch {
	case t.Kind() == reflect.Struct && t != entityType && f.flags&Rare == 0:
		return b.addStruct(t, f)
	case hasTags(t, 0):
		return fmt.Errorf("field %s: a list, a map or a rare struct is sent whole or not at all; move the net tags within it to %s, and tag with net:\"-\" what to leave out", f.name, f.name)
	case f.flags == 0:
		return nil
	}
	form, err := Form(t)
	if err != nil {
		return fmt.Errorf("field %s: %w", f.name, err)
	}
	if f.kind = kindOf(t, f); f.flags&Smooth != 0 && f.kind > exactFloat {
		return fmt.Errorf("field %s: only floats and vectors can be smooth; leave the word out", f.name)
	}
	if strings.Contains(form, referenceForm) {
		f.flags |= Refers
	}
	fmt.Fprintln(&b.summary, f.name, form, f.flags, f.scale)
	if b.flags |= f.flags; f.kind < text {
		b.slots = append(b.slots, f)
	} else {
		b.blobs = append(b.blobs, f)
	}
	return nil
}

// hasTags reports whether any field within t is marked to be sent.
func hasTags(t reflect.Type, depth int) bool {
	switch kind := t.Kind(); {
	case depth > property.MaxDepth:
	case kind == reflect.Slice || kind == reflect.Array || kind == reflect.Map:
		return hasTags(t.Elem(), depth+1)
	case kind == reflect.Struct:
		for sf := range t.Fields() {
			if isSent(sf) && (sf.Tag.Get("net") != "" || hasTags(sf.Type, depth+1)) {
				return true
			}
		}
	}
	return false
}

func kindOf(t reflect.Type, f field) kind {
	zero := reflect.Zero(t)
	switch {
	case f.flags&Rare != 0:
		return encoded
	case t == idType:
		return reference
	case t == durationType && f.scale != 0:
		return steppedDuration
	case zero.CanFloat() && f.scale != 0:
		return stepped
	case zero.CanFloat():
		return exactFloat
	case zero.CanInt():
		return signed
	case zero.CanUint():
		return unsigned
	case t.Kind() == reflect.Bool:
		return boolean
	case t.Kind() == reflect.String:
		return text
	default:
		return encoded
	}
}
