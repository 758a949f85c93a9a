local Turret = {
    Properties = {
        Speed = { default = 1, description = "Turns a second", min = 0, max = 10, order = 1 },
        Armed = false,
        Room = "",
        Offset = { default = Vector3(1, 1, 1) },
        Tint = { default = Color(1, 1, 1) },
        Target = { default = EntityId() },
        Shell = { default = SpawnableScriptAssetRef() },
        Sound = { asset = "wav" },
        Delays = { 1 },
        Friends = { default = { EntityId() } },
        Barrel = { Length = 2, Tip = { Size = 1 } },
    },
}

local nameOf = GameEntityContextRequestBus.Broadcast.GetEntityName

function Turret:OnActivate()
    local p = self.Properties
    print("turret: " .. table.concat({
        p.Speed, tostring(p.Armed), p.Room, p.Offset.z, p.Tint.g, nameOf(p.Target), tostring(p.Shell), p.Sound,
        #p.Delays, nameOf(p.Friends[1]), p.Barrel.Length,
    }, " "))
end

return Turret
