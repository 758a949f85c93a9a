package vm

import (
	"bytes"
	"fmt"
	"strconv"
)

// plainEscapes writes the \x, \u and \z of Lua 5.4's strings as 5.1 would, where they
// would otherwise stand for those letters. Each line keeps its number.
func plainEscapes(text []byte) []byte {
	var out, breaks []byte // those that \z has taken from the open string
	var quote byte
	for len(text) > 0 {
		size := 1
		switch c := text[0]; {
		case quote == 0 && (c == '"' || c == '\''):
			quote = c
		case quote == 0:
			size = max(1, verbatimSize(text))
		case c == quote:
			out, text, quote, breaks = append(append(out, c), breaks...), text[1:], 0, nil
			continue
		case bytes.HasPrefix(text, []byte(`\z`)):
			rest := bytes.TrimLeft(text[2:], " \t\r\n")
			text, breaks = rest, append(breaks, text[2:len(text)-len(rest)]...)
			continue
		case c == '\\':
			value, end := numericEscape(text)
			for i := range len(value) {
				out = fmt.Appendf(out, `\%03d`, value[i])
			}
			if text = text[end:]; end > 0 {
				continue
			}
			size = min(2, len(text))
		}
		out, text = append(out, text[:size]...), text[size:]
	}
	return out
}

// verbatimSize returns that of the comment or the long string that text begins with, or 0.
func verbatimSize(text []byte) int {
	rest, isComment := bytes.CutPrefix(text, []byte("--"))
	if inside, ok := bytes.CutPrefix(rest, []byte("[")); ok {
		if level := len(inside) - len(bytes.TrimLeft(inside, "=")); level < len(inside) && inside[level] == '[' {
			_, after, _ := bytes.Cut(inside, fmt.Appendf(nil, "]%s]", inside[:level]))
			return len(text) - len(after)
		}
	}
	if !isComment {
		return 0
	}
	if end := bytes.IndexAny(text, "\r\n"); end >= 0 {
		return end
	}
	return len(text)
}

// numericEscape reads one like \x41 or \u{e9}. Its end is 0 if text begins with neither.
func numericEscape(text []byte) (value string, end int) {
	text = text[:min(len(text), len(`\u{00000000}`))]
	if len(text) >= 4 && text[1] == 'x' {
		if n, err := strconv.ParseUint(string(text[2:4]), 16, 8); err == nil {
			return string([]byte{byte(n)}), 4
		}
	} else if last := bytes.IndexByte(text, '}'); last > 0 && bytes.HasPrefix(text, []byte(`\u{`)) {
		if n, err := strconv.ParseUint(string(text[3:last]), 16, 31); err == nil {
			return string(rune(n)), last + 1
		}
	}
	return "", 0
}
