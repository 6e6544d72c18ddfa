-- An Ultima Online session: the seed, the relay to the game server, compression and the client's version.

local END_OF_PACKET = 256

local LOGIN_SEED, ACCOUNT_LOGIN, GAME_LOGIN, RELAY, LOGIN_DENIED = 0xEF, 0x80, 0x91, 0x8C, 0x82
local FEATURES, CLIENT_VERSION, CONTAINER_CONTENTS = 0xB9, 0xBD, 0x3C
local SEED_SIZE, LOGIN_SIZE = 4, 62

local OLD_CLIENT = parse_version("5.0.9.1") -- stands for one that sends no LoginSeed, until it tells its version
local GRID_CLIENT = parse_version("6.0.1.7")

-- A session has a stage (nil, "seeded", "login", "game" or "encrypted") and perhaps a version. Wireshark
-- dissects frames again in any order, so each call keeps the session as it found it on the first pass.
local sessions, as_found, relays, relay_ports = {}, {}, {}, {}

on_init[#on_init + 1] = function()
  for port in pairs(relay_ports) do DissectorTable.get("tcp.port"):remove(port, proto) end
  sessions, as_found, relays, relay_ports = {}, {}, {}, {}
end

local symbols = {} -- by a code's bits, after a leading 1
on_register[#on_register + 1] = function()
  local codes = schema.huffman_codes -- the width and the value of each byte's code, and then of the end's
  for symbol = 0, END_OF_PACKET do symbols[power[codes[2 * symbol + 1]] + codes[2 * symbol + 2]] = symbol end
end

-- For the bits of an unfinished code and one more byte: the bytes that they give, and the bits left. It fills up with use.
local steps = {}

local function step_for(code, byte)
  local out = ""
  for shift = 7, 0, -1 do
    code = code * 2 + floor(byte / power[shift]) % 2
    if symbols[code] == END_OF_PACKET then return { out } end
    if symbols[code] then out, code = out .. string.char(symbols[code]), 1 end
  end
  return { out, code }
end

-- Returns the whole packets in compressed bytes, and where they end.
local function decompress(data)
  local packets, pieces, code, stop = {}, {}, 1, 0
  for i = 1, #data do
    local key = code * 256 + data:byte(i)
    local step = steps[key] or step_for(code, data:byte(i))
    steps[key], pieces[#pieces + 1], code = step, step[1], step[2]
    if not code then packets[#packets + 1], pieces, code, stop = table.concat(pieces), {}, 1, i end
  end
  return packets, stop
end

local function with_version(context, version)
  return setmetatable({ client = version }, { __index = context })
end

-- The preference overrules the capture, once it is changed.
local function set_version(view, version)
  view.session.version = version
  if not view.pinned then view.context = with_version(view.context, version) end
end

local function is_good(view, source, data, from, stop)
  local _, fault = attempt(read_packet, new_reader(source, data, from, stop, view.context), view.side)
  return not fault
end

-- Reports whether the sizes of packets add up to the bytes.
local function tiles(view, source, data)
  local at = 0
  while at < #data do
    local size, lacking = measure(view, source, data, at, #data)
    if not size or lacking then return false end
    at = at + size
  end
  return at > 0
end

local function looks_random(login)
  return #login == LOGIN_SIZE and select(2, login:gsub("[\128-\255]", "")) >= 12 and select(2, login:gsub("\0", "")) <= 5
end

local function saw(view, packet)
  local session, id = view.session, packet:byte(1)
  local function u32(at) return (select(2, word_at(packet, at, 4))) end
  if view.side == "server" then
    if id ~= RELAY or view.pinfo.visited then return end
    local port, by_port = select(2, word_at(packet, 5, 2)), DissectorTable.get("tcp.port")
    relays[u32(7)] = session.version
    if port ~= view.pinfo.src_port and not by_port:get_dissector(port) then
      relay_ports[port] = true
      by_port:add(port, proto)
    end
  elseif id == LOGIN_SEED then
    session.stage = "seeded"
    set_version(view, join(u32(5) % 0x10000 * 0x10000 + u32(9) % 0x10000, u32(13) % 0x10000 * 0x10000 + u32(17) % 0x10000))
  elseif id == ACCOUNT_LOGIN then
    session.stage = "login"
    set_version(view, session.version or OLD_CLIENT)
  elseif id == GAME_LOGIN then
    session.stage = "game"
    if not session.version and relays[u32(1)] then set_version(view, relays[u32(1)]) end
  elseif id == CLIENT_VERSION then
    local version = parse_version(packet:sub(4):match("^[^\0 ]*"))
    if version then set_version(view, version) end
  end
end

local function show_and_follow(view, source, data, from, stop, may_wait)
  while from and from < stop do
    local session, context = view.session, view.context
    if session.stage == "seeded" and view.side == "client" and looks_random(data:sub(from + 1, from + LOGIN_SIZE)) then
      session.stage = "encrypted"
    end
    if session.stage == "encrypted" then return show_other(view, source:range(from), "the connection looks encrypted", experts.unknown) end
    -- ServUO sends the grid slot even to clients that are too old for it.
    if view.side == "server" and data:byte(from + 1) == CONTAINER_CONTENTS and not view.pinned and not is_good(view, source, data, from, stop) then
      view.context = with_version(context, GRID_CLIENT)
      if not is_good(view, source, data, from, stop) then view.context = context end
    end
    local next, good = show_next(view, source, data, from, stop, may_wait)
    view.context = context
    if good then saw(view, data:sub(from + 1, next)) end
    from = next
  end
end

local function wait_for_more(view, from)
  view.pinfo.desegment_offset, view.pinfo.desegment_len = from, DESEGMENT_ONE_MORE_SEGMENT
end

local function dissect_client(view, source, data)
  local from, after_seed = 0, data:byte(SEED_SIZE + 1)
  if not view.session.stage then
    local login_follows = #data > SEED_SIZE + 1 and (after_seed == ACCOUNT_LOGIN or after_seed == GAME_LOGIN)
    if #data < SEED_SIZE and view.may_wait and not tiles(view, source, data) then return wait_for_more(view, 0) end
    local seed_sized = #data == SEED_SIZE or #data == SEED_SIZE + LOGIN_SIZE or #data == SEED_SIZE + LOGIN_SIZE + 3
    if (login_follows or seed_sized) and data:byte(1) ~= LOGIN_SEED and not tiles(view, source, data) then
      from, view.session.stage = SEED_SIZE, "seeded"
      show_other(view, source:range(0, SEED_SIZE), "Seed")
    end
  end
  show_and_follow(view, source, data, from, #data, view.may_wait)
end

-- Tells whether the server compresses, in a capture that starts after the login.
local function looks_compressed(view, source, data)
  local packets, stop = decompress(data)
  if stop < #data then return false end
  for _, packet in ipairs(packets) do
    if not (#packet == 3 and packet:byte(1) == FEATURES) and not tiles(view, source, packet) then return false end
  end
  return true
end

local function dissect_server(view, source, data)
  local session = view.session
  if (not session.stage or session.stage == "seeded") and looks_compressed(view, source, data) then session.stage = "game" end
  if session.stage ~= "game" or not session.compressing and #data == 2 and data:byte(1) == LOGIN_DENIED then
    return show_and_follow(view, source, data, 0, #data, view.may_wait)
  end
  session.compressing = true
  local packets, stop = decompress(data)
  local plain, from = table.concat(packets), 0
  local inflated = plain ~= "" and ByteArray.new(plain, true):tvb("Decompressed")
  for _, packet in ipairs(packets) do
    if not session.version and #packet == 3 and packet:byte(1) == FEATURES then set_version(view, OLD_CLIENT) end
    show_and_follow(view, inflated, plain, from, from + #packet, false)
    from = from + #packet
  end
  if stop < #data and view.may_wait and #data - stop < MAX_PACKET_SIZE then return wait_for_more(view, stop) end
  if stop < #data then show_other(view, source:range(stop), "the start of a compressed packet") end
end

function dissect_tcp(view, source, data)
  local pinfo = view.pinfo
  local call = pinfo.number .. ":" .. #data
  local found = pinfo.visited and (as_found[call] or as_found[pinfo.number]) or sessions[view.connection] or {}
  view.session = { stage = found.stage, version = found.version, compressing = found.compressing }
  view.pinned = not schema.follows_version or proto.prefs.client ~= schema.follows_version
  if found.version then set_version(view, found.version) end
  if view.side == "client" then dissect_client(view, source, data) else dissect_server(view, source, data) end
  if pinfo.visited then return end
  local now = view.session
  if as_found[pinfo.number] then as_found[call] = found else as_found[pinfo.number] = found end
  if now.stage ~= found.stage or now.version ~= found.version or now.compressing ~= found.compressing then sessions[view.connection] = now end
end
