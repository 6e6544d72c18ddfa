-- Bits blocks. In one, r.order is "lsb" or "msb", and r.pos is after the last byte that has been touched.
-- r.spare counts the bits of that byte that have not been read. Elsewhere it is 0.

-- Returns the offset of the byte that holds the next bit.
local function here(r) return r.spare > 0 and r.pos - 1 or r.pos end

local function bits_left(r) return 8 * (r.stop - r.pos) + r.spare end

-- Makes a function that reads as the given one does, in a block of t.order.
local function in_bits(read)
  return function(t, r, entry)
    local outer = r.order
    r.order, r.spare = t.order, 0
    local value = read(t, r, entry)
    r.order, r.spare = outer, 0
    return value
  end
end

-- Returns the halves of the next bits, and leaves their width for the next node.
local function take_bits(r, width)
  if width > bits_left(r) then
    fail(r, "truncated", here(r), "needs " .. count_of(width, "bit") .. ", with " .. decimal(bits_left(r)) .. " left")
  end
  local high, low, done = 0, 0, 0
  while done < width do
    if r.spare == 0 then r.pos, r.spare = r.pos + 1, 8 end
    local n = math.min(r.spare, width - done)
    local run = floor(r.data:byte(r.pos) / power[r.order == "lsb" and 8 - r.spare or r.spare - n]) % power[n]
    if r.order == "msb" then
      high, low = multiply_add(high, low, power[n], run)
    elseif done < 32 then
      low = low + run * power[done]
    else
      high = high + run * power[done - 32]
    end
    r.spare, done = r.spare - n, done + n
  end
  r.width = width
  return high + floor(low / WORD), low % WORD
end

-- Returns the halves of a number that is sent as its distance from range.from.
local function take_distance(r, range)
  local start = here(r)
  local high, low = take_bits(r, range.width)
  if compare(join(high, low), range.farthest) > 0 then
    fail(r, "bad value", start, decimal(range.from) .. " + " .. decimal(join(high, low)) .. " does not fit in its type")
  end
  local from_high, from_low = halves(range.from)
  return multiply_add(high + from_high, low, 1, from_low)
end
