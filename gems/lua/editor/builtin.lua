---@meta
-- Written by facet definitions. Do not edit.

---What a script's table has while it runs. To have it known, put `---@class Door: Script` above the table.
---@class Script
---@field entityId EntityId
---@field Properties table<string, any>

---@class Connection
---@field Disconnect fun(self: Connection)
---@field Connect fun(self: Connection, address?: any)
---@field IsConnected fun(self: Connection): boolean
---@field IsConnectedId fun(self: Connection, address: any): boolean

---@class Placement
---@field Position? Vector3
---@field Rotation? Quaternion
---@field Scale? number
---@field Parent? EntityId
---@field Name? string

---The values of components, by the names of their types: `{ Health = { Max = 5 } }`.
---@alias Components table

Facet = {}

---Calls f once, with the script's table. It replaces the timer of that name.
---@param name string
---@param seconds number
---@param f fun(self: any)
function Facet.After(name, seconds, f) end

---Calls f again and again, with the script's table.
---@param name string
---@param seconds number
---@param f fun(self: any)
function Facet.Every(name, seconds, f) end

---@param name string
function Facet.Cancel(name) end

---@param name string
---@return number? seconds # nil if there is no such timer
function Facet.Remaining(name) end

---@return number seconds
---@return integer frame
function Facet.Time() end

---@param prefab string|SpawnableScriptAssetRef
---@param placement? Placement
---@param values? Components # set before any of its code runs
---@return EntityId root
---@return EntityId[] all
function Facet.Spawn(prefab, placement, values) end

---@param placement string|Placement # or just a name
---@param components? Components
---@return EntityId
function Facet.Create(placement, components) end

---@param id EntityId
function Facet.Destroy(id) end

---Destroys the prefab instance that the entity belongs to.
---@param id EntityId
function Facet.Despawn(id) end

---@param with string|string[] # names of component types
---@param without? string|string[]
---@return EntityId[]
function Facet.Query(with, without) end

---@param id EntityId
---@param type string
---@param values? table
function Facet.Add(id, type, values) end

---@param id EntityId
---@param type? string # by default this script's own component
function Facet.Remove(id, type) end

---Removes and adds components in one step.
---@param id EntityId
---@param remove? string|string[]
---@param add? Components
function Facet.Change(id, remove, add) end

---@param id EntityId
---@param type? string
---@return boolean
function Facet.Has(id, type) end

---@param id EntityId?
---@param type string
---@param field string
---@return any
function Facet.Get(id, type, field) end

---@param id EntityId?
---@param type string
---@param field string
---@param value any
function Facet.Set(id, type, field, value) end

---@param path string
---@return string
function Facet.Asset(path) end

---@param pointer string # such as "/Game/Lives"
---@param default? any
---@return any
function Facet.Setting(pointer, default) end

---@param name string
---@param options? { Address?: string, Single?: boolean, Messages?: table<string, table> }
---@return any bus
function Facet.DeclareBus(name, options) end

function Facet.Quit() end

---@param value any # or a class
---@return string
function typeid(value) end
