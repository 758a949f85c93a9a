local Spikes = {
    Properties = {
        Height = { default = 0.5, description = "How far they rise, in metres", min = 0 },
        Period = { default = 2, description = "Seconds between strikes", min = 0.1 },
    },
}

Facet.DeclareBus("Spikes", { Address = "EntityId", Messages = { Strikes = { Returns = "number" } } })

function Spikes:OnActivate()
    self.strikes, self.lift = 0, 0
    self.floor = TransformBus.Event.GetWorldZ(self.entityId)
    TickBus.Connect(self)
    SpikesBus.Connect(self, self.entityId)
    Facet.Every("strike", self.Properties.Period, function()
        self.strikes, self.lift = self.strikes + 1, self.Properties.Height
    end)
end

function Spikes:OnTick(deltaTime, timePoint)
    TransformBus.Event.SetWorldZ(self.entityId, self.floor + self.lift)
    self.lift = math.max(0, self.lift - deltaTime)
end

function Spikes:Strikes()
    return self.strikes
end

return Spikes
