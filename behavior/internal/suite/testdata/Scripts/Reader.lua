local report = require("Scripts/report")
local Reader = {}

function Reader:OnActivate()
	PokeBus.Connect(self, self.entityId)
end

function Reader:OnPoke()
	report("%s", Facet.Asset("Data/card.txt"))
	if not pcall(Facet.Asset, "Data/lost.txt") then report("no such asset") end
	report("stake %d", Facet.Setting("/Suite/Stake", 0))
	report("limit %d", Facet.Setting("/Suite/Limit", 3))
end

return Reader
