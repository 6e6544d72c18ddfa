-- Filter fields. Each path of names in a packet has an entry: its field, its type and the entries inside it.

local latin = {} -- for the names that a filter cannot hold
local proto_fields, taken = {}, {}

-- Past this many in one packet, the fields of a struct or a union are named after it, and no longer after each path to it.
local MAX_PATHS = 1000

local function filter_name(prefix, name)
  local filter = prefix .. "." .. (latin[name] or name)
  while taken[filter] do filter = filter .. "_" end
  taken[filter] = true
  return filter
end

local function int_field(filter, name, t, doc)
  local names
  if t.enum and not t.enum.flags and t.bits <= 32 then
    names = {}
    for _, member in ipairs(t.enum) do names[member.value] = member.name end
  end
  local base_of = not t.signed and (t.hex or t.enum and t.enum.flags) and base.HEX or base.DEC
  local width = t.bits <= 8 and 8 or t.bits <= 16 and 16 or t.bits <= 32 and 32 or 64
  return ProtoField[(t.signed and "int" or "uint") .. width](filter, name, base_of, names and next(names) and names, nil, doc)
end

local field_makers = {
  int = int_field,
  bool = function(filter, name, _, doc) return ProtoField.bool(filter, name, base.NONE, nil, nil, doc) end,
  float = function(filter, name, t, doc) return ProtoField.new(name, filter, t.bits == 32 and ftypes.FLOAT or ftypes.DOUBLE, nil, nil, nil, doc) end,
  text = function(filter, name, _, doc) return ProtoField.string(filter, name, base.UNICODE, doc) end,
  bytes = function(filter, name, _, doc) return ProtoField.bytes(filter, name, base.NONE, doc) end,
  guid = function(filter, name, _, doc) return ProtoField.guid(filter, name, doc) end,
  time = function(filter, name, _, doc) return ProtoField.absolute_time(filter, name, base.UTC, doc) end,
  struct = function(filter, name, _, doc) return ProtoField.none(filter, name, doc) end,
}

local new_entry

-- Lists items and all that their blocks hold, so that the depth of blocks does not add to that of structs on Lua's stack.
local function flatten(items, all)
  for _, item in ipairs(items) do
    all[#all + 1] = item
    flatten(item, all)
  end
  return all
end

-- Members come first, so that a constant or a count of the same name in another branch gives way.
local function add_entries(entries, prefix, items, walk, members)
  for _, item in ipairs(flatten(items, {})) do
    local is_member = item.kind == "field" or item.member or false
    if item.type and item.name ~= "_" and is_member == members and not entries[item.name] then
      entries[item.name] = new_entry(prefix, item.name, item.type, item.doc, walk)
    end
    for _, sentinel in ipairs(item.type and item.type.sentinels or {}) do
      entries[sentinel.name] = entries[sentinel.name] or new_entry(prefix, sentinel.name, { kind = "bool" }, nil, walk)
    end
  end
end

local function fill_record(entries, prefix, record, walk)
  walk.open[record] = entries
  for _, members in ipairs({ true, false }) do
    add_entries(entries, prefix, record.items or record.items_in_bits, walk, members)
    for _, header in ipairs(record.headers) do
      add_entries(entries, prefix, header, walk, members)
      add_entries(entries, prefix, { header.frame }, walk, members)
      add_entries(entries, prefix, header.trailer or {}, walk, members)
    end
  end
  walk.open[record] = nil
  return entries
end

local function fill_union(entries, prefix, union, walk)
  add_entries(entries, prefix, union, walk, true)
  return entries
end

-- Shared entries wait until the packets have theirs. So they belong to none, and a cycle of thousands needs no stack.
local unfilled = {}

-- Returns the entries inside a struct or a union. A struct inside itself has the same at every level.
local function entries_of(holder, fill, prefix, walk)
  if walk.open[holder] then return walk.open[holder] end
  if walk.count <= MAX_PATHS then return fill({}, prefix, holder, walk) end
  if not holder.shared then holder.shared, unfilled[#unfilled + 1] = {}, { holder = holder, fill = fill } end
  return holder.shared
end

local function fill_shared()
  for _, next in ipairs(unfilled) do
    next.fill(next.holder.shared, filter_name(schema.name, next.holder.name), next.holder, { count = math.huge, open = {} })
  end
end

function new_entry(prefix, name, t, doc, walk)
  while t.kind == "list" or t.kind == "nullable" do t = t.item end
  local filter, entry = filter_name(prefix, name), { name = name, type = t, inside = {} }
  walk.count = walk.count + 1
  if field_makers[t.kind] then
    entry.field = field_makers[t.kind](filter, name, t, doc)
    proto_fields[#proto_fields + 1] = entry.field
  end
  if t.kind == "struct" then
    entry.inside = entries_of(records[t.record], fill_record, filter, walk)
  elseif t.kind == "map" then
    entry.inside.key, entry.inside.value = new_entry(filter, "key", t.key, nil, walk), new_entry(filter, "value", t.value, nil, walk)
  elseif t.kind == "union" then
    entry.inside = entries_of(unions[t.union], fill_union, filter, walk)
  elseif t.enum and t.enum.flags then
    for _, flag in ipairs(t.enum) do entry.inside[flag.name] = new_entry(filter, flag.name, { kind = "bool" }, flag.doc, walk) end
  end
  return entry
end
