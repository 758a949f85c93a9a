local report = require("Scripts/report")
local Tailor = {
	Properties = {
		Target = EntityId(),
	},
}

function Tailor:OnActivate()
	self.pokes = 0
	PokeBus.Connect(self, self.entityId)
end

function Tailor:OnPoke()
	local target = self.Properties.Target
	self.pokes = self.pokes + 1
	if self.pokes == 3 then
		report("retired")
		Facet.Change(self.entityId, "LuaScript", { "Mark" })
	elseif Facet.Has(target, "Gauge") then
		report("removed")
		Facet.Remove(target, "Gauge")
	else
		report("added")
		Facet.Add(target, "Gauge", { Level = 9 })
	end
end

return Tailor
