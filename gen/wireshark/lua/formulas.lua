-- Formulas, which are exact. An operator gives nil if it has no result. It may give one of more than 64 bits, which its step refuses.

local function carried(high, low) return join(high + floor(low / WORD), low % WORD) end

local function sum(a, b)
  local a_high, a_low = halves(a)
  local b_high, b_low = halves(b)
  return carried(a_high + b_high, a_low + b_low)
end

local function difference(a, b)
  local b_high, b_low = halves(b)
  return sum(a, { -b_high, -b_low })
end

local function product(a, b)
  local size = math.abs(1.0 * roughly(a) * roughly(b))
  if size > 2 ^ 66 then return nil end
  if size == 0 then return 0 end
  if size < 2 ^ 51 then return a * b end
  local a_high, a_low = halves(a)
  local b_high, b_low = halves(b)
  local high, low = 0, 0
  for _, digit in ipairs({ floor(b_high / 0x10000), b_high % 0x10000, floor(b_low / 0x10000), b_low % 0x10000 }) do
    high, low = halves(carried(high * 0x10000 + a_high * digit, low * 0x10000 + a_low * digit))
  end
  return join(high, low)
end

-- Returns the quotient, rounded down, and the remainder. Doubles give the quotient's first 50 bits, and each round mends the last.
local function divide(a, b)
  if b == 0 then return nil end
  local quotient, rest, sign = 0, a, compare(b, 0) > 0 and 1 or -1
  while sign * compare(rest, 0) < 0 or sign * compare(rest, b) >= 0 do
    local about = floor(roughly(rest) / roughly(b))
    local more = join(floor(about / WORD), floor(about % WORD))
    quotient, rest = sum(quotient, more), difference(rest, product(more, b))
  end
  return quotient, rest
end

-- Past 64, every shift of a number gives the same result, or none.
local function shifter(scale)
  return function(a, count)
    if compare(count, 0) < 0 then return nil end
    count = math.min(roughly(count), 64)
    return scale(a, count < 32 and power[count] or join(power[count - 32], 0))
  end
end

local function either(a, b) return difference(sum(a, b), mask(a, b)) end

local operators = {
  ["+"] = sum,
  ["-"] = difference,
  ["*"] = product,
  ["/"] = divide,
  ["%"] = function(a, b) return select(2, divide(a, b)) end,
  ["&"] = mask,
  ["|"] = either,
  ["^"] = function(a, b) return difference(either(a, b), mask(a, b)) end,
  ["<<"] = shifter(product),
  [">>"] = shifter(divide),
}

-- Returns a number if it fits the 64 bits of a step.
local function within(step, n)
  if not n then return nil end
  local high, least = halves(n), step.unsigned and 0 or -power[31]
  return high >= least and high < least + WORD and n or nil
end

words.arithmetic = maker("operand", function(x, r)
  local a, sign, b = operand(x[1], r), x[2], operand(x[3], r)
  if sign ~= "&" then a, b = within(x, a), within(x, b) end
  return a and b and within(x, (operators[sign](a, b)))
end)

words.if_else = maker("operand", function(x, r)
  local holds = x[1]:read(r)
  if holds == nil then return nil end
  return within(x, operand(x[holds and 2 or 3], r))
end)

local ones_of_byte = { [0] = 0 }
for byte = 1, 255 do ones_of_byte[byte] = ones_of_byte[floor(byte / 2)] + byte % 2 end

local function count_ones(n, bits)
  local high, low = halves(n)
  local ones = 0
  for shift = 0, bits - 8, 8 do ones = ones + ones_of_byte[floor((shift < 32 and low or high) / power[shift % 32]) % 256] end
  return ones
end

words.ones = maker("operand", function(x, r)
  local n = operand(x[1], r)
  return n and count_ones(n, x.bits)
end)

-- These measure what reading gave: { data } for bytes, the same in UTF-8 for text, or the items of a list, which knows its len.
local measures = {}

function measures.len(x, value)
  if not x.charset or x.charset == "utf8" then return #value.data end
  local _, characters = value.data:gsub("[^\128-\191]", "")
  local _, surrogates = value.data:gsub("[\240-\244]", "")
  return characters + surrogates
end

function measures.ones(x, value)
  local ones = 0
  for i = 1, #(value.data or value) do ones = ones + count_ones(value.data and value.data:byte(i) or value[i], x.bits) end
  return ones
end

-- The value keeps the result, since each item of a long list may ask for it.
words.measured = maker("operand", function(x, r)
  local name, value = x[1], operand(x[2], r)
  if value == 0 then return 0 end
  value[name] = value[name] or measures[name](x, value)
  return value[name]
end)
