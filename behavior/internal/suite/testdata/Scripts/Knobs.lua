local report = require("Scripts/report")
local Knobs = {
	Properties = {
		Label = "plain",
		Speed = 2.5,
		On = true,
		Heading = Vector3(0, 1, 0),
		Target = EntityId(),
	},
}

function Knobs:OnActivate()
	PokeBus.Connect(self, self.entityId)
end

function Knobs:OnPoke()
	local p = self.Properties
	report("%s %g %s %g", p.Label, p.Speed, p.On and "on" or "off", p.Heading.y)
	p.Speed = p.Speed * 2
	local level = Facet.Get(p.Target, "Gauge", "Level")
	report("level %g", level)
	if not pcall(Facet.Set, p.Target, "Gauge", "Level", level + p.Speed) then report("refused") end
end

return Knobs
