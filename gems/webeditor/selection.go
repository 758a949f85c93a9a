package webeditor

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/facet-engine/facet/editor"
	"github.com/facet-engine/facet/gems/internal/web"
)

// batchable lists the commands that change one entity, and nothing but the document.
var batchable = []string{"rename", "start", "add", "remove", "enable", "disable", "set"}

// batch carries out a command once for each of some arguments, as one undo step: all or none.
func (s *server) batch(command string, each []json.RawMessage) (editor.Change, error) {
	if !slices.Contains(batchable, command) {
		return editor.Change{}, fmt.Errorf("the command %q cannot be part of a batch", command)
	}
	return s.doc.Batch("", func() error {
		for _, raw := range each {
			var a arguments
			if err := json.Unmarshal(raw, &a); err != nil {
				return err
			}
			if _, err := s.command(web.Request{Command: command, Args: raw}, a); err != nil {
				return err
			}
		}
		return nil
	})
}

// copy fills the clipboard, which all pages share and which outlasts the open level.
func (s *server) copy(keys []editor.Key, cut bool) (change editor.Change, err error) {
	clip, err := s.doc.Copy(keys...)
	if err == nil && cut {
		change, err = s.doc.Batch("Cut", func() error {
			_, err := s.doc.Delete(keys...)
			return err
		})
	}
	if err == nil {
		s.clipboard = clip
	}
	return change, err
}

func (s *server) paste(parent editor.Key) (editor.Change, error) {
	if s.clipboard == nil {
		return editor.Change{}, errors.New("there is nothing to paste; copy some entities first")
	}
	return s.doc.Paste(s.clipboard, parent)
}

// addPeers makes details stand for other entities too. It keeps the components that
// all of them have, and lists under each how the others' differ. An entity's second
// component of a type goes with the others' second.
func addPeers(d *editor.Document, details *web.Details, others []editor.Key) {
	for _, key := range others {
		theirs := d.Components(key)
		shared := details.Components[:0]
		for _, ours := range details.Components {
			i := slices.IndexFunc(theirs, func(c editor.Component) bool {
				return c.Type != nil && c.Type.Descriptor().UUID == ours.Type && (c.Form == nil || reflect.DeepEqual(web.Fields(c.Form), ours.Fields))
			})
			if i < 0 {
				details.Unshared = true
				continue
			}
			peer := web.Peer{Key: theirs[i].Key, State: string(theirs[i].Status), Values: map[string]string{}}
			for name, value := range theirs[i].Values {
				if string(value) != ours.Values[name] {
					peer.Values[name] = string(value)
				}
			}
			ours.Peers = append(ours.Peers, peer)
			shared, theirs = append(shared, ours), slices.Delete(theirs, i, i+1)
		}
		details.Components, details.Others = shared, append(details.Others, string(key))
		details.Unshared = details.Unshared || len(theirs) > 0
	}
}
