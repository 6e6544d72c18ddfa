-- LiteNetLib, in whose datagrams many Unity games send their packets.

-- The kinds, as version 1 numbers them. Version 2 has RELIABLE_MERGED in the place of ACK, and each later kind one higher.
local UNRELIABLE, CHANNELED, ACK, CONNECT, ACCEPT, DISCONNECT, MERGED, RELIABLE_MERGED = 0, 1, 2, 5, 6, 7, 12, 32
local control_names = {
  [2] = "ack", [3] = "ping", [4] = "pong", [5] = "connect", [6] = "accept", [7] = "disconnect", [8] = "unconnected message",
  [9] = "MTU check", [10] = "MTU answer", [11] = "broadcast", [13] = "disconnected", [14] = "peer not found",
  [15] = "wrong protocol", [16] = "NAT message", [17] = "empty",
}
local control_sizes = { [2] = { [4] = true, [13] = true }, [3] = { [3] = true }, [4] = { [11] = true }, [13] = { [1] = true } }
local CONNECT_HEADER = 18

local waiting, joined -- packets that lack fragments, and those that a fragment in some frame has completed
local handshakes, versions -- by connection; and by frame, since Wireshark dissects frames again in any order
on_init[#on_init + 1] = function() waiting, joined, handshakes, versions = {}, {}, {}, {} end

on_register[#on_register + 1] = function()
  -- No MessagePack envelope starts as one of these datagrams does, so there it is safe to look for them.
  proto.prefs.litenetlib = Pref.bool("Inside LiteNetLib", schema.enveloped or false, "Takes packets out of that library's UDP datagrams")
  if schema.name == "litenetlib" then return end -- Wireshark aborts if a preference starts with its protocol's name
  proto.prefs.litenetlib_version = Pref.enum("LiteNetLib version", 1, "For connections whose handshake was not captured", { { 1, "1", 1 }, { 2, "2", 2 } }, false)
end

local function u16_at(data, at) return (select(2, word_at(data, at, 2, true))) end

local function kind_of(first, version)
  local kind = first % 32
  if version == 1 or kind < ACK then return kind end
  return kind == ACK and RELIABLE_MERGED or kind - 1
end

-- Returns the version of a client's request to connect, and the key or other data at its end.
local function read_request(data)
  local address = data:byte(CONNECT_HEADER)
  if address ~= 16 and address ~= 28 or #data < CONNECT_HEADER + address or data:sub(3, 5) ~= "\0\0\0" then return nil end
  for version = 1, 2 do
    if kind_of(data:byte(1), version) == CONNECT then return version, data:sub(CONNECT_HEADER + address + 1) end
  end
end

-- A client may ask in both versions, so the server's answer, which repeats the request's time, has the last word.
local function follow_handshake(handshake, data)
  local requested = read_request(data)
  if requested then
    if not handshake.answered then handshake.version = requested end
    handshake.times[requested] = data:sub(6, 13)
    return requested
  end
  for _, kind in ipairs(#data == 15 and { ACCEPT, DISCONNECT } or { DISCONNECT }) do
    for version = 1, 2 do
      if kind_of(data:byte(1), version) == kind and handshake.times[version] == data:sub(2, 9) then
        handshake.version, handshake.answered = version, true
        return version
      end
    end
  end
  return handshake.version
end

-- Returns nil if no handshake has shown it.
local function version_of(view, data)
  if not view.pinfo.visited then
    handshakes[view.connection] = handshakes[view.connection] or { times = {} }
    versions[view.pinfo.number] = follow_handshake(handshakes[view.connection], data)
  end
  return versions[view.pinfo.number]
end

local function show_malformed(view, range, what)
  local advice = view.assumed and " (version " .. decimal(view.version) .. " is assumed; see the preference litenetlib_version)" or ""
  show_other(view, range, "malformed " .. what .. advice, experts.malformed)
end

local function show_fragment(view, source, data, from, stop)
  local pinfo, id, part, total = view.pinfo, u16_at(data, from + 4), u16_at(data, from + 6), u16_at(data, from + 8)
  local place = pinfo.number .. ":" .. from
  if not pinfo.visited and part < total then
    local name = table.concat({ view.connection, view.side, data:byte(from + 4), id, total }, " ")
    local parts = waiting[name] or { count = 0 }
    waiting[name], parts.count = parts, parts.count + (parts[part] and 0 or 1)
    parts[part] = data:sub(from + 11, stop)
    if parts.count == total then waiting[name], joined[place] = nil, table.concat(parts, "", 0, total - 1) end
  end
  show_other(view, source:range(from, stop - from), "LiteNetLib fragment " .. decimal(part + 1) .. " of " .. decimal(total))
  local whole = joined[place]
  if whole and whole ~= "" then show_message(view, ByteArray.new(whole, true):tvb("Joined fragments"), whole, 0, #whole) end
end

-- Shows each part of a merged datagram of either kind.
local function show_parts(view, source, data, at, stop, show)
  while at < stop do
    local size = at + 2 <= stop and u16_at(data, at) or 0
    if size == 0 or at + 2 + size > stop then
      return show_malformed(view, source:range(at, stop - at), "part of a merged LiteNetLib datagram")
    end
    show(view, source, data, at + 2, at + 2 + size)
    at = at + 2 + size
  end
end

local function show_single(view, source, data, from, stop)
  local first, size = data:byte(from + 1), stop - from
  local kind = kind_of(first, view.version)
  if control_names[kind] and (not control_sizes[kind] or control_sizes[kind][size]) then
    show_other(view, source:range(from, size), "LiteNetLib " .. control_names[kind])
  elseif kind == UNRELIABLE then
    show_message(view, source, data, from + 1, stop)
  elseif kind == CHANNELED and first >= 0x80 and size >= 10 then
    show_fragment(view, source, data, from, stop)
  elseif kind == CHANNELED and first < 0x80 and size >= 4 then
    show_message(view, source, data, from + 4, stop)
  elseif kind == RELIABLE_MERGED and size > 4 then
    show_parts(view, source, data, from + 4, stop, show_message)
  else
    show_malformed(view, source:range(from, size), "LiteNetLib datagram")
  end
end

-- A key's count is its size plus 1, or 0 if it is empty.
local function is_key(data)
  local text = data:sub(3)
  return #data >= 2 and math.max(u16_at(data, 0), 1) == #text + 1 and not text:find("\0", 1, true) and not select(2, repair_utf8(text))
end

-- Shows a datagram as a packet of the library's own schema.
local function show_whole(view, source, data)
  local requested, ending = read_request(data)
  local found = { version = version_of(view, data), customData = requested and not is_key(ending) and 1 or nil }
  view.context = setmetatable(found, { __index = view.context })
  show_message(view, source, data, 0, #data)
end

function dissect_udp(view, source, data)
  if schema.name == "litenetlib" or schema.imports_litenet and not proto.prefs.litenetlib then return show_whole(view, source, data) end
  local first = data:byte(1)
  if not proto.prefs.litenetlib or first >= 0x80 and first % 32 ~= CHANNELED then return show_message(view, source, data, 0, #data) end
  local shown = version_of(view, data)
  view.version, view.assumed = shown or proto.prefs.litenetlib_version, not shown
  if kind_of(first, view.version) == MERGED then return show_parts(view, source, data, 1, #data, show_single) end
  show_single(view, source, data, 0, #data)
end
