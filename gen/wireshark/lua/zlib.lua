-- zlib blocks. Wireshark inflates them, but takes damaged streams too, so their ends are checked here.

local function adler32(data)
  local a, b = 1, 0
  for i = 1, #data do
    a = (a + data:byte(i)) % 65521
    b = (b + a) % 65521
  end
  return b * 0x10000 + a
end

-- Returns what the rest of the block inflates to, and its tab in the bytes pane. It may return nil.
local function inflate(r, size)
  if r.stop - r.pos < 8 then return nil end
  local _, header = word_at(r.data, r.pos, 2)
  if header % 31 ~= 0 or floor(header / 0x100) % 16 ~= 8 or floor(header / 0x20) % 2 == 1 then return nil end
  local data, source = "", r.source
  if size > 0 then
    local range = r.source:range(r.pos, r.stop - r.pos)
    local has, renamed = pcall(function() return range.uncompress_zlib end) -- its name since Wireshark 4.4
    local ok, plain = pcall(has and renamed or range.uncompress, range, "Inflated")
    if not ok or not plain or plain:len() ~= size then return nil end
    source = plain:tvb()
    data = source:raw()
  end
  if #data == size and adler32(data) == select(2, word_at(r.data, r.stop - 4, 4)) then return data, source end
end

local function says_nothing(r, count)
  if count.formula then return operand(count.formula, r) == 0 end
  return not count.apart or r.own["#" .. count.apart] == 0
end

words.zlib = maker("zlib", function(item, r)
  local start, data, source = r.pos, "", r.source
  enter(r, item.name)
  if not (item.omit_empty and start == r.stop and says_nothing(r, item.count)) then
    local lenient = r.lenient
    r.lenient = false
    local size = read_count(r, item.count)
    r.lenient = lenient
    if size > item.max then fail(r, "bad value", start, "the block would inflate to " .. count_of(size, "byte") .. "; the limit is " .. item.max) end
    r.inflated = (r.inflated or 0) + size
    if r.inflated > schema.budget then fail(r, "bad value", start, "the packet needs more memory than the schema's maxMemory") end
    data, source = inflate(r, size)
    if not data then fail(r, "bad value", start, "the zlib stream is damaged, or does not inflate to the stated " .. count_of(size, "byte")) end
    add_text(r, take(r, start, r.stop - r.pos), "zlib stream of " .. count_of(size, "byte"))
  end
  leave(r)
  local outer_data, outer_source, outer_pos, outer_origin = r.data, r.source, r.pos, r.origin
  r.data, r.source, r.pos, r.origin = data, source, 0, 0
  read_block(r, item, #data)
  r.data, r.source, r.pos, r.origin = outer_data, outer_source, outer_pos, outer_origin
end)
