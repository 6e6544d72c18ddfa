-- MessagePack. A token is one value, or the header of an array or a map.

-- For the codes from 0xC4 on: the family, and how many bytes follow with a number or a length.
local wide_codes = {
  [0xC4] = { "binary data", 1 }, [0xC5] = { "binary data", 2 }, [0xC6] = { "binary data", 4 },
  [0xC7] = { "an extension", 1 }, [0xC8] = { "an extension", 2 }, [0xC9] = { "an extension", 4 },
  [0xCA] = { "a float", 4 }, [0xCB] = { "a float", 8 },
  [0xCC] = { "an integer", 1 }, [0xCD] = { "an integer", 2 }, [0xCE] = { "an integer", 4 }, [0xCF] = { "an integer", 8 },
  [0xD0] = { "an integer", 1, true }, [0xD1] = { "an integer", 2, true }, [0xD2] = { "an integer", 4, true }, [0xD3] = { "an integer", 8, true },
  [0xD9] = { "a string", 1 }, [0xDA] = { "a string", 2 }, [0xDB] = { "a string", 4 },
  [0xDC] = { "an array", 2 }, [0xDD] = { "an array", 4 }, [0xDE] = { "a map", 2 }, [0xDF] = { "a map", 4 },
}

local function read_head(r, start)
  local code = r.data:byte(take(r, start, 1) + 1)
  if code <= 0x7F then return "an integer", code end
  if code <= 0x8F then return "a map", code - 0x80 end
  if code <= 0x9F then return "an array", code - 0x90 end
  if code <= 0xBF then return "a string", code - 0xA0 end
  if code == 0xC0 then return "nil", 0 end
  if code == 0xC1 then fail(r, "bad value", start, "0xC1 is not a MessagePack code") end
  if code <= 0xC3 then return "a bool", code - 0xC2 end
  if code >= 0xE0 then return "an integer", code - 0x100 end
  if code >= 0xD4 and code <= 0xD8 then return "an extension", power[code - 0xD4] end
  local family, size, signed = wide_codes[code][1], wide_codes[code][2], wide_codes[code][3]
  local high, low = word_at(r.data, take(r, start, size), size)
  return family, family == "a float" and to_float(high, low, 8 * size) or from_bits(high, low, 8 * size, signed)
end

local function next_token(r)
  local token = { start = r.pos, holds = 0 }
  local family, n = read_head(r, r.pos)
  token.family, token.n = family, n
  if family == "an extension" then token.extension = r.data:byte(take(r, token.start, 1) + 1) end
  if family == "an extension" or family == "a string" or family == "binary data" then
    token.at = take(r, token.start, n)
    token.data = r.data:sub(token.at + 1, r.pos)
  elseif family == "an array" or family == "a map" then
    token.holds = family == "a map" and 2 * n or n
    r.pos = take(r, token.start, token.holds) -- each needs a byte
  end
  return token
end

local function skip(r, pending)
  pending = pending or 1
  while pending > 0 do pending = pending - 1 + next_token(r).holds end
end

local function skip_member(r)
  local start = r.pos
  skip(r)
  add_text(r, start, "skipped")
end

local function expect(r, token, family, wanted)
  if token.family ~= family then fail(r, "bad value", token.start, "expected " .. (wanted or family) .. ", found " .. token.family) end
end

-- A type's read takes the token too.
local function read_value(r, t, entry)
  local token = next_token(r)
  if token.family ~= "nil" or not t.takes_nil then return t:read(r, entry, token) end
  add_text(r, token.start, t.takes_nil)
end

-- Makes a type of one token, from a function that returns its value.
local function scalar(kind, convert)
  return maker(kind, function(t, r, entry, token)
    local value = convert(r, token, t)
    add_value(r, token.start, entry, value)
    return value
  end)
end

local function to_integer(r, token, t)
  expect(r, token, "an integer")
  if not fits(token.n, t) then fail(r, "bad value", token.start, decimal(token.n) .. " does not fit in " .. t.bits .. " bits") end
  return limited(r, t, token.start, token.n)
end

local int = scalar("int", to_integer)

local bool = scalar("bool", function(r, token)
  expect(r, token, "a bool")
  return token.n
end)

local float = scalar("float", function(r, token, t)
  if token.family ~= "an integer" then expect(r, token, "a float") end
  return limited(r, t, token.start, roughly(token.n))
end)

local text = scalar("text", function(r, token)
  expect(r, token, "a string")
  return (repair_utf8(token.data))
end)

local bytes = maker("bytes", function(t, r, entry, token)
  if t.any then
    skip(r, token.holds)
    return add_value(r, token.start, entry, r.data:sub(token.start + 1, r.pos))
  end
  if token.family ~= "an array" then
    expect(r, token, "binary data")
    return add_value(r, token.at, entry, token.data)
  end
  local items, byte = {}, { bits = 8 }
  for i = 1, token.n do
    enter_index(r, i)
    items[i] = string.char(to_integer(r, next_token(r), byte))
    leave(r)
  end
  -- Wireshark takes as many bytes of a value as its range has.
  add(r, r.pos - token.n, { entry = entry, value = table.concat(items), gathered = token.n > 0 })
end)

local guid = scalar("text", function(r, token)
  expect(r, token, "a string", "a GUID as a string")
  if not token.data:find("^" .. ("%x"):rep(8) .. ("%-%x%x%x%x"):rep(4) .. ("%x"):rep(8) .. "$") then
    fail(r, "bad value", token.start, "expected a GUID of 36 characters")
  end
  return token.data:lower()
end)

local FIRST_SECOND, LAST_SECOND = -62135596800, 253402300799 -- of the years 1 and 9999

local timestamp = scalar("time", function(r, token)
  if token.extension ~= 0xFF then expect(r, token, "a timestamp") end
  local seconds, nanos
  if token.n == 12 then
    local high, low = word_at(token.data, 4, 8)
    seconds, nanos = roughly(from_bits(high, low, 64, true)), select(2, word_at(token.data, 0, 4))
  elseif token.n == 4 or token.n == 8 then
    local high, low = word_at(token.data, 0, token.n)
    seconds, nanos = high % 4 * WORD + low, floor(high / 4)
  end
  if not seconds or seconds < FIRST_SECOND or seconds > LAST_SECOND or nanos > 999999999 then
    fail(r, "bad value", token.start, "this is no time in the years 1 to 9999")
  end
  return { seconds, nanos }
end)

local list = maker("list", function(t, r, entry, token)
  expect(r, token, "an array")
  local node = open(r, token.start, { text = count_of(token.n, "item") })
  for i = 1, token.n do
    enter_index(r, i)
    read_value(r, t.item, entry)
    leave(r)
  end
  close(r, node)
end)

local map = maker("map", function(t, r, entry, token)
  expect(r, token, "a map")
  local node, seen = open(r, token.start, { text = count_of(token.n, "item") }), {}
  for i = 1, token.n do
    enter_index(r, i)
    local pair, start = open(r, r.pos, { text = "key and value" }), r.pos
    local key = key_of(t.key:read(r, inside(entry, "key"), next_token(r)))
    if seen[key] then fail(r, "bad value", start, "the key is repeated") end
    seen[key] = true
    read_value(r, t.value, inside(entry, "value"))
    pair[1].label, pair[2].label = "key", "value"
    close(r, pair)
    leave(r)
  end
  close(r, node)
end)

local function read_members(r, record, entry, token)
  local sent = {}
  for i = 1, token.n do
    local key = i - 1
    if record.named_keys then
      local name = next_token(r)
      if name.family ~= "nil" then expect(r, name, "a string", "the name of a field of " .. record.name) end
      key = name.data
    end
    local member = record.by_key[key]
    if member then
      enter(r, member.name)
      r.lenient, sent[member.name] = member.lenient, true
      read_member(r, member, r.pos, read_value, r, member.type, inside(entry, member.name))
      r.lenient = false
      leave(r)
    else
      skip_member(r)
    end
  end
  for _, name in ipairs(record.required or {}) do
    enter(r, name)
    if not sent[name] then fail(r, "bad value", r.pos, "it is left out, and its default is outside its limits") end
    leave(r)
  end
end

local function read_record(r, index, entry, token)
  local record = records[index]
  local family = record.named_keys and "a map" or "an array"
  expect(r, token, family, family .. " of " .. record.name .. "'s fields")
  if not record.by_key then
    record.by_key = {}
    for _, member in ipairs(record.items) do record.by_key[member.key] = member end
  end
  within_record(r, index, token.start, read_members, r, record, entry, token)
end

local struct = maker("struct", function(t, r, entry, token)
  local node = open(r, token.start, { entry = entry, text = records[t.record].name })
  read_record(r, t.record, entry, token)
  close(r, node)
end)

local field = maker("field")

local KEY = { bits = 32, signed = true }

local function expect_pair(r, token)
  expect(r, token, "an array", "an array of a key and the fields")
  if token.n ~= 2 then fail(r, "bad value", token.start, "expected an array of a key and the fields, found one of " .. decimal(token.n)) end
end

local union = maker("union", function(t, r, entry, token)
  expect_pair(r, token)
  local key = to_integer(r, next_token(r), KEY)
  local node = open(r, token.start, { text = "key " .. decimal(key) })
  local case = unions[t.union][unions[t.union].by_tag[key]]
  if case then
    enter(r, case.name)
    read_value(r, case.type, inside(entry, case.name))
    leave(r)
  else
    node.text = "unknown " .. node.text .. ", read as null"
    skip_member(r)
  end
  close(r, node)
end)

-- Returns the bytes of an LZ4 block, or nil if it is damaged or they are not that many.
local function inflate_lz4(block, size)
  local out, n, at = {}, 0, 1
  local function length(first)
    local total, more = first, first == 15 and 255
    while more == 255 do
      more, at = block:byte(at) or 0, at + 1
      total = total + more
    end
    return total
  end
  while at <= #block do
    local token = block:byte(at)
    at = at + 1
    local literals = length(floor(token / 16))
    if at + literals > #block + 1 or n + literals > size then return nil end
    for i = 1, literals do out[n + i] = block:sub(at + i - 1, at + i - 1) end
    n, at = n + literals, at + literals
    if at == #block then return nil end
    if at < #block then
      local _, back = word_at(block, at - 1, 2, true)
      at = at + 2
      local match = length(token % 16) + 4
      if back == 0 or back > n or n + match > size or at > #block + 1 then return nil end
      for i = n + 1, n + match do out[i] = out[i - back] end
      n = n + match
    end
  end
  return n == size and table.concat(out) or nil
end

local LZ4_BLOCK, LZ4_ARRAY = 99, 98

-- Returns the extension that marks a compressed message, and how many blocks that has.
local function find_lz4(r)
  local first = attempt(next_token, r)
  if first and first.extension == LZ4_BLOCK then return first, 1 end
  local second = first and first.family == "an array" and first.n > 0 and attempt(next_token, r)
  if second and second.extension == LZ4_ARRAY then return second, first.n - 1 end
  r.pos = r.start
end

local function decompress(r)
  local extension, count = find_lz4(r)
  if not extension then return end
  if not schema.lz4 then fail(r, "bad value", r.start, "the message is compressed with LZ4; add `compression: lz4` to the schema") end
  local sizes, blocks, total = new_reader(r.source, extension.data, 0, #extension.data), {}, 0
  for i = 1, count do
    local size = attempt(next_token, sizes)
    size = size and size.family == "an integer" and roughly(size.n) or -1
    local block = extension.data:sub(sizes.pos + 1)
    if extension.extension == LZ4_ARRAY and size >= 0 then
      local token = next_token(r)
      expect(r, token, "binary data", "an LZ4 block")
      block = token.data
    end
    total = total + size
    if total > schema.budget then fail(r, "bad value", r.start, "the packet needs more memory than the schema's maxMemory") end
    blocks[i] = inflate_lz4(block, size) or fail(r, "bad value", r.start, "an LZ4 block is damaged, or does not inflate to the stated size")
  end
  if extension.extension == LZ4_ARRAY and sizes.pos < sizes.stop then fail(r, "bad value", r.start, "there are more inflated sizes than LZ4 blocks") end
  add_text(r, r.start, "LZ4 of " .. count_of(total, "byte"))
  r.data, r.start, r.pos, r.stop = table.concat(blocks), 0, 0, total
  if total > 0 then r.source = ByteArray.new(r.data, true):tvb("Inflated") end
end

local function find_packet(r, side)
  if schema.bare then return r.context["#" .. side] or fail(r, "unknown opcode", r.start, "this side sends no packets") end
  local envelope = next_token(r)
  if envelope.family == "nil" then fail(r, "unknown opcode", r.start, "the message is nil") end
  expect_pair(r, envelope)
  enter(r, "opcode")
  local start = r.pos
  local key = to_integer(r, next_token(r), KEY)
  for _, index in ipairs(schema.packets) do
    if records[index].key == key and records[index][side] then
      add_text(r, start, decimal(key))
      leave(r)
      return records[index]
    end
  end
  fail(r, "unknown opcode", start, "no packet from the " .. side .. " has the key " .. decimal(key))
end

-- Returns the size of the packet at the reader.
local function packet_size(r)
  skip(r)
  return r.pos - r.start
end

local function read_packet(r, side)
  if schema.bare then r.packet = find_packet(r, side) end -- so that a fault of the compression names it
  decompress(r)
  r.packet = r.packet or find_packet(r, side)
  local body = next_token(r)
  if body.family == "nil" then fail(r, "unknown opcode", body.start, "the packet is nil") end
  read_record(r, r.packet.index, r.packet.entry, body)
end
