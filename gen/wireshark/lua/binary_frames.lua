-- Frames: finding a packet from its first bytes, its size, its header and its trailer.

local nodes = {}
local MAX_SIZE = 0x7FFFFFFF

local offset_of

-- Returns the halves of a number in the header that begins at start, and the offsets that it lies between.
local function header_number(r, start, name, place, form)
  local pos, at = r.pos, offset_of(r, start, place)
  r.pos = math.min(start + at, r.stop)
  enter(r, name)
  local high, low = read_bits(r, form)
  leave(r)
  local stop = r.pos - start
  r.pos = pos
  return high, low, at, stop
end

-- A place is an offset, perhaps after a number whose width varies, which is itself at a place.
function offset_of(r, start, place)
  if type(place) == "number" then return place end
  return select(4, header_number(r, start, place.name, place.at, place.form)) + place.plus
end

-- Returns the size that a length field gives its packet, and the offsets that the field lies between.
local function stated_size(r, start, length)
  local high, low, at, stop = header_number(r, start, length.name, length.at, length.form)
  if length.runs then high, low = extract(length.runs, high, low) end
  return roughly(join(high, low)) + length.plus + offset_of(r, start, length.from), at, stop
end

local function checked_size(r, start, header, width)
  local size, at, stop = stated_size(r, start, header.length)
  if size < math.max(header.least, stop, width) + header.trailer_size or size > MAX_SIZE then
    enter(r, header.length.name)
    fail(r, "bad value", start + at, "the packet cannot have " .. count_of(size, "byte"))
  end
  return size, at
end

local function follow(r, node)
  if node.when then
    local next = node.when:read(r) and node.yes or node.default
    return next or fail(r, "unknown opcode", r.start, "this side sends no packets in this context")
  end
  if node.length then
    local size, at = stated_size(r, r.start, node.length)
    if size < offset_of(r, r.start, node.at) + node.least then
      if node.default then return node.default end
      enter(r, node.length.name)
      fail(r, "bad value", r.start + at, "the length leaves no room for " .. node.name)
    end
  end
  if node.may_end then
    local at, fault = attempt(offset_of, r, r.start, node.at)
    r.path, r.pos = {}, r.start
    if fault and fault.kind == "truncated" or at and r.start + at + node.least > r.stop then return node.default end
  end
  local high, low, at = header_number(r, r.start, node.name, node.at, node.form)
  local n = join(high, low)
  local next = node.cases[key_of(node.mask and mask(n, node.mask) or n)] or node.default
  if next then return next end
  r.unknown = headers[node.unknown]
  enter(r, node.name)
  fail(r, "unknown opcode", r.start + at, "no packet has " .. hex(n) .. " here")
end

-- A step of the dispatch tree is the index of a node or, if negative, of a header.
local function dispatch(r, side)
  local step = schema.dispatch[side] or fail(r, "unknown opcode", r.start, "this side sends no packets")
  while step > 0 do step = follow(r, nodes[step]) end
  return headers[-step]
end

words.checksum = named("checksum", function(item, r, entry)
  local start = r.pos
  local got = join(read_bits(r, item.type))
  local covered = r.data:sub(r.packet_start + offset_of(r, r.packet_start, item.from) + 1, start)
  local wanted = item:compute(covered .. item.salt)
  if compare(got, wanted) ~= 0 then fail(r, "bad value", start, "the checksum is " .. hex(got) .. ", but the bytes give " .. hex(wanted)) end
  add_number(r, start, entry, item.type, got)
end)

local function read_trailer(r, header, start)
  r.packet_start = start
  read_items(r, header.trailer or {})
end

local function read_body(r, packet)
  r.lenient = packet.lenient
  read_items(r, packet.items)
  r.lenient = false
end

local function finish_packet(r, packet)
  if not packet.ignore_trailing then return refuse_trailing(r) end
  if r.pos == r.stop then return end
  if packet.lenient_trailing then forgive(r, r.pos, "bytes follow the last field") end
  add_text(r, take(r, r.pos, r.stop - r.pos), "ignored")
end

-- Reads what follows the header of a packet whose end is known. The trailer is checked
-- first, since a wrong checksum explains whatever else is wrong, and is shown in its turn.
local function read_delimited(r, header, start, stop)
  local body, parent, outer_stop, outer_bounded = r.pos, r.parent, r.stop, r.bounded
  r.pos, r.parent = stop - header.trailer_size, {}
  read_trailer(r, header, start)
  local trailer = r.parent
  r.pos, r.parent, r.stop, r.bounded = body, parent, stop - header.trailer_size, true
  read_body(r, records[header.packet])
  finish_packet(r, records[header.packet])
  r.pos, r.stop, r.bounded = stop, outer_stop, outer_bounded
  for _, node in ipairs(trailer) do parent[#parent + 1] = node end
end

local function read_framed(r, header, fills_input)
  local start, lenient = r.pos, r.lenient
  r.lenient = false
  read_items(r, header)
  if header.frame then
    r.own[header.frame.name] = header.frame.value
    add(r, start, { entry = inside(r.scope, header.frame.name), value = header.frame.value }).label = header.frame.name
  end
  if header.length then
    local size, at = checked_size(r, start, header, r.pos - start)
    enter(r, header.length.name)
    limited(r, header.length.limits, start + at, r.own["#" .. header.length.name])
    if size > r.stop - start then
      fail(r, "truncated", start + at, "the packet has " .. count_of(size, "byte") .. ", but there are " .. decimal(r.stop - start))
    end
    leave(r)
    read_delimited(r, header, start, start + size)
  elseif fills_input then
    if r.stop - r.pos < header.trailer_size then
      enter(r, header.trailer[1].name)
      fail(r, "truncated", r.pos, "the trailer needs " .. count_of(header.trailer_size, "byte"))
    end
    read_delimited(r, header, start, r.stop)
  else
    read_body(r, records[header.packet])
    read_trailer(r, header, start)
  end
  r.lenient = lenient
end

words.nested = maker("struct", function(t, r, entry)
  return read_inner(r, open_record(r, t.record, entry), t.record, read_framed, r, headers[t.header], false)
end)

local function read_header(r, header)
  r.packet = records[header.packet]
  r.scope = r.packet.entry
  return within_record(r, header.packet, r.pos, read_framed, r, header, header.fills_input)
end

-- Returns the size of the packet at the reader, which may be more than the bytes at hand.
local function packet_size(r, side)
  local header, fault = attempt(dispatch, r, side)
  if fault and not r.unknown then error(fault, 0) end
  header, r.path = header or r.unknown, {}
  if header.length then return (checked_size(r, r.start, header, 0)) end
  if header.fills_input then return r.stop - r.start end
  for _, case in ipairs(header.sizes or {}) do
    if not case.when or case.when:read(r) then return case.size end
  end
  r.streaming = true
  read_header(r, header)
  return r.pos - r.start
end

-- Reads all the reader's bytes as one packet, and returns its values.
local function read_packet(r, side)
  local header = dispatch(r, side)
  r.packet = records[header.packet]
  if r.packet.max_size and r.stop - r.start > r.packet.max_size then
    fail(r, "bad value", r.start, "it takes " .. count_of(r.stop - r.start, "byte") .. ", and its maxSize is " .. r.packet.max_size)
  end
  local values = read_header(r, header)
  if header.length and r.pos < r.stop then
    enter(r, header.length.name)
    fail(r, "trailing bytes", r.pos, count_of(r.stop - r.pos, "byte") .. " beyond the stated length")
  end
  finish_packet(r, r.packet)
  return values
end
