-- An Ultima Online session: the seed, the relay to the game server, compression, the client's version and the server's family.

local END_OF_PACKET = 256

local LOGIN_SEED, ACCOUNT_LOGIN, GAME_LOGIN, RELAY, LOGIN_DENIED = 0xEF, 0x80, 0x91, 0x8C, 0x82
local SHARD_LIST, FEATURES, CLIENT_VERSION, CONTAINER_CONTENTS, EXTENDED = 0xA8, 0xB9, 0xBD, 0x3C, 0xBF
local RUNUO, SPHERE, POL, POL_KEY = 0, 1, 2, 0xFEFE
local SEED_SIZE, LOGIN_SIZE = 4, 62

local OLD_CLIENT = parse_version("5.0.9.1") -- stands for one that sends no LoginSeed, until it tells its version

-- ServUO has two forms that only their size tells from RunUO's. By id, the context in which they are read.
local SERVUO_FORMS = { [CONTAINER_CONTENTS] = { "client", parse_version("6.0.1.7") }, [EXTENDED] = { "menuColors", 1 } }

-- A session has a stage (nil, "seeded", "login", "game" or "encrypted") and perhaps a client and a server.
-- Wireshark dissects frames again in any order, so each call keeps the session as it found it on the first pass.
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

local function variable(name) return schema.contexts[schema.uo_contexts[name]] end

local function with(context, name, value)
  local v = variable(name)
  return v and setmetatable({ [v.name] = value }, { __index = context }) or context
end

-- A preference overrules the capture, once it is changed.
local function learn(view, name, value)
  local v = variable(name)
  view.session[name] = value
  if value and v and proto.prefs[v.preference] == v.default then view.context = with(view.context, name, value) end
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

local function text_at(packet, at, size) return packet:sub(at + 1, at + size):match("^[^\0]*") end

-- Sphere's key is the CRC-32 of a listed shard's name and the account's, which for some accounts starts like POL's.
local function is_spheres_key(session, key)
  for at = 6, #session.shard_list - 40, 40 do
    local text, crc = text_at(session.shard_list, at + 2, 32) .. (session.account or ""), 0xFFFFFFFF
    for i = 1, #text do
      crc = xor(crc, text:byte(i))
      for _ = 1, 8 do crc = xor(floor(crc / 2), crc % 2 * 0xEDB88320) end
    end
    if xor(crc, 0xFFFFFFFF) == key then return true end
  end
  return false
end

local function saw_from_server(view, packet)
  local session, id = view.session, packet:byte(1)
  local function u16(at) return (select(2, word_at(packet, at, 2))) end
  if id == SHARD_LIST and #packet >= 8 then
    learn(view, "server", packet:byte(4) == 0xFF and u16(6) == 1 and SPHERE or RUNUO)
    session.shard_list = packet
  elseif id == RELAY then
    if session.shard_list and session.server == SPHERE and u16(7) == POL_KEY and not is_spheres_key(session, u16(7) * 0x10000 + u16(9)) then
      learn(view, "server", POL)
    end
    if view.pinfo.visited then return end
    local port, by_port = u16(5), DissectorTable.get("tcp.port")
    relays[packet:sub(8, 11)] = { client = session.client, server = session.server }
    if port ~= view.pinfo.src_port and not by_port:get_dissector(port) then
      relay_ports[port] = true
      by_port:add(port, proto)
    end
  end
end

local function saw_from_client(view, packet)
  local session, id = view.session, packet:byte(1)
  local function u32(at) return (select(2, word_at(packet, at, 4))) end
  if id == LOGIN_SEED then
    session.stage = "seeded"
    learn(view, "client", join(u32(5) % 0x10000 * 0x10000 + u32(9) % 0x10000, u32(13) % 0x10000 * 0x10000 + u32(17) % 0x10000))
  elseif id == ACCOUNT_LOGIN then
    session.stage, session.account = "login", text_at(packet, 1, 30)
    learn(view, "client", session.client or OLD_CLIENT)
  elseif id == GAME_LOGIN then
    local login = relays[packet:sub(2, 5)] or {}
    session.stage = "game"
    learn(view, "client", session.client or login.client)
    learn(view, "server", login.server)
  elseif id == CLIENT_VERSION then
    learn(view, "client", parse_version(packet:sub(4):match("^[^\0 ]*")) or session.client)
  end
end

local function show_and_follow(view, source, data, from, stop, may_wait)
  while from and from < stop do
    local session, context = view.session, view.context
    if session.stage == "seeded" and view.side == "client" and looks_random(data:sub(from + 1, from + LOGIN_SIZE)) then
      session.stage = "encrypted"
    end
    if session.stage == "encrypted" then
      return show_other(view, source:range(from), "the connection looks encrypted; pktgen decode can read the capture", experts.unknown)
    end
    local form = view.side == "server" and SERVUO_FORMS[data:byte(from + 1)]
    if form and not is_good(view, source, data, from, stop) then
      view.context = with(context, form[1], form[2])
      if not is_good(view, source, data, from, stop) then view.context = context end
    end
    local next, good = show_next(view, source, data, from, stop, may_wait)
    view.context = context
    local saw = view.side == "server" and saw_from_server or saw_from_client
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
    -- A bare seed may start like a LoginSeed, in which the bytes 6 to 8 are zeros.
    local seed_packet = data:byte(1) == LOGIN_SEED and not data:sub(6, 8):find("[^\0]")
    if #data < (seed_packet and 8 or SEED_SIZE) and view.may_wait and not tiles(view, source, data) then return wait_for_more(view, 0) end
    local seed_sized = #data == SEED_SIZE or #data == SEED_SIZE + LOGIN_SIZE or #data == SEED_SIZE + LOGIN_SIZE + 3
    if (login_follows or seed_sized) and not seed_packet and not tiles(view, source, data) then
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
    if not session.client and #packet == 3 and packet:byte(1) == FEATURES then learn(view, "client", OLD_CLIENT) end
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
  view.session = {}
  for key, value in pairs(found) do view.session[key] = value end
  learn(view, "client", found.client)
  learn(view, "server", found.server)
  if view.side == "client" then dissect_client(view, source, data) else dissect_server(view, source, data) end
  if pinfo.visited then return end
  local now = view.session
  if as_found[pinfo.number] then as_found[call] = found else as_found[pinfo.number] = found end
  for key, value in pairs(now) do
    if found[key] ~= value then sessions[view.connection] = now end
  end
end
