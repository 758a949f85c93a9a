local report = require("Scripts/report")
local Clock = {}

function Clock:OnActivate()
	self.ticks = TickBus.Connect(self)
end

function Clock:OnTick(deltaTime)
	local _, frame = Facet.Time()
	report("tick %d of %.4f drew %.6f", frame, deltaTime, math.random())
	if frame == 3 then self.ticks:Disconnect() end
end

return Clock
