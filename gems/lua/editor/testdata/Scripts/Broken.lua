local Broken = {}

function Broken:OnActivate( end
