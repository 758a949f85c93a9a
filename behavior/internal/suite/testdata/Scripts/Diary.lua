local report = require("Scripts/report")
local Diary = {}

function Diary:OnActivate()
	self.pages = {}
	PokeBus.Connect(self, self.entityId)
end

function Diary:OnPoke()
	local n, words = #self.pages + 1, {}
	self.pages[n] = { square = n * n, text = string.rep("x", n) }
	for i, page in ipairs(self.pages) do
		words[i] = page.square .. ":" .. page.text
	end
	report("%s", table.concat(words, " "))
end

return Diary
