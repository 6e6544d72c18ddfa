-- LiteNetLib, in whose datagrams many Unity games send their packets.

local UNRELIABLE, CHANNELED, MERGED = 0, 1, 12
local control_names = {
  [2] = "ack", [3] = "ping", [4] = "pong", [5] = "connect", [6] = "accept", [7] = "disconnect", [8] = "unconnected message",
  [9] = "MTU check", [10] = "MTU answer", [11] = "broadcast", [13] = "disconnected", [14] = "peer not found",
  [15] = "wrong protocol", [16] = "NAT message", [17] = "empty",
}

local waiting, joined -- packets that lack fragments, and those that a fragment in some frame has completed
on_init[#on_init + 1] = function() waiting, joined = {}, {} end

on_register[#on_register + 1] = function()
  -- No MessagePack envelope starts as one of these datagrams does, so there it is safe to look for them.
  proto.prefs.litenetlib = Pref.bool("Inside LiteNetLib", schema.enveloped or false, "Takes packets out of that library's UDP datagrams")
end

local function show_fragment(view, source, data, from, stop)
  local function u16(at) return (select(2, word_at(data, from + at, 2, true))) end
  local pinfo, part, total = view.pinfo, u16(6), u16(8)
  local place = pinfo.number .. ":" .. from
  if not pinfo.visited and part < total then
    local name = table.concat({ view.connection, view.side, data:byte(from + 4), u16(4), total }, " ")
    local parts = waiting[name] or { count = 0 }
    waiting[name], parts.count = parts, parts.count + (parts[part] and 0 or 1)
    parts[part] = data:sub(from + 11, stop)
    if parts.count == total then waiting[name], joined[place] = nil, table.concat(parts, "", 0, total - 1) end
  end
  show_other(view, source:range(from, stop - from), "LiteNetLib fragment " .. decimal(part + 1) .. " of " .. decimal(total))
  local whole = joined[place]
  if whole and whole ~= "" then show_message(view, ByteArray.new(whole, true):tvb("Joined fragments"), whole, 0, #whole) end
end

local function show_single(view, source, data, from, stop)
  local first = data:byte(from + 1)
  local kind = first % 32
  local header = kind ~= CHANNELED and 1 or first >= 0x80 and 10 or 4
  if control_names[kind] then
    show_other(view, source:range(from, stop - from), "LiteNetLib " .. control_names[kind])
  elseif kind ~= UNRELIABLE and kind ~= CHANNELED or stop - from < header then
    show_other(view, source:range(from, stop - from), "malformed LiteNetLib datagram", experts.malformed)
  elseif header == 10 then
    show_fragment(view, source, data, from, stop)
  else
    show_message(view, source, data, from + header, stop)
  end
end

function dissect_udp(view, source, data)
  local first = data:byte(1)
  if not proto.prefs.litenetlib or first >= 0x80 and first % 32 ~= CHANNELED then return show_message(view, source, data, 0, #data) end
  if first % 32 ~= MERGED then return show_single(view, source, data, 0, #data) end
  local at = 1
  while at < #data do
    local size = at + 2 <= #data and select(2, word_at(data, at, 2, true)) or 0
    if size == 0 or at + 2 + size > #data then
      return show_other(view, source:range(at), "malformed part of a merged LiteNetLib datagram", experts.malformed)
    end
    show_single(view, source, data, at + 2, at + 2 + size)
    at = at + 2 + size
  end
end
