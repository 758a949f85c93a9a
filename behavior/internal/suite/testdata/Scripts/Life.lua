Facet.DeclareBus("LuaTrade", {
	Address = "entity",
	Messages = { Quote = { "string", "integer", Returns = { "number", "string" } } },
})

local report = require("Scripts/report")
local Life = {}

function Life:OnActivate()
	report("activate")
	PokeBus.Connect(self, self.entityId)
end

function Life:OnPoke() report("poke") end

function Life:OnDeactivate() report("deactivate") end

return Life
