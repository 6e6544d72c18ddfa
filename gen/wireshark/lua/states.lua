-- Packets that set the context. Both sides of a connection share one, which starts as the preferences say.
-- A context is never changed: a packet makes a new one.

local function spell_value(v, set, n)
  for _, member in ipairs(v.type and v.type.enum or {}) do
    if compare(n, member.value) == 0 then return member.name end
  end
  return set.constant or v.type.kind == "bool" and tostring(n ~= 0) or decimal(n)
end

local read_any_packet = read_packet
function read_packet(r, side)
  local values = read_any_packet(r, side)
  if not r.packet.sets then return end
  r.values[r.packet.index] = values
  local changes = {}
  for _, set in ipairs(r.packet.sets) do
    local v, n = schema.contexts[set.context], work(r, set.to, r.start)
    if past_limits(set, n) then
      fail(r, "bad value", r.start, "it would set " .. v.name .. " to " .. decimal(n) .. ", which is outside " .. decimal(set.min) .. " to " .. decimal(set.max))
    end
    changes[v.name] = n
  end
  for _, set in ipairs(r.packet.sets) do
    local v = schema.contexts[set.context]
    add_text(r, r.pos, "[Sets " .. v.name .. " to " .. spell_value(v, set, changes[v.name]) .. "]")
  end
  r.changes = changes
end

-- By the two ends: the server's, the latest context, and the one that each frame found on the first pass,
-- since Wireshark dissects frames again in any order.
local connections
on_init[#on_init + 1] = function() connections = {} end

-- The same ports may serve a later connection, and the first pass may have no tree to tell that from. But Wireshark starts
-- a conversation for each, and looks its dissector up by port only until that has been claimed. So a call by port is a first.
local function claims_new_conversation(pinfo)
  local port = pinfo.match_uint
  if pinfo.port_type ~= TCP or port ~= pinfo.src_port and port ~= pinfo.dst_port then return false end
  local own = Dissector.get(proto.name:lower())
  if tostring(DissectorTable.get("tcp.port"):get_dissector(port)) ~= tostring(own) then return false end -- another has called this one
  pinfo.conversation = proto
  return true
end

local view_by_port = new_view
function new_view(pinfo, tree, preferred)
  local view = view_by_port(pinfo, tree, preferred)
  local from, to = view.from, view.to
  local ends = from < to and from .. "-" .. to or to .. "-" .. from
  local connection = connections[ends] or { server = view.side == "server" and from or to, found = {} }
  local advances = not pinfo.visited and not pinfo.in_error_pkt -- ICMP quotes what has been seen
  connections[ends] = connection
  if advances and claims_new_conversation(pinfo) then connection.latest = nil end
  view.side, view.connection = from == connection.server and from ~= to and "server" or "client", ends

  -- A frame may bring several calls: one for the packet that it completes, and one for the rest.
  local begun = schema.name .. " " .. ends
  if not pinfo.private[begun] then
    pinfo.private[begun] = "begun"
    if not pinfo.visited then connection.found[pinfo.number] = connection.latest end
    connection.now = connection.found[pinfo.number]
  end

  local link = { __index = connection.now or preferred }
  view.context = setmetatable({}, link)
  function view.follow(changes)
    for name, value in pairs(link.__index) do changes[name] = changes[name] or value end
    link.__index, connection.now = changes, changes
    if advances then connection.latest = changes end
  end
  return view
end
