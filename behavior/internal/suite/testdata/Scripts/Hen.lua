local Hen = {}

function Hen:OnActivate()
	self.pokes = 0
	PokeBus.Connect(self, self.entityId)
end

function Hen:OnPoke()
	self.pokes = self.pokes + 1
	if self.pokes == 1 then
		self.egg = Facet.Spawn("Prefabs/Egg.prefab", { Parent = self.entityId, Position = Vector3(0, 3, 0) }, { Gauge = { Level = 7 } })
	elseif self.pokes == 2 then
		Facet.Despawn(self.egg)
	else
		Facet.Destroy(self.entityId)
	end
end

return Hen
