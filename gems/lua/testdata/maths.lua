local function close(got, want)
    local near = type(got) == "number" and math.abs(got - want) < 1e-6 or type(got) ~= "number" and got:IsClose(want, 1e-6)
    if not near then error(string.format("got %s, want %s", tostring(got), tostring(want)), 2) end
end
local X, Y, Z, quarter = Vector3.CreateAxisX(), Vector3.CreateAxisY(), Vector3.CreateAxisZ(), math.pi / 2

local v = Vector3(3, 4, 0)
close(-(v + Vector3(1) * 2 - v / 2), Vector3(-3.5, -4, -2))
close(2 * v * v, Vector3(18, 32, 0))
close(X:Cross(Y), Z)
close(X:AngleDeg(Y), 90)
close(X:Slerp(Y, 0.5), Vector3(1, 1, 0):GetNormalized())
close(v:GetProjected(X * 2), X * 3)
close(v:GetClamp(Vector3(0), Vector3(3.5)), Vector3(3, 3.5, 0))
assert(v == v:Clone() and v ~= X and X < Vector3(2) and Vector3():IsZero())
assert(tostring(v) == "(x=3.0000000,y=4.0000000,z=0.0000000)")
close(v:NormalizeWithLength(), 5)
v.z = v:GetElement(0)
close(v, Vector3(0.6, 0.8, 0.6))
close(Vector3(0):GetNormalizedSafe(), Vector3(0))
close(Vector2(1, 2):GetPerpendicular(), Vector2(-2, 1))
close(Vector2(1, 2) / Vector2(2, 2), Vector2(0.5, 1))
close(Vector4.CreateFromVector3AndFloat(X, 2):GetHomogenized(), X / 2)
assert(not pcall(function() return v.w end) and not pcall(function() return v + Vector2() end))

local turn = Quaternion.CreateRotationZ(quarter)
close(turn * X, Y)
close((turn * turn):TransformVector(X), -X)
close(turn * turn:GetInverseFull(), Quaternion.CreateIdentity())
close(Quaternion.CreateShortestArc(X, Y), turn)
close(Quaternion.CreateShortestArc(X, -X) * X, -X)
close(Quaternion.CreateFromBasis(Y, -X, Z), turn)
close(Quaternion.CreateFromBasis(X, -Y, -Z) * Y, -Y)
close(Quaternion():Slerp(turn, 0.5):GetAngle(), quarter / 2)
local angles = Vector3(10, 20, 30)
close(Quaternion.CreateFromEulerAnglesDegrees(angles), Quaternion(0.12767944, 0.14487813, 0.26853582, 0.94371436))
for _, order in ipairs({ "XYZ", "YXZ", "ZYX" }) do
    close(Quaternion["GetEulerDegrees" .. order](Quaternion["CreateFromEulerDegrees" .. order](angles)), angles)
end

local tm = Transform.CreateFromQuaternionAndTranslation(turn, Z)
tm:MultiplyByUniformScale(2)
close(tm * X, Vector3(0, 2, 1))
close(Y * tm, X * 2)
close(tm:TransformVector(X), tm.basisX)
close(tm * tm:GetInverse(), Transform.CreateIdentity())
close(tm:ExtractUniformScale() + tm:GetUniformScale(), 3)
for name, axis in pairs({ XPositive = X, XNegative = -X, YPositive = Y, YNegative = -Y, ZPositive = Z, ZNegative = -Z }) do
    close(MathUtils.CreateLookAt(Z, Z + angles, AxisType[name]):TransformVector(axis), angles:GetNormalized())
end

assert(Color(1, 0, 0).a == 1 and Color(1, 0, 1, 0):ToU32() == 0x00FF00FF)
close(Color(0.2, 0.5, 1, 0.3):GammaToLinear():LinearToGamma(), Color(0.2, 0.5, 1, 0.3))
local box = Aabb.CreateNull()
assert(not box:IsValid())
box:AddPoint(X)
box:AddPoint(Y)
assert(box:Contains(Vector3(0.5, 0.5, 0)) and box:GetDistance(Z) == 1 and box.max == X + Y)
assert(Crc32("Prefab").value == 2785736188 and Crc32("A") == Crc32("a"))
close(Math.Clamp(Math.RadToDeg(quarter), 0, 45) + Math.Lerp(0, 10, 0.5), 50)
assert(Random(1):GetRandom() == Random(1):GetRandom() and Random():GetRandomFloat() < 1)
assert(not EntityId():IsValid() and EntityId(5) == EntityId(5) and ({ [EntityId(5)] = true })[EntityId(5)])
assert(typeid(v) == typeid(Vector3) and typeid(1) ~= typeid(""))

local list = vector_Vector3()
list:push_back(X)
list:PushBack(Y)
list[3] = Z
list:Erase(0)
assert(#list == 2 and list:GetSize() == 2 and list[1] == Y and list:at(1) == Y and list:At(2) == Z and list[3] == nil)
list:AssignAt(3, X)
list:Insert(0, Z)
assert(#list == 4 and list[1] == Z and list[4] == X)
assert(Color() == Color(1, 1, 1, 1) and Color.CreateZero().a == 0 and X:Unary() == -X)
local placed = Transform.CreateIdentity()
placed.translation, placed.rotation = Y, Quaternion.CreateRotationZ(1)
assert(placed == Transform.CreateFromQuaternionAndTranslation(Quaternion.CreateRotationZ(1), Y))
placed:SetRotation(Quaternion.CreateRotationZ(math.pi / 2))
placed:SetUniformScale(2)
assert(placed:IsClose(Transform.ConstructFromValuesNumeric(0, -2, 0, 0, 2, 0, 0, 1, 0, 0, 2, 0)))
assert(Color.ConstructFromValues(255, 0, 51, 255):IsClose(Color(1, 0, 0.2, 1)))
local action = InputEventNotificationId()
action.actionName = "Jump"
assert(action == InputEventNotificationId.CreateInputEventNotificationId(0, "jump"))
for i, item in ipairs(list) do assert(item == list[i]) end

return {}
