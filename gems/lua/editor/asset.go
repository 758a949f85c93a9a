package editor

import (
	"crypto/sha1"
	"encoding/binary"
	"path"
	"strings"

	"github.com/google/uuid"

	"github.com/facet-engine/facet/gems/lua/internal/stored"
)

// An asset is how O3DE refers to a product of a file. Facet goes by the hint alone.
type asset struct {
	ID   assetID `name:"assetId" json:"assetId"`
	Hint string  `name:"assetHint" json:"assetHint"`
}

type assetID struct {
	GUID  string `name:"guid" json:"guid"`
	SubID uint32 `name:"subId" json:"subId"`
}

func (a asset) source() string { return stored.Source(a.Hint) }

// assetFor returns the reference that O3DE would write, so that it finds the file too.
func assetFor(file string) asset {
	if file == "" {
		return asset{}
	}
	lower := strings.ToLower(file)
	name := sha1.Sum([]byte(lower))
	id := uuid.UUID(name[:16]) // of version 5, but with no namespace
	id[6], id[8] = id[6]&0x0f|0x50, id[8]&0x3f|0x80
	a := asset{ID: assetID{GUID: "{" + strings.ToUpper(id.String()) + "}"}, Hint: lower}
	switch stem := file[:len(file)-len(path.Ext(file))]; path.Ext(lower) {
	case ".lua":
		a.ID.SubID, a.Hint = 1, lower+"c"
	case ".prefab":
		sum := sha1.Sum([]byte(path.Base(stem) + ".spawnable"))
		a.ID.SubID, a.Hint = binary.LittleEndian.Uint32(sum[:]), strings.ToLower(stem)+".spawnable"
	}
	return a
}
