local report = require("Scripts/report")
local Seller = {
	Properties = {
		Bus = "",
	},
}

function Seller:OnActivate()
	_G[self.Properties.Bus].Connect(self, self.entityId)
end

function Seller:Quote(item, count)
	report("Lua sells %d %s", count, item)
	return 1.5 * count, item .. "!"
end

return Seller
