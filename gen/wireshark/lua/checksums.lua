-- Checksums. Each function takes the field and the bytes, and returns the number.

local function byte_sum(c, data)
  local sum = 0
  for i = 1, #data do sum = sum + data:byte(i) end
  if c.finish == "negated" then sum = -sum elseif c.finish == "inverted" then sum = -sum - 1 end
  return sum % power[c.width]
end

local function xor8(_, data)
  local sum = 0
  for i = 1, #data do sum = xor(sum, data:byte(i)) end
  return sum
end

local function reflect(n, bits)
  local out = 0
  for _ = 1, bits do out, n = out * 2 + n % 2, floor(n / 2) end
  return out
end

-- The register, and so poly and init, lie in the top bits of 64, which suits every width.
local function crc(c, data)
  if not c.steps then
    c.steps = {}
    for byte = 0, 255 do
      local high, low = byte * power[24], 0
      for _ = 1, 8 do
        local carry = high >= power[31]
        high, low = multiply_add(high, low, 2, 0)
        if carry then high, low = xor(high, c.poly[1]), xor(low, c.poly[2]) end
      end
      c.steps[byte] = { high, low, input = c.reflect and reflect(byte, 8) or byte }
    end
  end
  local high, low = c.init[1], c.init[2]
  for i = 1, #data do
    local step = c.steps[xor(floor(high / power[24]), c.steps[data:byte(i)].input)]
    high, low = multiply_add(high, low, 256, 0)
    high, low = xor(high, step[1]), xor(low, step[2])
  end
  if c.reflect then high, low = reflect(low, 32), reflect(high, 32) else high, low = extract(c.runs, high, low) end
  return join(xor(high, c.xor_out[1]), xor(low, c.xor_out[2]))
end
