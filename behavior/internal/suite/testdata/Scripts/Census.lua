local report = require("Scripts/report")
local Census = {}

function Census:OnActivate()
	PokeBus.Connect(self, self.entityId)
end

function Census:OnPoke()
	local words = { "found" }
	for _, id in ipairs(Facet.Query("Gauge", "Mark")) do
		table.insert(words, Facet.Get(id, "Gauge", "Level"))
	end
	report("%s", table.concat(words, " "))
end

return Census
