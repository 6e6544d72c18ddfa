-- Reading. A reader turns one packet into nodes, which are shown afterwards. A node has a label and
-- a range, and then a value with the entry of its filter field, or a text, or nodes inside it.
-- In a bits block it also has a width, and the place of its first bit in the packet.
--
-- A type is a table whose read(type, reader, entry) adds nodes, and returns what conditions need.

local schema -- set at the end of the file
local enums, records, headers, unions, conversions = {}, {}, {}, {}, {}

local function link_records()
  for index, record in ipairs(records) do record.index, record.headers = index, {} end
  for _, header in ipairs(headers) do
    if header.packet then table.insert(records[header.packet].headers, header) end
  end
end

local MAX_NODES = 100000
local NO_ENTRY = { inside = {} }

local function new_reader(source, data, from, stop, context)
  local root = { source = source }
  return {
    source = source, data = data, start = from, origin = from, pos = from, spare = 0, stop = stop, context = context,
    root = root, parent = root, nodes = 0, path = {}, values = {}, notes = {},
  }
end

local function path_of(r)
  return (table.concat(r.path, "."):gsub("%.%[", "["))
end

local function fail(r, kind, at, detail)
  if r.secret and kind ~= "too long" then detail = "the secret does not fit its type" end
  error({ kind = kind, source = r.source, at = at, path = path_of(r), detail = detail, final = r.bounded }, 0)
end

-- Calls read, and returns its result or nil and the fault.
local function attempt(read, r, ...)
  local ok, result = pcall(read, r, ...)
  if ok then return result end
  if type(result) == "table" then return nil, result end
  if not tostring(result):find("stack overflow") then error(result, 0) end
  return attempt(fail, r, "too long", r.pos, "it nests deeper than Lua can follow")
end

local function enter(r, name) r.path[#r.path + 1] = name end
local function leave(r) r.path[#r.path] = nil end
local function enter_index(r, i) enter(r, "[" .. (i - 1) .. "]") end

-- Passes over n bytes of the field that began at start, and returns where they were.
local function take(r, start, n)
  local at = r.pos
  if n > r.stop - at then
    fail(r, "truncated", start, "needs " .. count_of(n, "byte") .. ", with " .. decimal(r.stop - at) .. " left")
  end
  r.pos = at + n
  return at
end

local function bits_read(r) return 8 * (r.pos - r.origin) - r.spare end

local function add(r, from, node)
  r.nodes = r.nodes + 1
  if r.nodes > MAX_NODES then fail(r, "too long", from, "only the first " .. MAX_NODES .. " fields are shown") end
  node.source, node.from, node.to, node.label = r.source, from, r.pos, r.path[#r.path]
  if r.order then
    node.width, r.width = r.width or 8 * (r.pos - from), nil
    node.bit = bits_read(r) - node.width
  end
  r.parent[#r.parent + 1] = node
  return node
end

local function add_value(r, from, entry, value) add(r, from, { entry = entry, value = value }) end
local function add_text(r, from, text) add(r, from, { text = text }) end

-- Adds a node that holds the next ones, up to close.
local function open(r, from, node)
  node.outer = r.parent
  r.parent = add(r, from, node)
  if node.bit then node.bit, node.width = bits_read(r), nil end
  return node
end

local function close(r, node)
  node.to, node.width, r.parent = r.pos, node.bit and bits_read(r) - node.bit, node.outer
end

-- Returns the entry of a name inside another.
local function inside(entry, name) return entry.inside[name] or NO_ENTRY end

-- Calls read with a record open, so that conditions can find its values. It returns them.
local function within_record(r, index, start, read, ...)
  local record, outer, outer_level, outer_values = records[index], r.record, r.level, r.values[index]
  local level = record.cycle and outer and outer.cycle == record.cycle and outer_level + 1 or 1
  if record.cycle and level > record.max_depth then
    fail(r, "bad value", start, record.name .. " is nested deeper than its maxDepth of " .. record.max_depth)
  end
  local values = {}
  r.record, r.level, r.values[index], r.own = record, level, values, values
  read(...)
  r.record, r.level, r.values[index] = outer, outer_level, outer_values
  r.own = outer and r.values[outer.index]
  return values
end

-- Types and items are made by functions such as int and field, from a table of what the schema says.
-- They are the schema's globals, and kept here because a Lua function has room for only 200 locals.
local words = {}

local function maker(kind, read)
  return function(t)
    t.kind, t.read = kind, read
    return t
  end
end
