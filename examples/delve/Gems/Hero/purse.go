package hero

import "github.com/facet-engine/facet/entity"

// PurseService is what a [Purse] provides.
const PurseService entity.Service = "PurseService"

// A Purse is what a hero carries.
type Purse struct {
	Gold int `facet:"state" net:"all"`
}

// PurseType is the component type of [Purse].
var PurseType = entity.DefineData(Purse{}, entity.Descriptor{
	UUID: "{A30AF605-4817-4E14-A6FE-8C3838A3C6EB}", Category: "Hero",
	Description: "Carries gold",
	Provides:    []entity.Service{PurseService}, Incompatible: []entity.Service{PurseService},
})
