package jsondoc

import (
	"slices"
	"strings"
	"sync"

	"github.com/facet-engine/facet/problem"
)

const byteOrderMark = "\uFEFF"

// A source is the file that nodes were read from.
type source struct {
	name string
	text string // empty for an origin that is not a file

	findLines sync.Once
	lines     []int // the offset at which each line starts
}

func (s *source) position(offset int) problem.Position {
	if s == nil {
		return problem.Position{}
	}
	if s.text == "" {
		return problem.Position{File: s.name}
	}
	s.findLines.Do(func() {
		at := len(s.text) - len(strings.TrimPrefix(s.text, byteOrderMark))
		s.lines = append(s.lines, at)
		for ; at < len(s.text); at++ {
			if s.text[at] == '\n' || s.text[at] == '\r' && !strings.HasPrefix(s.text[at:], "\r\n") {
				s.lines = append(s.lines, at+1)
			}
		}
	})
	offset = max(offset, s.lines[0])
	line, _ := slices.BinarySearch(s.lines, offset+1)
	return problem.Position{File: s.name, Line: line, Column: offset - s.lines[line-1] + 1}
}

// blankComments overwrites comments with spaces, line breaks inside them
// included, so that the result is JSON with the same offsets.
func blankComments(data []byte) {
	text := string(data)
	for i := 0; i < len(text); i++ {
		length := 0
		switch rest := text[i:]; {
		case rest[0] == '"':
			i = closingQuote(data, i)
		case strings.HasPrefix(rest, "//"):
			if length = strings.IndexAny(rest, "\r\n"); length < 0 {
				length = len(rest)
			}
		case strings.HasPrefix(rest, "/*"):
			inside := strings.Index(rest[2:], "*/")
			if inside < 0 {
				return
			}
			length = inside + len("/**/")
		}
		for j := range length {
			data[i+j] = ' '
		}
		i += max(length-1, 0)
	}
}

// blankTrailingCommas overwrites each comma between a value and a closing
// bracket with a space. Comments must be blank already.
func blankTrailingCommas(data []byte) {
	comma := -1
	var previous byte
	for i := 0; i < len(data); i++ {
		switch data[i] {
		case ' ', '\t', '\r', '\n':
			continue
		case '"':
			comma, previous = -1, '"'
			i = closingQuote(data, i)
			continue
		case ']', '}':
			if comma >= 0 {
				data[comma] = ' '
			}
		}
		comma = -1
		if data[i] == ',' && !strings.ContainsRune("[{,:", rune(previous)) {
			comma = i
		}
		previous = data[i]
	}
}

// closingQuote returns where the string that opens at i ends, or an offset past
// the end of data.
func closingQuote(data []byte, i int) int {
	for i++; i < len(data) && data[i] != '"'; i++ {
		if data[i] == '\\' {
			i++
		}
	}
	return i
}
