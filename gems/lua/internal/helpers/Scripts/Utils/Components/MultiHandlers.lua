-- Given a bus, returns a function that connects to many of its addresses at once.
-- That takes { [address] = { OnEvent = function(...) end } }, whose functions get no self.
return function(bus)
    return function(byAddress)
        local connections = {}
        for address, callbacks in pairs(byAddress) do
            local handler = {}
            for name, callback in pairs(callbacks) do
                handler[name] = function(_, ...) return callback(...) end
            end
            table.insert(connections, bus.Connect(handler, address))
        end
        return {
            Disconnect = function()
                for _, connection in ipairs(connections) do
                    connection:Disconnect()
                end
            end,
        }
    end
end
