-- Showing packets: the tree, the columns and the expert info.

local proto, packet_field, experts

local MAX_TREE_DEPTH = 200 -- Wireshark gives up at 500
local MAX_PACKET_SIZE = 0x400000

local function wireshark_value(t, value)
  if t.kind == "time" then return NSTime.new(value[1], value[2]) end
  if t.kind == "text" then return (value:gsub("\0", "\226\144\128")) end -- a NUL would end it
  if t.kind ~= "int" or t.bits <= 32 then return value end
  local high, low = halves(value)
  local unsigned = UInt64.new(low, high % WORD)
  return t.signed and Int64.new(unsigned) or unsigned
end

local function show_names(item, range, entry, value)
  local enum, names = entry.type.enum, {}
  for _, member in ipairs(enum) do
    local set = compare(value, member.value) == 0
    if enum.flags then
      set = member.value == 0 and set or member.value ~= 0 and compare(mask(value, member.value), member.value) == 0
      item:add(entry.inside[member.name].field, range, set and 1 or 0)
    end
    if set then names[#names + 1] = member.name end
  end
  if #names > 0 then item:append_text(" (" .. table.concat(names, ", ") .. ")") end
end

local function show_node(tree, node)
  local range, entry = node.source:range(node.from, node.to - node.from), node.entry
  local label = node.label and node.label .. ": " or ""
  if not entry or not entry.field then return tree:add(range, label .. (node.text or "")) end
  if node.text then return tree:add(entry.field, range):set_text(label .. node.text) end
  local t = entry.type
  local item
  if t.kind == "bytes" and not node.gathered or t.kind == "guid" then
    item = tree[node.little and "add_le" or "add"](tree, entry.field, range)
  else
    item = tree:add(entry.field, range, wireshark_value(t, node.value))
  end
  if t.enum and (t.enum.flags or t.bits > 32) then show_names(item, range, entry, node.value) end
  if node.label ~= entry.name then item:prepend_text(node.label .. " ") end
  return item
end

local function show_nodes(tree, parent, depth)
  for _, node in ipairs(parent) do
    local item = show_node(tree, node)
    if node.bit then
      local width = node.width and count_of(node.width, "bit") .. " " or "" -- a fault has cut one that has none
      item:append_text(" (" .. width .. "at " .. decimal(floor(node.bit / 8)) .. ":" .. decimal(node.bit % 8) .. ")")
    end
    if node[1] and not node.hides then show_nodes(depth < MAX_TREE_DEPTH and item or tree, node, depth + 1) end
  end
end

-- Wireshark cuts expert info at 240 bytes. A path deep in a tree loses its middle, so that the cause stays.
local function shorten(place)
  if #place <= 120 then return place end
  return place:sub(1, 60):gsub("[%.%[][^%.%[]*$", "") .. " ... " .. place:sub(-55):gsub("^[^%.]*%.", "")
end

local function show_remark(tree, expert, name, remark)
  local place = shorten((name .. "." .. remark.path):gsub("^%.", ""):gsub("%.$", ""))
  local at = math.min(remark.at, remark.source:len())
  local range = remark.source:range(at, math.min(1, remark.source:len() - at))
  tree:add_tvb_expert_info(expert, range, (place ~= "" and place .. ": " or "") .. (remark.kind or "lenient") .. ": " .. remark.detail)
end

-- A view is one call of the dissector: its pinfo, its tree, the side that sent the bytes, and the context.
-- If packets set that, it also has follow, which takes their changes.
local function announce(view, text)
  local info = view.pinfo.cols.info
  if view.pinfo.private[schema.name] then
    info:append(", " .. text)
  else
    view.pinfo.private[schema.name] = "shown"
    view.pinfo.cols.protocol = schema.name
    info:set(text)
  end
end

-- Shows bytes that are no packet.
local function show_other(view, range, text, expert)
  announce(view, text)
  local item = view.tree:add(proto, range, schema.name .. ": " .. text)
  if expert then item:add_proto_expert_info(expert, text) end
end

-- Shows the bytes between two offsets as one packet, and reports whether it is good.
local function show_packet(view, source, data, from, stop)
  local r = new_reader(source, data, from, stop, view.context)
  local _, fault = attempt(read_packet, r, view.side)
  local name, range = r.packet and r.packet.name or "", source:range(from, stop - from)
  local title = (r.packet and name or "Unknown packet") .. (fault and r.packet and " (malformed)" or "")
  announce(view, title)
  local tree = view.tree:add(proto, range, schema.name .. ": " .. title .. ", from the " .. view.side)
  if r.packet then tree:add(packet_field, range, name):set_generated() end
  if r.packet and r.packet.entry.field then tree:add(r.packet.entry.field, range):set_hidden() end
  while r.parent.outer do -- a fault has left it open
    r.parent.to, r.parent = math.max(r.parent.to, r.parent.source == r.source and r.pos or 0), r.parent.outer
  end
  if not r.packet or r.packet.entry.field then show_nodes(tree, r.root, 1) end
  for _, note in ipairs(r.notes) do show_remark(tree, experts.lenient, name, note) end
  if fault then show_remark(tree, fault.kind == "unknown opcode" and experts.unknown or experts.malformed, name, fault) end
  if r.changes then view.follow(r.changes) end
  return not fault
end

-- Returns the size of the packet at an offset, if that can be told. The second result
-- is how many more bytes it needs: none, a number, or true if that is unknown.
local function measure(view, source, data, from, stop)
  local size, fault = attempt(packet_size, new_reader(source, data, from, stop, view.context), view.side)
  if size and size > MAX_PACKET_SIZE then return nil end
  if size then return size, size > stop - from and size - (stop - from) end
  return nil, fault.kind == "truncated" and not fault.final and stop - from < MAX_PACKET_SIZE
end

-- Shows the packet at an offset, and returns where it ends. With no size it takes all up to stop.
-- If more may come and it is not whole, that is asked for, and the result is nil.
local function show_next(view, source, data, from, stop, may_wait)
  local size, lacking = measure(view, source, data, from, stop)
  if lacking and may_wait then
    view.pinfo.desegment_offset = from
    view.pinfo.desegment_len = lacking == true and DESEGMENT_ONE_MORE_SEGMENT or lacking
    return nil
  end
  stop = size and not lacking and from + size or stop
  return stop, show_packet(view, source, data, from, stop)
end

local function show_packets(view, source, data, from, stop, may_wait)
  while from and from < stop do from = show_next(view, source, data, from, stop, may_wait) end
end

-- Shows what a datagram, or a part of one, holds.
local function show_message(view, source, data, from, stop)
  if schema.datagram then return show_packet(view, source, data, from, stop) end
  show_packets(view, source, data, from, stop, false)
end

-- A file that knows a transport or a session may replace these two.
local function dissect_udp(view, source, data) show_message(view, source, data, 0, #data) end
local function dissect_tcp(view, source, data) show_packets(view, source, data, 0, #data, view.may_wait) end

-- What those files want done when the protocol is registered, and when a capture is opened.
local on_register, on_init = {}, {}
