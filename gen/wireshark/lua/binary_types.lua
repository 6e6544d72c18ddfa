-- The types of binary schemas.

-- Reports whether the end may cut what is being read, and then notes that it has.
local function may_end(r, what)
  if not r.lenient or r.streaming and not r.bounded then return false end
  forgive(r, r.pos, what)
  return true
end

local function cut_off(r, what) return r.pos == r.stop and may_end(r, what or "it is left out") end

local function read_varint(r, bits, zigzag)
  local start, most = r.pos, floor((bits + 6) / 7)
  repeat
    if r.pos >= r.stop then fail(r, "truncated", start, "the varint has no end") end
    r.pos = r.pos + 1
    local byte = r.data:byte(r.pos)
    if r.pos - start == most and byte >= power[bits - 7 * (most - 1)] then
      fail(r, "bad value", start, "the varint has more than " .. bits .. " bits")
    end
  until byte < 0x80
  local high, low = 0, 0
  for i = r.pos, start + 1, -1 do high, low = multiply_add(high, low, 128, r.data:byte(i) % 128) end
  if not zigzag then return high, low end
  local negative = low % 2 == 1
  high, low = floor(high / 2), floor(low / 2) + high % 2 * power[31]
  if negative then return WORD - 1 - high, WORD - 1 - low end
  return high, low
end

-- Returns the halves of a number that stands alone. Its width on the wire is t.wire, or else t.bits.
local function read_bits(r, t)
  local bits = t.wire or t.bits
  if t.varint then return read_varint(r, bits, t.zigzag) end
  local size = floor(bits / 8)
  return word_at(r.data, take(r, r.pos, size), size, t.little)
end

local function integer_of(t, high, low)
  if not t.wire then return from_bits(high, low, t.bits, t.signed) end
  local n = from_bits(high, low, t.wire, t.wire_signed)
  return t.offset and n - t.offset or n
end

local function checked_integer(r, t, start, n)
  if not fits(n, t) then fail(r, "bad value", start, decimal(n) .. " does not fit in " .. t.bits .. " bits") end
  return limited(r, t, start, n)
end

local function value_of(r, t, start, high, low)
  if t.kind == "bool" then return high + low > 0 and 1 or 0 end
  if t.kind == "float" then return limited(r, t, start, to_float(high, low, t.bits)) end
  return checked_integer(r, t, start, integer_of(t, high, low))
end

local function read_scalar(t, r, entry)
  local start = r.pos
  local value = cut_off(r) and 0 or value_of(r, t, start, read_bits(r, t))
  add_value(r, start, entry, value)
  return value
end

local int, bool, float = maker("int", read_scalar), maker("bool", read_scalar), maker("float", read_scalar)

-- A count is checked where it is used, because a sentinel may be outside its limits.
local function read_unchecked(r, count) return cut_off(r) and 0 or integer_of(count, read_bits(r, count)) end

-- Returns the length that a count gives, and sets its sentinels. The count is a prefix, or apart: an earlier field.
local function read_count(r, count, sentinels)
  local start, is_sentinel = r.pos, false
  local n = count.apart and r.own["#" .. count.apart] or read_unchecked(r, count)
  if not count.apart then add_text(r, start, "count " .. decimal(n)) end
  for _, sentinel in ipairs(sentinels or {}) do
    local set = compare(n, sentinel.value) == 0
    r.own[sentinel.name], is_sentinel = set and 1 or 0, is_sentinel or set
    add(r, start, { entry = inside(r.scope, sentinel.name), value = r.own[sentinel.name] }).label = sentinel.name
  end
  return is_sentinel and 0 or roughly(checked_integer(r, count, start, n))
end

local function read_length(r, t) return t.fixed or read_count(r, t.count, t.sentinels) end

local function find_aligned(data, pattern, from, stop, unit)
  for at = from, stop - #pattern, unit do
    if data:sub(at + 1, at + #pattern) == pattern then return at end
  end
end

-- Returns the contents of text or bytes, and where they start.
local function read_data(r, t, unit)
  local start, size, after = r.pos, r.stop - r.pos, 0
  if t.terminator then
    local at = find_aligned(r.data, t.terminator, start, r.stop, unit)
    if at then
      size, after = at - start, #t.terminator
    elseif not may_end(r, "the terminator is missing") then
      fail(r, "truncated", start, "the terminator " .. spell_bytes(t.terminator) .. " is missing")
    end
  elseif t.fixed or t.count then
    size = read_length(r, t) * (t.counts_bytes and 1 or unit)
    if t.charset and size > r.stop - r.pos and may_end(r, "the text is cut short") then size = r.stop - r.pos end
  end
  local at = take(r, start, size)
  r.pos = r.pos + after
  return r.data:sub(at + 1, at + size), at
end

local bytes = maker("bytes", function(t, r, entry)
  local data, at = read_data(r, t, 1)
  add(r, at, { entry = entry, value = data }).to = at + #data
end)

local text = maker("text", function(t, r, entry)
  local start, nul = r.pos, t.charset:find("utf16") and "\0\0" or "\0"
  local data, at = read_data(r, t, #nul)
  local stop = find_aligned(data, nul, 0, #data, #nul)
  if stop and not t.fixed and not (t.nul and stop == #data - #nul) then
    if not r.lenient then fail(r, "bad value", start, "the text holds a NUL") end
    forgive(r, at, "the text ends at a NUL")
  end
  local value, flawed = decode_text(t.charset, data:sub(1, stop))
  if flawed then
    if not r.lenient then fail(r, "bad value", start, "the text is not valid " .. t.charset) end
    forgive(r, at, "the text is ill-formed")
  end
  add_value(r, at, entry, value)
end)

local function list_ends(r, t, start)
  if not t.terminator then return r.pos == r.stop end
  local at, size = r.pos, #t.terminator
  if cut_off(r, "the terminator is missing") then return true end
  if r.stop - at < size then fail(r, "truncated", start, "the terminator " .. spell_bytes(t.terminator) .. " is missing") end
  if r.data:sub(at + 1, at + size) ~= t.terminator then return false end
  r.pos = at + size
  add_text(r, at, "end of list")
  return true
end

local list = maker("list", function(t, r, entry)
  local start, read = r.pos, 0
  local node = open(r, start, { text = "" })
  local n = (t.fixed or t.count) and read_length(r, t)
  local may_be_short = (r.lenient or t.holds_lenient) and (r.bounded or not r.streaming)
  if n and (may_be_short and (n - 1) * t.least + 1 or n * t.least) > r.stop - r.pos then
    fail(r, "truncated", start, "a count of " .. decimal(n) .. " needs at least " .. count_of(t.least, "byte") .. " an item")
  end
  while n and read < n or not n and not list_ends(r, t, start) do
    read = read + 1
    enter_index(r, read)
    if may_be_short and r.pos == r.stop then fail(r, "truncated", r.pos, "the bytes end before this item") end
    t.item:read(r, entry)
    leave(r)
  end
  node.text = count_of(read, "item")
  close(r, node)
end)

-- A packed list is one string of bits: a count, if it has a prefix, and then the items.
local packed = maker("list", function(t, r, entry)
  local start, used = r.pos, 0
  local node = open(r, start, { text = "" })
  local function read(width)
    local first, value = start + floor(used / 8), 0
    for i = 0, width - 1 do
      local at = used + i
      local in_byte, in_value = 7 - at % 8, width - 1 - i
      if t.little then in_byte, in_value = at % 8, i end
      value = value + floor(r.data:byte(start + 1 + floor(at / 8)) / power[in_byte]) % 2 * power[in_value]
    end
    used = used + width
    r.pos = start + floor((used + 7) / 8)
    return value, first
  end
  local n, bits = (t.fixed or t.count.apart) and read_length(r, t), (r.stop - start) * 8
  if not n and cut_off(r) then n = 0 end
  if not n then
    if bits < (t.count.wire or t.count.bits) then fail(r, "truncated", start, "the bytes end inside the count") end
    n = value_of(r, t.count, start, 0, (read(t.count.wire or t.count.bits)))
    add_text(r, start, "count " .. decimal(n))
  end
  local width = t.item.wire or t.item.bits
  if n * width > bits - used then fail(r, "truncated", start, "a count of " .. decimal(n) .. " needs " .. width .. " bits an item") end
  for i = 1, n do
    local value, first = read(width)
    enter_index(r, i)
    add_value(r, first, entry, limited(r, t.item, first, value))
    leave(r)
  end
  node.text = count_of(n, "item")
  close(r, node)
end)

local function read_items(r, items)
  for i = 1, #items do items[i]:read(r) end
end

-- Calls read with the fields of a struct or a nested packet in a node of their own.
local function read_inner(r, index, entry, read, ...)
  local node, scope = open(r, r.pos, { entry = entry, text = records[index].name }), r.scope
  r.scope = entry
  local values = within_record(r, index, r.pos, read, ...)
  r.scope = scope
  close(r, node)
  return values
end

local struct = maker("struct", function(t, r, entry)
  return read_inner(r, t.record, entry, read_items, r, records[t.record].items)
end)
