-- The types of binary schemas.

-- Reports whether the end may cut what is being read, and then notes that it has.
local function may_end(r, what)
  if not r.lenient or r.streaming and not r.bounded then return false end
  forgive(r, r.pos, what)
  return true
end

local function cut_off(r, what) return bits_left(r) == 0 and may_end(r, what or "it is left out") end

-- A number cannot be missing if it takes no bits.
local function number_cut_off(r, t) return (t.range or t).width ~= 0 and cut_off(r) end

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

-- Returns the halves of a number that is no part of a split word. Its width on the wire is t.wire, or else t.bits.
local function read_bits(r, t)
  local bits = t.wire or t.bits
  if t.range then return take_distance(r, t.range) end
  if r.order then return take_bits(r, bits) end
  if t.converted then return conversions[t.converted]:read(r) end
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

-- Returns the float that is n steps from its origin. Wireshark rounds it to its width, in which its limits are exact.
local function from_steps(r, t, start, n)
  local value = t.origin + roughly(n) * t.step
  if fits(n, t.integer) and not past_limits(t.integer, n) then return value < t.min and t.min or value > t.max and t.max or value end
  local cause = string.format("%g is outside %g to %g", value, t.min, t.max)
  if not fits(n, t.integer) then fail(r, "bad value", start, cause) end
  limited(r, t.integer, start, n, cause)
  return value
end

local function value_of(r, t, start, high, low)
  if t.kind == "bool" then return high + low > 0 and 1 or 0 end
  if t.step then return from_steps(r, t, start, integer_of(t.integer, high, low)) end
  if t.kind == "float" then return limited(r, t, start, to_float(high, low, t.bits)) end
  return checked_integer(r, t, start, integer_of(t, high, low))
end

local function read_number(t, r)
  local start, sent = here(r), t.integer or t
  return number_cut_off(r, sent) and 0 or value_of(r, t, start, read_bits(r, sent))
end

local function read_scalar(t, r, entry)
  local start = here(r)
  local value = read_number(t, r)
  add_value(r, start, entry, value)
  return value
end

words.int, words.bool, words.float = maker("int", read_scalar), maker("bool", read_scalar), maker("float", read_scalar)

-- A count is checked where it is used, because a sentinel may be outside its limits.
local function read_unchecked(r, count) return number_cut_off(r, count) and 0 or integer_of(count, read_bits(r, count)) end

local function computed_count(r, count, start)
  local n = work(r, count.formula, start)
  if compare(n, count.least) < 0 then
    local result = count.secret and not r.context["#secrets"] and "a secret number" or decimal(n)
    fail(r, "bad value", start, "`" .. count.name .. "` is " .. result .. ", and the length must be at least " .. decimal(count.least))
  end
  return roughly(n)
end

-- Returns the length that a count gives, and sets its sentinels. The count is a prefix, a formula, or apart: an earlier field.
local function read_count(r, count, sentinels)
  local start, is_sentinel = here(r), false
  if count.formula then return computed_count(r, count, start) end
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
  local start, size, after = here(r), r.stop - r.pos, 0
  if t.terminator then
    local at = find_aligned(r.data, t.terminator, r.pos, r.stop, unit)
    if at then
      size, after = at - r.pos, #t.terminator
    elseif not may_end(r, "the terminator is missing") then
      fail(r, "truncated", start, "the terminator " .. spell_bytes(t.terminator) .. " is missing")
    end
  elseif t.fixed or t.count then
    size = read_length(r, t) * (t.counts_bytes and 1 or unit)
    if t.charset and size > r.stop - r.pos and may_end(r, "the text is cut short") then size = r.stop - r.pos end
  end
  local at = take(r, start, size)
  r.pos, r.spare = r.pos + after, 0
  return r.data:sub(at + 1, at + size), at
end

words.bytes = maker("bytes", function(t, r, entry)
  local data, at = read_data(r, t, 1)
  add(r, at, { entry = entry, value = data }).to = at + #data
  return { data = data }
end)

words.guid = maker("guid", function(t, r, entry)
  r.spare = 0
  add(r, take(r, r.pos, 16), { entry = entry, little = t.little })
end)

words.text = maker("text", function(t, r, entry)
  local start, nul = here(r), t.charset:find("utf16") and "\0\0" or "\0"
  local data, at = read_data(r, t, #nul)
  local stop = not t.holds_nul and find_aligned(data, nul, 0, #data, #nul) or nil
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
  return { data = value }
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

-- An item takes at least t.least bytes or, in a bits block, bits. There not even a lenient one may be short of that.
local function read_list(t, r, entry)
  local start, read, items = here(r), 0, {}
  local node = open(r, start, { text = "" })
  local n = (t.fixed or t.count) and read_length(r, t)
  local may_be_short = (r.lenient or t.holds_lenient) and (r.bounded or not r.streaming)
  local room, last = r.order and bits_left(r) or r.stop - r.pos, may_be_short and not r.order and 1 or t.least
  if n and n - 1 > (room - last) / t.least then
    fail(r, "truncated", start, "a count of " .. decimal(n) .. " needs at least " .. count_of(t.least, r.order and "bit" or "byte") .. " an item")
  end
  while n and read < n or not n and not list_ends(r, t, start) do
    read = read + 1
    enter_index(r, read)
    if may_be_short and bits_left(r) == 0 then fail(r, "truncated", r.pos, "the bytes end before this item") end
    items[read] = t.item:read(r, entry)
    leave(r)
  end
  node.text, items.len = count_of(read, "item"), read
  close(r, node)
  return items
end

words.list, words.list_as_block = maker("list", read_list), maker("list", in_bits(read_list))

local function read_items(r, items)
  for i = 1, #items do items[i]:read(r) end
end

local function items_of(r, index) return records[index][r.order and "items_in_bits" or "items"] end

local function open_record(r, index, entry) return open(r, here(r), { entry = entry, text = records[index].name }) end

-- Calls read with the fields of a struct or a nested packet in an open node, and closes that.
local function read_inner(r, node, index, read, ...)
  local scope = r.scope
  r.scope = node.entry
  local values = within_record(r, index, here(r), read, ...)
  r.scope = scope
  close(r, node)
  return values
end

words.struct = maker("struct", function(t, r, entry)
  return read_inner(r, open_record(r, t.record, entry), t.record, read_items, r, items_of(r, t.record))
end)
