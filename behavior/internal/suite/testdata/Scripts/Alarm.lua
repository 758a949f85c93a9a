local report = require("Scripts/report")
local Alarm = {}

function Alarm:OnActivate()
	Facet.Every("beat", 0.04, function() report("beat") end)
	PokeBus.Connect(self, self.entityId)
end

function Alarm:OnPoke()
	Facet.After("ring", 0.07, function()
		report("ring")
		Facet.Cancel("beat")
	end)
end

return Alarm
