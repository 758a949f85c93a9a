//go:build !js

package userdata

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
)

// ForProject returns the user's store for a project: the folder facet-games/PROJECT
// of [os.UserConfigDir] or, in a browser, the page's local storage.
func ForProject(project string) *Store {
	dir, err := os.UserConfigDir()
	if err != nil {
		return &Store{backend: folder{err: fmt.Errorf("the user has no data folder: %w; name one with --user-data", err)}}
	}
	return InFolder(filepath.Join(dir, "facet-games", url.QueryEscape(project)))
}
