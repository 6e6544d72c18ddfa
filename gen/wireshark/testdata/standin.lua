-- Stands in for Wireshark under Lua 5.4, which Debian's build does not have. It is as strict as Wireshark
-- about integers. It cannot inflate zlib, and takes only UDP.
--
--   lua5.4 standin.lua DISSECTOR PREFERENCE=VALUE... < lines of "client HEX" or "server HEX"
--
-- Each line is a connection of its own. For each it prints "FILTER HEX" for each field, and then an empty line.

local function integer(n) return assert(math.tointeger(n), "not an integer") end
local function signed(n) return (integer(n) & 0xFFFFFFFF ~ 0x80000000) - 0x80000000 end
local function names() return setmetatable({}, { __index = function(_, name) return name end }) end
local function nothing(self) return self end

bit = {
  band = function(a, b) return signed(integer(a) & integer(b)) end,
  bxor = function(a, b) return signed(integer(a) ~ integer(b)) end,
}
base, ftypes, expert = names(), names(), { group = names(), severity = names() }
UInt64 = { new = function(low, high) return string.format("0x%x", integer(high) << 32 | integer(low)) end }
Int64 = { new = function(text) return string.format("%d", tonumber(text)) end }
NSTime = { new = function(seconds, nanos) return string.format("%d.%09d", seconds, nanos) end }
ProtoExpert = { new = function(filter) return { filter = filter } end }
ProtoField = setmetatable({ new = function(_, filter, kind) return { filter = filter, kind = kind } end }, {
  __index = function(_, kind) return function(filter) return { filter = filter, kind = kind } end end,
})
DissectorTable = { get = function() return { add = nothing, remove = nothing, add_for_decode_as = nothing } end }
report_failure = error

local function default(_, value) return value end
Pref = { range = default, bool = default, string = default, enum = default }

local proto
function Proto()
  proto = { prefs = {} }
  return proto
end

local function new_tvb(data)
  return {
    len = function() return #data end,
    reported_len = function() return #data end,
    raw = function() return data end,
    range = function(_, at, size)
      at = integer(at or 0)
      size = integer(size or #data - at)
      assert(at >= 0 and size >= 0 and at + size <= #data, "out of range")
      return { data = data:sub(at + 1, at + size) }
    end,
  }
end
ByteArray = { new = function(data) return { tvb = function() return new_tvb(data) end } end }

local function hex(text) return (text:gsub(".", function(c) return string.format("%02x", c:byte()) end)) end

local tree = { set_text = nothing, append_text = nothing, prepend_text = nothing, set_generated = nothing, set_hidden = nothing }
local formats = { FLOAT = "%.9g", DOUBLE = "%.17g" } -- every digit, as since Wireshark 4.6

function tree:add(field, range, value)
  if field.kind == "bytes" then value = hex(range.data) end
  if field.kind == "guid" then value = hex(range.data):gsub("^(........)(....)(....)(....)", "%1-%2-%3-%4-") end
  if field.kind == "FLOAT" and math.abs(value) < 3e38 then value = string.unpack("f", string.pack("f", value)) end
  if type(value) == "number" then value = string.format(formats[field.kind] or "%d", value) end
  if field.filter then print(field.filter .. " " .. hex(value or "")) end
  return self
end

-- Only a GUID is added like this.
function tree:add_le(field, range)
  local data = range.data
  return self:add(field, { data = data:sub(1, 4):reverse() .. data:sub(5, 6):reverse() .. data:sub(7, 8):reverse() .. data:sub(9) })
end

function tree:add_tvb_expert_info(info, _, text) print(info.filter .. " \n_ws.expert.message " .. hex(text)) end
function tree:add_proto_expert_info(info, text) self:add_tvb_expert_info(info, nil, text) end

dofile(arg[1])
for i = 2, #arg do
  local name, value = arg[i]:match("^(.-)=(.*)$")
  assert(proto.prefs[name] ~= nil, name)
  if type(proto.prefs[name]) == "boolean" then value = value == "true" end
  proto.prefs[name] = value
end
proto.prefs_changed()
proto.init()

local port = 1
for line in io.lines() do
  port = port + 1
  local side, digits = line:match("^(%a+) (%x*)$")
  local pinfo = {
    src_port = side == "server" and 1 or port, dst_port = side == "server" and port or 1, match_uint = 1, port_type = 3, can_desegment = 0,
    number = 1, private = {}, cols = { info = { set = nothing, append = nothing } },
  }
  proto.dissector(new_tvb(digits:gsub("..", function(pair) return string.char(tonumber(pair, 16)) end)), pinfo, tree)
  print()
end
