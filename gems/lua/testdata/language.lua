-- Each assertion holds in the reference Lua, 5.1 or 5.4, except under "order" and "addresses".
local function same(got, want)
    if got ~= want then error(string.format("got %s, want %s", tostring(got), tostring(want)), 2) end
end
local function all(...) return table.concat({ ... }, "|") end
local function fails(text, f, ...)
    local ok, message = pcall(f, ...)
    if ok or not tostring(message):find(text, 1, true) then error("got " .. tostring(message), 2) end
end

do -- assignment and concatenation
    local t, i = { 1, 2, 3 }, 1
    t[i], t[i + 2], i = t[i + 2], t[i], 2
    same(all(i, unpack(t)), "2|3|2|1")
    local function two() return "a", "b" end
    t[i], t[i + 1] = two()
    t[i - 1] = two()
    same(all(unpack(t)), "a|a|b")
    same(two() .. two(), "aa")
    same(1 .. 2.5 .. "x" .. 0.1 + 0.2 .. 1e100 .. 2 ^ 53, "12.5x0.31e+1009007199254740992")
    local joined = setmetatable({}, { __concat = function(a, b) return type(a) .. type(b) end })
    same("x" .. "y" .. joined .. "z", "xytablestring")
    fails("concatenate a nil", function() return "x" .. nil end)
    local set
    setmetatable(t, { __newindex = function(_, k, v) set = k .. v end })[i * 5] = "!"
    same(set, "10!")
    fails("index", function() local none; none[i] = 1 end)
    local sparse = { [20261231] = "day" }
    sparse[16711935] = "colour"
    same(sparse[20261231] .. sparse[16711935], "daycolour")
end

do -- errors
    local n = 0
    local function count() n = n + 1 end
    pcall(error, "x")
    count()
    same(n, 1)
    same(select(2, pcall(error, "100%", 0)), "100%")
    same(select(2, pcall(error, { code = 5 })).code, 5)
    same(all(select(2, xpcall(function(a) error(a, 0) end, function(e) return e .. "!" end, "x"))), "x!")
    same(all(select(2, pcall(math.max, 1, 2))), "2")
    same(select(2, pcall(assert, false, "plain")), "plain")
    fails("table expected", setmetatable, "", {})
end

do -- tables
    local t = { 5, 3, 9, 1 }
    t[4] = nil
    same(table.remove(t), 9)
    table.insert(t, 1, 7)
    table.insert(t, 4)
    t[5] = 0
    t[5] = nil
    table.sort(t)
    same(all(unpack(t)), "3|4|5|7")
    table.sort(t, function(a, b) return a > b end)
    same(table.concat(t, ",", 2, 3), "5,4")
    same(table.remove({}), nil)
    same(table.pack(1, nil).n, 2)
    for k in pairs(t) do t[k] = nil end
    same(next(t), nil)
    local sum = 0
    for k, v in pairs({ 1, nil, 3, [40] = 5 }) do sum = sum + k * v end
    same(sum, 210)
    same(table.maxn({ 1, [7.5] = 1 }), 7.5)
    same(all(unpack(table.move({ 1, 2, 3 }, 1, 3, 2))) .. all(unpack(table.move({ 1, 2 }, 2, 2, 1, {}))), "1|1|2|32")
    same(all(next({ 5, nil, 7 }, 1)) .. all(next({ 5 })) .. all(pairs({ a = 1 })({ a = 1 })), "3|71|5a|1")
    local told
    t = setmetatable({ 1 }, { __newindex = function(_, k) told = k end })
    for i = 1, 2 do t[i] = nil end
    same(all(#t, told), "0|2")
end

do -- order
    local a, b, keys = {}, {}, {}
    local t = { z = 1, [b] = "b", a = 1, "one", [true] = 1, [0.5] = 1 }
    t[a] = "a"
    t.z = nil
    t.z = 1
    for k, v in pairs(t) do keys[#keys + 1] = type(k) == "table" and v or tostring(k) end
    same(all(unpack(keys)), "0.5|1|a|z|true|b|a")
    local n = 0
    for k in next, t do n = n + 1; t[k] = nil end
    same(n, 7)
end

do -- addresses
    local t = {}
    same(tostring(t), tostring(t))
    same(tostring(t) == tostring({}), false)
    same(#tostring(t), #"table: 0x00000001")
    same(require("math"), math)
    same(io or os or debug or loadstring or dofile or package, nil)
end

do -- strings
    same(("hello"):sub(2, -2) .. ("hello"):sub(-100, 1) .. ("hello"):sub(4, 2) .. ("hello"):sub(9), "ellh")
    same(("aé"):upper() .. ("AB"):lower():reverse() .. ("x"):rep(3, "-") .. ("x"):rep(-1), "Aébax-x-x")
    same(all(("a.b"):find(".", 1, true)), "2|2")
    same(all(("key = value"):find("(%w+)%s*=%s*(%w+)")), "1|11|key|value")
    same(all(("  trim  "):match("^%s*(.-)%s*$")), "trim")
    same(all(("f(a(b)c)d"):match("%b()")), "(a(b)c)")
    same(all(("THE (quick) fox"):find("%f[%a]%l+")), "6|10")
    same(all(("abab"):match("()(ab)%2()")), "1|ab|5")
    same(all(("x]-^"):match("[]x]+"), ("a-b"):match("[a%-]+"), ("a1"):match("[^%d]"), ("a1"):match("%A"), ("b"):match("a?b")), "x]|a-|a|1|b")
    same(("abc"):match("^b"), nil)
    same(all(("abc"):find("")), "1|0")
    same(all(("hello world"):gsub("o", "0%0")), "hell0o w0orld|2")
    same(all(("abc"):gsub("", "-")), "-a-b-c-|4")
    same(all(("aaa"):gsub("^a", "%%")), "%aa|1")
    same(all(("$a $b"):gsub("%$(%w)", { a = 1 })), "1 $b|2")
    same(all(("a b c"):gsub("%w", string.upper, 2)), "A B c|2")
    local words = {}
    for k, v in ("a=1, b=2"):gmatch("(%w)=(%d)") do words[#words + 1] = v .. k end
    same(all(unpack(words)), "1a|2b")
    same(("%5.2f|%-3d|%03x|%s|%q|%g|%%|%c"):format(3.14159, 7, 255, true, 'a"\n', 1e20, 65), ' 3.14|7  |0ff|true|"a\\"\\\n"|1e+20|%|A')
    same(all(tonumber("1e2"), tonumber(" 0x10 "), tonumber("z", 36), tostring(tonumber("nan")), tostring(tonumber(""))), "100|16|35|nil|nil")
    same(all(("abc"):byte()) .. all(("abc"):byte(-2, 9)) .. all(("abc"):byte(0)), "9798|99")
    same(all(string.len(0.1 + 0.2), rawlen("ab"), ("abc"):sub("2"), math.modf(1 / 0)), "3|2|bc|inf|0")
    same(("%3s|%-3s|%.1s|%5.1f"):format("é", "é", "ab", -1 / 0), " é|é |a| -inf")
    same("\x41\u{e9}1\\x41\z
          !" .. [[\x41"]] .. '"\'\x42', "Aé1\\" .. "x41!\\" .. "x41\"\"'B") -- it's not \x41
    same(all("010" + 0, 1 - "0x10", "-7" % "3", ("%d"):format("010")), "10|-15|2|10")
    same("a" * setmetatable({}, { __mul = function(a) return a end }), "a")
    fails("arithmetic", function() return "score" + 1 end)
    fails("pattern", string.find, "a", "[a")
    fails("invalid format", string.format, "%999d", 1)
end

do -- coroutines
    local co
    co = coroutine.create(function(a)
        same(coroutine.status(co), "running")
        local b, c = coroutine.yield(a + 1)
        same(c, nil)
        local d = coroutine.yield()
        same(d, nil)
        return coroutine.yield(b)
    end)
    same(select(2, coroutine.resume(co, 1)), 2)
    same(select("#", coroutine.resume(co, "b")), 1)
    same(select(2, coroutine.resume(co)), "b")
    same(all(select(2, coroutine.resume(co, 1, 2))), "1|2")
    same(coroutine.status(co), "dead")
    fails("dead", function() assert(coroutine.resume(co)) end)
    local sum = 0
    for i in coroutine.wrap(function() for i = 1, 3 do coroutine.yield(i) end end) do sum = sum + i end
    same(sum, 6)
    fails("boom", coroutine.wrap(function() error("boom") end))
    fails("outside a coroutine", coroutine.yield)
end

return {}
