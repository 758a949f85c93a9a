-- Forms that gopher-lua alone compiles wrongly. This file also passes in the reference Lua 5.4.
local function same(want, ...)
    local got = { ... }
    for i = 1, select("#", ...) do got[i] = tostring(got[i]) end
    if table.concat(got, " ") ~= want then error("got " .. table.concat(got, " ") .. ", want " .. want, 2) end
end
local function id(...) return ... end

do -- several targets
    local a, b, c = 1, 2, 3
    a, b = b, a
    same("2 1", a, b)
    a, b, c = c, a, a + b
    same("3 2 3", a, b, c)
    local t = { x = 1 }
    t.x, a = a, t.x
    same("3 1", t.x, a)
    local node, reversed = { 1, next = { 2, next = { 3 } } }, nil
    while node do node.next, reversed, node = reversed, node, node.next end
    same("3 2 1", reversed[1], reversed.next[1], reversed.next.next[1])
end

do -- and, or
    local t, x = { no = false, yes = 1 }, 7
    x = t.no and 5
    same("false", x)
    x = 7
    x = (t.yes or t.no) and x
    same("7", x)
end

do -- the last parameter as a target
    local function shout(s) local kept = "kept"; s = s .. "!"; return s, kept end
    same("a! kept", shout("a"))
    local function box(v) v = { v }; return v[1] end
    same("1", box(1))
    local function first(v, ...) local kept = "kept"; v = (...); return v, kept end
    same("2 kept", first(1, 2, 3))
end

do -- a function in a local is not in its own scope
    local f = function() return 1 end
    local f = function() return f() + 1 end
    same("2", f())
end

do -- closures, break and goto
    local n, found = 0, nil
    local function count() n = n + 1 end
    for i = 1, 3 do
        if i == 2 then goto continue end
        local unused = i
        count()
        ::continue::
    end
    same("2", n)
    for i = 1, 3 do
        if i == 2 then
            local twice = 2 * i
            found = function() return twice end
            break
        end
    end
    local a, b, c, d, e, f = 9, 9, 9, 9, 9, 9
    same("4", found())
end

do -- loops
    local sum = 0
    do local a, b, c = 1, 1, 1 end
    for _, v in next, { 1, 2 } do sum = sum + v end
    for k in next, id({ 1, 2 }) do sum = sum + k end
    for _, v in id(ipairs)({ 4 }) do sum = sum + v end
    for _, v in ipairs({ 5, 5 }) do
        if false then sum = 0 end
        sum = sum + v
    end
    for _ in pairs({ 1 }) do break end
    same("20", sum)
    while false and sum or sum < 23 do sum = sum + 1 end
    same("23", sum)
end

do -- constructors
    same("1", #{ 1, x = id(2, 3) })
    local t = {
        1, 2, 3, 4, 5, 6, 7, 8, 9, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 0, 1, 2, 3, 4, 5,
        1, 2, 3, 4, 5, 6, 7, 8, 9, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 0, 1, 2, 3, 4, 5,
        name = id("x"), id(7, 8),
    }
    same("52 1 8 x", #t, t[1], t[52], t.name)
    same("10 0.5", 0010, 00.5)
end

return {}
