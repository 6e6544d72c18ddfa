-- Registering the protocol, its preferences and its ports.

local function parse_version(text)
  local head, letter = text:match("^(%d+%.%d+%.%d+)(%l)$")
  if head then text = head .. "." .. (letter:byte() - 96) end
  local high, low, parts = 0, 0, 0
  for part in (text .. "."):gmatch("([^.]*)%.") do
    if not part:find("^%d+$") or tonumber(part) > 0xFFFF or parts == 4 then return nil end
    parts, high, low = parts + 1, multiply_add(high, low, 0x10000, tonumber(part))
  end
  for _ = parts + 1, 4 do high, low = multiply_add(high, low, 0x10000, 0) end
  return join(high, low)
end

local function parse_integer(text, t)
  for _, member in ipairs(t.enum or {}) do
    if member.name == text then return member.value end
  end
  local sign, digits = text:match("^(%-?)(%d+)$")
  if not digits or tonumber(digits) > 2 ^ 64 then return nil end
  local high, low = 0, 0
  for digit in digits:gmatch(".") do high, low = multiply_add(high, low, 10, tonumber(digit)) end
  local n = sign == "" and join(high, low) or join(0 - high - (low > 0 and 1 or 0), (WORD - low) % WORD)
  return fits(n, t) and n or nil
end

local function packets_from(side)
  local choices = {}
  for _, index in ipairs(schema.packets) do
    if records[index][side] then choices[#choices + 1] = { #choices + 1, records[index].name, index } end
  end
  return choices
end

local function add_preferences()
  proto.prefs.ports = Pref.range("Server ports", schema.ports, "The ports that the protocol is served on", 65535)
  proto.prefs.show_secrets = Pref.bool("Show secrets", false, "Show the values of passwords and other secret fields")
  for _, v in ipairs(schema.contexts) do
    if v.type and v.type.kind == "bool" then
      proto.prefs[v.preference] = Pref.bool(v.name, v.default == "true", v.doc)
    else
      proto.prefs[v.preference] = Pref.string(v.name, v.default, v.doc)
    end
  end
  for _, side in ipairs(schema.bare and { "client", "server" } or {}) do
    local choices = packets_from(side)
    if choices[1] then
      proto.prefs[side .. "_packet"] = Pref.enum("Packet from the " .. side, choices[1][3], "With no envelope, the bytes do not say", choices, false)
    end
  end
end

-- Returns the context that the preferences give.
local function read_preferences()
  local context = { ["#secrets"] = proto.prefs.show_secrets }
  for _, v in ipairs(schema.contexts) do
    local given, parse = proto.prefs[v.preference], v.type and parse_integer or parse_version
    if type(given) == "boolean" then
      context[v.name] = given and 1 or 0
    else
      context[v.name] = parse(given, v.type)
      if not context[v.name] then report_failure(schema.name .. ": " .. v.name .. " cannot be \"" .. given .. "\", so it stays " .. v.default) end
      context[v.name] = context[v.name] or parse(v.default, v.type)
    end
  end
  for _, side in ipairs(schema.bare and { "client", "server" } or {}) do
    if packets_from(side)[1] then context["#" .. side] = records[proto.prefs[side .. "_packet"]] end
  end
  return context
end

local function add_fields()
  packet_field = ProtoField.string(filter_name(schema.name, "packet"), "Packet", base.UNICODE, "The packet's name")
  proto_fields[1] = packet_field
  link_records()
  for _, index in ipairs(schema.packets) do
    local packet = records[index]
    packet.entry = NO_ENTRY
    if not packet.left_out then
      packet.entry = new_entry(schema.name, packet.name, { kind = "struct", record = index }, packet.doc, { count = 0, open = {} })
    end
  end
  fill_shared()
  proto.fields = proto_fields
  local function new_expert(name, text, group, severity)
    return ProtoExpert.new(filter_name(schema.name, name), text, expert.group[group], expert.severity[severity])
  end
  experts = {
    malformed = new_expert("malformed", "Malformed packet", "MALFORMED", "ERROR"),
    unknown = new_expert("unknown", "Bytes that cannot be read", "UNDECODED", "WARN"),
    lenient = new_expert("lenient", "Read leniently", "PROTOCOL", "NOTE"),
  }
  proto.experts = { experts.malformed, experts.unknown, experts.lenient }
end

local TCP = 2 -- as a port_type

local function new_view(pinfo, tree, context)
  local from, to = tostring(pinfo.src) .. ":" .. pinfo.src_port, tostring(pinfo.dst) .. ":" .. pinfo.dst_port
  local view = { pinfo = pinfo, tree = tree, context = context, from = from, to = to, side = "client", connection = from .. "-" .. to }
  if pinfo.src_port == pinfo.match_uint and pinfo.dst_port ~= pinfo.match_uint then
    view.side, view.connection = "server", to .. "-" .. from
  end
  view.may_wait = pinfo.can_desegment > 0
  return view
end

local function dissect(source, pinfo, tree, context)
  local view = new_view(pinfo, tree, context)
  if source:len() < source:reported_len() then
    show_other(view, source:range(), "cut by the snap length", experts.unknown)
  elseif source:len() > 0 and pinfo.port_type == TCP then
    dissect_tcp(view, source, source:raw())
  elseif source:len() > 0 then
    dissect_udp(view, source, source:raw())
  end
  return source:len()
end

local function register()
  local title = schema.name .. " (pktgen)"
  local free, named = false, nil
  if not schema.reserved then free, named = pcall(Proto, schema.name, title) end
  proto = free and named or Proto(schema.name .. "_pktgen", title) -- Wireshark has a protocol of that name
  add_fields()
  add_preferences()
  for _, hook in ipairs(on_register) do hook() end

  local tables, ports, context = { DissectorTable.get("udp.port") }, "", nil
  if not schema.datagram then tables[2] = DissectorTable.get("tcp.port") end
  function proto.prefs_changed()
    context = read_preferences()
    for _, by_port in ipairs(tables) do
      if ports ~= "" then by_port:remove(ports, proto) end
      if proto.prefs.ports ~= "" then by_port:add(proto.prefs.ports, proto) end
    end
    ports = proto.prefs.ports
  end
  function proto.init()
    for _, hook in ipairs(on_init) do hook() end
  end
  function proto.dissector(source, pinfo, tree) return dissect(source, pinfo, tree, context) end
  for _, by_port in ipairs(tables) do by_port:add_for_decode_as(proto) end
  ports, context = schema.ports, read_preferences()
  for _, by_port in ipairs(ports ~= "" and tables or {}) do by_port:add(ports, proto) end
end
