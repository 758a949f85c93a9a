local report = require("Scripts/report")
local Walker = {}

function Walker:OnActivate()
	TransformNotificationBus.Connect(self, self.entityId)
	PokeBus.Connect(self, self.entityId)
end

function Walker:OnPoke()
	TransformBus.Event.Move(self.entityId, Vector3(2, 0, 0))
	report("at %g", TransformBus.Event.Position(self.entityId).x)
end

function Walker:OnTransformChanged(_, world) report("moved to %g", world:GetTranslation().x) end

return Walker
