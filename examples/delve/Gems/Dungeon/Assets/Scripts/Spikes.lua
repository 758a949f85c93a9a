-- Spikes rise and sink, in a wave that runs from left to right. Their entity has
-- a Hazard and a Sprite. Save this file under facet run --watch to see a change at once.
local Spikes = {
    Properties = {
        Period = { default = 2.4, min = 0.1, description = "Seconds from one rise to the next" },
    },
}

function Spikes:OnActivate()
    self.ticks = TickBus.Connect(self, nil, TickOrder.Default + 1) -- after the hazard
end

function Spikes:OnTick()
    local turns = Facet.Time() / self.Properties.Period - TransformBus.Event.GetWorldX(self.entityId) / 10
    local phase = turns - math.floor(turns)
    if phase < 0.55 then
        self:Become("Down", 0)
    elseif phase < 0.72 then
        self:Become("Warn", 0)
    else
        self:Become("Up", 1)
    end
end

function Spikes:Become(animation, damage)
    if self.animation ~= animation then
        self.animation = animation
        Facet.Set(self.entityId, "Sprite", "Animation", animation)
        Facet.Set(self.entityId, "Hazard", "Damage", damage)
    end
end

return Spikes
