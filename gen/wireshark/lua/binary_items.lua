-- The items of binary schemas: what a record is made of. Each has read(item, reader).

-- Makes an item that has a name, and that may be lenient by itself.
local function named(kind, read)
  return maker(kind, function(item, r)
    local lenient = r.lenient
    r.lenient = lenient or item.lenient
    enter(r, item.name)
    read(item, r, inside(r.scope, item.name))
    leave(r)
    r.lenient = lenient
  end)
end

words.field = named("field", function(item, r, entry)
  local own = r.own
  own[item.name] = read_member(r, item, here(r), item.type.read, item.type, r, entry)
end)

-- Shows a number that is no member. Its name may be a member's in another branch.
local function add_number(r, start, entry, t, value)
  if not fits(value, t) then
    add_text(r, start, decimal(value))
  elseif entry.type and entry.type.kind == t.kind and entry.type.bits == t.bits and entry.type.signed == t.signed then
    add_value(r, start, entry, value)
  else
    add_text(r, start, hex(value))
  end
end

words.count = named("count", function(item, r, entry)
  local start = here(r)
  r.own["#" .. item.name] = read_unchecked(r, item.type)
  add_number(r, start, entry, item.type, r.own["#" .. item.name])
end)

local function match_bytes(r, item, start)
  local same
  if item.varint then
    local wanted = { data = item.bytes, pos = 0, stop = #item.bytes }
    same = compare(join(read_varint(r, item.varint)), join(read_varint(wanted, item.varint))) == 0
  else
    same = r.data:sub(take(r, start, #item.bytes) + 1, r.pos) == item.bytes
  end
  if not same then
    fail(r, "bad value", start, "expected " .. spell_bytes(item.bytes) .. ", found " .. spell_bytes(r.data:sub(start + 1, r.pos)))
  end
end

-- A constant is bytes or, for a number in a bits block, a pattern of some width.
words.const = named("const", function(item, r, entry)
  if item.bytes then r.spare = 0 end
  local start = here(r)
  local is_there = not number_cut_off(r, item)
  if is_there and item.bytes then
    match_bytes(r, item, start)
  elseif is_there then
    local found = join(take_bits(r, item.width))
    if compare(found, item.pattern) ~= 0 then fail(r, "bad value", start, "expected " .. hex(item.pattern) .. ", found " .. hex(found)) end
  end
  if item.type then return add_number(r, start, entry, item.type, item.value) end
  add_text(r, start, item.bytes and spell_bytes(item.bytes) or hex(item.pattern))
end)

words.pad = named("pad", function(item, r)
  local start = r.pos
  if not cut_off(r) then take(r, start, item.size) end
  add_text(r, start, "padding")
end)

-- Returns some bits of a word. Runs holds a shift and a width for each run of them, the highest first.
local function extract(runs, high, low)
  local out_high, out_low = 0, 0
  for i = 1, #runs, 2 do
    local shift, size = runs[i], power[runs[i + 1]]
    out_high, out_low = multiply_add(out_high, out_low, size, floor((shift < 32 and low or high) / power[shift % 32]) % size)
  end
  return out_high, out_low
end

local function read_part(r, part, start, high, low)
  local entry = inside(r.scope, part.name)
  if part.const and high and compare(join(high, low), part.const) ~= 0 then
    fail(r, "bad value", start, "expected " .. hex(part.const) .. ", found " .. hex(join(high, low)))
  end
  if not part.type then return add_text(r, start, "padding") end
  if part.const and not high then return add_text(r, start, "left out") end
  if part.member then
    r.own[part.name] = high and value_of(r, part.type, start, high, low) or 0
    return add_value(r, start, entry, r.own[part.name])
  end
  local value = high and integer_of(part.type, high, low) or 0
  r.own["#" .. part.name] = value
  add_number(r, start, entry, part.type, value)
end

words.split = maker("split", function(item, r)
  local start, high, low = r.pos, nil, nil
  enter(r, item[1].name)
  if not cut_off(r) then high, low = read_bits(r, item.word) end
  leave(r)
  for _, part in ipairs(item) do
    enter(r, part.name)
    local part_high, part_low
    if high then part_high, part_low = extract(part.runs, high, low) end
    read_member(r, part, start, read_part, r, part, start, part_high, part_low)
    leave(r)
  end
end)

-- An if has a condition for each arm. A switch has a selector, and the number of the arm for each value.
local function find_arm(item, r)
  if item.selector then return item[item.cases[key_of(work(r, item.selector, here(r)))] or item.default] end
  for _, arm in ipairs(item) do
    if not arm.when or work(r, arm.when, here(r)) then return arm end
  end
end

words.choice = maker("choice", function(item, r)
  enter(r, item.name)
  local arm = find_arm(item, r) or fail(r, "bad value", here(r), "there is no layout for this value")
  leave(r)
  return read_items(r, arm)
end)

words.bits_block = maker("bits", in_bits(function(item, r) read_items(r, item) end))

words.optional = maker("optional", function(item, r)
  for _, inner in ipairs(item) do
    if r.pos < r.stop then inner:read(r) end
  end
end)

local function refuse_trailing(r)
  if r.pos < r.stop then fail(r, "trailing bytes", r.pos, count_of(r.stop - r.pos, "byte") .. " after the last field") end
end

-- Reads the items of a block, which must take all the bytes up to stop.
local function read_block(r, block, stop)
  local outer_stop, outer_bounded = r.stop, r.bounded
  r.stop, r.bounded = stop, true
  read_items(r, block)
  enter(r, block.name)
  refuse_trailing(r)
  leave(r)
  r.stop, r.bounded = outer_stop, outer_bounded
end

words.sized = maker("sized", function(item, r)
  local start = r.pos
  enter(r, item.name)
  local size = read_count(r, item.count)
  r.pos = take(r, start, size)
  leave(r)
  read_block(r, item, r.pos + size)
end)
