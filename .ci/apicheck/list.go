package main

import (
	"fmt"
	"go/types"
	"slices"
	"strings"
)

// An entry is a line of the list.
type entry struct {
	line int
	name string // "FOLDER.Name" or "FOLDER.Type.Member"
	form string // as describe gives it
}

func parseList(text string) (list []entry) {
	for i, line := range strings.Split(text, "\n") {
		if name, form, _ := strings.Cut(strings.TrimSpace(line), " "); name != "" && name[0] != '#' {
			list = append(list, entry{i + 1, name, form})
		}
	}
	return list
}

// breaks returns a message for each entry that the packages no longer meet.
func breaks(list []entry, packages map[string]*types.Package) (messages []string) {
	for _, e := range list {
		switch forms := describe(packages, e.name); {
		case len(forms) == 0:
			messages = append(messages, fmt.Sprintf("%s:%d: %s is gone", listFile, e.line, e.name))
		case !slices.Contains(forms, e.form):
			messages = append(messages, fmt.Sprintf("%s:%d: %s has changed\n\twas %s\n\tnow %s", listFile, e.line, e.name, e.form, forms[0]))
		}
	}
	return messages
}
