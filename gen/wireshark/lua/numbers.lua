-- Numbers. Lua 5.2 has only doubles, so a number of more than 52 bits is a pair {high, low},
-- which stands for high * 2^32 + low. Every other number is a plain one.

local floor = math.floor
local WORD = 0x100000000

local power = { [0] = 1 } -- of two; the operator would give floats in Lua 5.4
for i = 1, 34 do power[i] = power[i - 1] * 2 end

local function join(high, low)
  if high >= -0x100000 and high < 0x100000 then return high * WORD + low end
  return { high, low }
end

local function halves(n)
  if type(n) == "table" then return n[1], n[2] end
  return floor(n / WORD), n % WORD
end

-- Returns (high, low) * factor + more, in 64 bits. The factor is at most 2^16.
local function multiply_add(high, low, factor, more)
  low = low * factor + more
  return (high * factor + floor(low / WORD)) % WORD, low % WORD
end

-- Reads the bits of two unsigned halves as a number of that width.
local function from_bits(high, low, bits, signed)
  if bits <= 32 then
    low = low % power[bits]
    return signed and low >= power[bits - 1] and low - power[bits] or low
  end
  return join(from_bits(0, high, bits - 32, signed), low)
end

-- Returns a number below, at or above zero, as a is to b.
local function compare(a, b)
  if type(a) == "number" and type(b) == "number" then return a - b end
  local a_high, a_low = halves(a)
  local b_high, b_low = halves(b)
  return a_high ~= b_high and a_high - b_high or a_low - b_low
end

local function mask(a, b)
  local a_high, a_low = halves(a)
  local b_high, b_low = halves(b)
  local high = bit.band(a_high, b_high) % WORD
  return join(a_high < 0 and b_high < 0 and high - WORD or high, bit.band(a_low, b_low) % WORD)
end

local function xor(a, b) return bit.bxor(a, b) % WORD end

-- Returns what stands for a number as the key of a table.
local function key_of(n)
  return type(n) == "table" and string.format("%.0f:%.0f", n[1], n[2]) or n
end

-- Returns a number to calculate with, which is inexact if it is huge.
local function roughly(n)
  return type(n) == "table" and n[1] * 2 ^ 32 + n[2] or n
end

local function decimal(n)
  if type(n) ~= "table" then return string.format("%.0f", n) end
  local high, low = n[1], n[2]
  if high < 0 then return "-" .. decimal(join(low == 0 and -high or -high - 1, (WORD - low) % WORD)) end
  local rest = high % 1000000 * WORD + low
  return string.format("%.0f%06.0f", floor(high / 1000000) * WORD + floor(rest / 1000000), rest % 1000000)
end

local function hex(n)
  local high, low = halves(n)
  if high == 0 then return string.format("0x%02X", low) end
  return string.format("0x%X%08X", high % WORD, low)
end

-- Returns the halves of size bytes that start at an offset, counted from 0.
local function word_at(data, at, size, little)
  local first, last, step = at + 1, at + size, 1
  if little then first, last, step = last, first, -1 end
  local high, low = 0, 0
  for i = first, last, step do
    low = low * 256 + data:byte(i)
    if size > 4 then high, low = high * 256 + floor(low / WORD), low % WORD end
  end
  return high, low
end

local function to_float(high, low, bits)
  local top, width, scale = high, 20, 1023
  if bits == 32 then top, low, width, scale = low, 0, 23, 127 end
  local exponent = floor(top % power[31] / power[width])
  local fraction = (top % power[width] + low / WORD) / power[width]
  local size
  if exponent == 2 * scale + 1 then
    size = fraction == 0 and math.huge or 0 / 0
  elseif exponent == 0 then
    size = fraction * 2 ^ (1 - scale)
  else
    size = (1 + fraction) * 2 ^ (exponent - scale)
  end
  return top >= power[31] and -size or size
end

-- Reports whether a number fits an integer type's width in code.
local function fits(n, t)
  local high, low = halves(n)
  return (t.signed or high >= 0) and compare(from_bits(high % WORD, low, t.bits, t.signed), n) == 0
end
