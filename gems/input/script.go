package input

import (
	"encoding/base64"
	"errors"
	"fmt"
	"net/url"
	"strconv"
	"strings"

	"github.com/facet-engine/facet/problem"
)

const (
	// A recording begins with this word and its version. A script need not.
	recordingWord    = "facet-recording"
	recordingVersion = "1"

	byteOrderMark = "\ufeff"
	maxFrames     = 1<<31 - 1
)

// A script is the input of a run: a recording, or one written by hand.
type script struct {
	name   string
	steps  []step
	frames int
	seed   *uint64
	files  map[string][]byte // the user's data that the run read

	exclusive bool // devices are ignored, and the world stops at its end
	played    int
	inStep    int // frames of steps[0] that have been played
	diverged  bool
}

// A step is one line: the same input for some frames.
type step struct {
	frames int
	frame  frameData
	events []Event // before the first frame
	hash   *uint64 // of the world after the last
	line   int
}

func parseScript(name, text string, t *table) (*script, error) {
	s := &script{name: name, files: map[string][]byte{}}
	number := 0
	for line := range strings.Lines(strings.TrimPrefix(text, byteOrderMark)) {
		number++
		line, _, _ = strings.Cut(line, "#")
		if words := strings.Fields(line); len(words) > 0 {
			if err := s.parseLine(words, number, t); err != nil {
				return nil, &problem.Problem{
					Position: problem.Position{File: name, Line: number}, Code: BadRecording, Message: err.Error(), Err: err,
					Cure: `a line is a number of frames and the actions that are held, such as "30 Move=1,0 Jump"`,
				}
			}
		}
	}
	return s, nil
}

func (s *script) parseLine(words []string, line int, t *table) (err error) {
	value := strings.Join(words[1:], " ")
	switch words[0] {
	case recordingWord:
		if value != recordingVersion {
			return fmt.Errorf("the recording is of version %.20q, and this Facet reads only %s", value, recordingVersion)
		}
	case "level", "rate": // for the launcher
	case "seed":
		s.seed, err = parseNumber(value)
	case "hash":
		if len(s.steps) > 0 {
			s.steps[len(s.steps)-1].hash, err = parseNumber(value)
		}
	case "file":
		name, data, _ := strings.Cut(value, " ")
		s.files[name], err = base64.StdEncoding.DecodeString(data)
	default:
		return s.parseStep(words, line, t)
	}
	return err
}

func parseNumber(text string) (*uint64, error) {
	n, err := strconv.ParseUint(text, 0, 64)
	if err != nil {
		return nil, fmt.Errorf("%.40q is not a whole number", text)
	}
	return &n, nil
}

func (s *script) parseStep(words []string, line int, t *table) error {
	frames, err := strconv.Atoi(words[0])
	if err != nil || frames < 1 || frames > maxFrames-s.frames {
		return fmt.Errorf("%.40q is not a number of frames", words[0])
	}
	next := step{frames: frames, line: line}
	if len(s.steps) > 0 {
		next.frame.Place = s.steps[len(s.steps)-1].frame.Place
	}
	for _, word := range words[1:] {
		if err := next.parseWord(word, t); err != nil {
			return fmt.Errorf("%.40q: %w", word, err)
		}
	}
	s.steps, s.frames = append(s.steps, next), s.frames+frames
	return nil
}

func (s *step) parseWord(word string, t *table) error {
	switch word[0] {
	case '+', '-':
		key, err := url.QueryUnescape(word[1:])
		s.events = append(s.events, Event{Key: Key(key), Down: word[0] == '+'})
		return err
	case '@':
		s.frame.Place = packedPointer{}
		return parseFloats(word[1:], s.frame.Place[:])
	}
	name, value, hasValue := strings.Cut(word, "=")
	a, v := t.byName[Action(name)], [2]float32{1, 0}
	switch {
	case a == nil:
		return fmt.Errorf("%s has no such action", bindingsFile)
	case a.isDirection() && !hasValue:
		return errors.New("a direction needs a value")
	case !a.isDirection() && hasValue:
		return errors.New("a button takes no value")
	case hasValue:
		if err := parseFloats(value, v[:]); err != nil {
			return err
		}
	}
	if max(v[0], v[1], -v[0], -v[1]) > 1 {
		return errors.New("a direction goes from -1 to 1")
	}
	s.frame.set(a, [2]int8{quantize(float64(v[0])), quantize(float64(v[1]))})
	return nil
}

// parseFloats fills the first of into with numbers that commas divide.
func parseFloats(text string, into []float32) error {
	parts := strings.Split(text, ",")
	if len(parts) > len(into) {
		return fmt.Errorf("it has more than %d numbers", len(into))
	}
	for i, part := range parts {
		v, err := strconv.ParseFloat(part, 32)
		if into[i] = float32(v); err != nil || !(packedPointer{into[i]}).finite() {
			return fmt.Errorf("%.40q is not a number", part)
		}
	}
	return nil
}

// format returns the line that parseStep reads, given the pointer's place before it.
func (s *step) format(t *table, place packedPointer) string {
	words := []string{strconv.Itoa(s.frames)}
	for _, a := range t.actions {
		switch {
		case s.frame.Held&a.bit() == 0:
		case a.isDirection(): // three digits tell all the tilts apart
			tilt := s.frame.Tilts[a.direction]
			words = append(words, fmt.Sprintf("%s=%.3g,%.3g", a.name, max(float64(tilt[0])/fullTilt, -1), max(float64(tilt[1])/fullTilt, -1)))
		default:
			words = append(words, string(a.name))
		}
	}
	if p := s.frame.Place; p != place {
		words = append(words, fmt.Sprintf("@%v,%v,%v,%v,%v", p[0], p[1], p[2], p[3], p[4]))
	}
	for _, e := range s.events {
		sign := "-"
		if e.Down {
			sign = "+"
		}
		words = append(words, sign+url.QueryEscape(string(e.Key)))
	}
	return strings.Join(words, " ")
}
