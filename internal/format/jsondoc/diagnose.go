package jsondoc

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"

	"github.com/facet-engine/facet/problem"
)

// The reasons that a file cannot be read as JSON.
const (
	CannotRead    problem.Code = "cannot_read"
	InvalidJSON   problem.Code = "invalid_json"
	EmptyFile     problem.Code = "empty_file"
	LFSPointer    problem.Code = "lfs_pointer"
	MergeConflict problem.Code = "merge_conflict"
	WrongEncoding problem.Code = "wrong_encoding"
	TooLarge      problem.Code = "too_large"
	TooDeep       problem.Code = "too_deep"
)

const whitespace = " \t\r\n"

func tooLarge(name string) *problem.Problem {
	return &problem.Problem{
		Position: problem.Position{File: name}, Code: TooLarge,
		Message: fmt.Sprintf("the file is over the limit of %d MiB", MaxSize>>20),
		Cure:    "split it into smaller files",
	}
}

func cannotRead(name string, err error) *problem.Problem {
	cause := err
	if onPath, ok := errors.AsType[*fs.PathError](err); ok {
		cause = onPath.Err
	}
	return &problem.Problem{
		Position: problem.Position{File: name}, Code: CannotRead, Err: err,
		Message: "cannot read the file: " + cause.Error(),
		Cure:    "check its path and permissions",
	}
}

// diagnose names the reason that a file did not parse. Data is the file's text
// with what the options allow made blank.
func diagnose(from *source, data []byte, options Options, failure *syntaxError) *problem.Problem {
	p := &problem.Problem{Position: problem.Position{File: from.name}}
	content := bytes.TrimLeft(bytes.TrimPrefix(data, []byte(byteOrderMark)), whitespace)
	conflict := strings.Index("\n"+from.text, "\n<<<<<<<")
	switch {
	case len(content) == 0:
		p.Code, p.Message, p.Cure = EmptyFile, "the file is empty", "restore it, or write {} in it"
	case bytes.HasPrefix(content, []byte("version https:")) && strings.Contains(from.text, "git-lfs"):
		p.Code, p.Message, p.Cure = LFSPointer, "the file is a Git LFS pointer, not its content", "run git lfs pull"
	case isWideText(data):
		p.Code, p.Message, p.Cure = WrongEncoding, "the file is UTF-16 or UTF-32 text", "save it as UTF-8"
	case conflict >= 0:
		p.Position = from.position(conflict)
		p.Code, p.Message, p.Cure = MergeConflict, "the file has a merge conflict marker", "resolve the conflict and remove the markers"
	case errors.Is(failure.cause, errTooDeep):
		p.Position = from.position(failure.offset - 1)
		p.Code, p.Message, p.Cure = TooDeep, fmt.Sprintf("values are nested more than %d deep", MaxDepth), "flatten them"
	default:
		offset := min(failure.offset, len(data))
		p.Position, p.Code, p.Err = from.position(offset), InvalidJSON, failure.cause
		p.Message, p.Cure = explainSyntax(string(data[offset:]), options, failure.cause)
	}
	return p
}

// isWideText looks for a UTF-16 or UTF-32 byte order mark, or for the zero byte
// that those encodings put beside an ASCII character.
func isWideText(data []byte) bool {
	if len(data) < 2 {
		return false
	}
	mark := string(data[:2])
	return mark == "\xff\xfe" || mark == "\xfe\xff" || (data[0] == 0) != (data[1] == 0) ||
		bytes.HasPrefix(data, []byte("\x00\x00\xfe\xff"))
}

// explainSyntax describes a syntax error at the start of rest.
func explainSyntax(rest string, options Options, cause error) (message, cure string) {
	afterComma, comma := strings.CutPrefix(rest, ",")
	afterComma = strings.TrimLeft(afterComma, whitespace)
	switch {
	case options.Comments && strings.HasPrefix(rest, "/*"):
		return "this comment never ends", "close it with */"
	case strings.HasPrefix(rest, "//") || strings.HasPrefix(rest, "/*"):
		return "this kind of file cannot have comments", "remove the comment"
	case errors.Is(cause, errTrailingText):
		return cause.Error(), "remove it, or look for a bracket that closes too early"
	case comma && strings.IndexAny(afterComma, "]}") == 0:
		return "there is a comma before a closing bracket", "remove the comma"
	case errors.Is(cause, io.ErrUnexpectedEOF):
		return "the file ends before its JSON value does", "add the missing quote or bracket, or restore the file if it was cut short"
	case strings.HasPrefix(rest, `\`):
		return "invalid JSON: " + cause.Error(), `write a backslash as \\, or use / in a path`
	default:
		return "invalid JSON: " + cause.Error(), "correct the syntax here"
	}
}
