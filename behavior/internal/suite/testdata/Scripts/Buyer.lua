local report = require("Scripts/report")
local Buyer = {
	Properties = {
		Bus = "",
		Shop = EntityId(),
	},
}

function Buyer:OnActivate()
	PokeBus.Connect(self, self.entityId)
end

function Buyer:OnPoke()
	local price, receipt = _G[self.Properties.Bus].Event.Quote(self.Properties.Shop, "tea", 4)
	if price then report("paid %g for %s", price, receipt) else report("closed") end
end

return Buyer
