package web

import (
	"bytes"
	"io"
	"io/fs"
	"net/http"
	"path"
	"slices"
	"strings"
)

// serveImage sends one of the project's assets, if both its name and its content
// are those of a PNG or JPEG image. Any other file is answered as if it were missing.
func serveImage(w http.ResponseWriter, r *http.Request, assets fs.FS) {
	name := r.URL.Query().Get("file")
	file, ok := openImage(assets, name)
	if !ok {
		http.NotFound(w, r)
		return
	}
	defer file.Close()
	start, _ := io.ReadAll(io.LimitReader(file, 512)) // what cannot be read is no image
	kind := http.DetectContentType(start)
	if kind != "image/png" && kind != "image/jpeg" {
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Content-Type", kind)
	_, _ = io.Copy(w, io.MultiReader(bytes.NewReader(start), file)) // the page has gone
}

func openImage(assets fs.FS, name string) (fs.File, bool) {
	if assets == nil || !slices.Contains([]string{".png", ".jpg", ".jpeg"}, strings.ToLower(path.Ext(name))) {
		return nil, false
	}
	if info, err := fs.Stat(assets, name); err != nil || !info.Mode().IsRegular() { // opening a pipe would block
		return nil, false
	}
	file, err := assets.Open(name)
	return file, err == nil
}
