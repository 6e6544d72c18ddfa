-- Conditions and their operands. Each has read(itself, reader), but for a constant, which is just a number.
-- One that fails, as by dividing by zero, gives nil.

local function operand(x, r)
  if type(x) == "table" and x.read then return x:read(r) end
  return x
end

-- Returns the result of an operand or a condition, for what began at start. One that may fail is also spelled.
local function work(r, formula, start)
  local result = operand(formula, r)
  if result == nil then
    fail(r, "bad value", start, "`" .. formula.spelled .. "` has no result: it divides by zero, shifts by a negative count, or needs more than 64 bits")
  end
  return result
end

words.in_context = maker("operand", function(x, r) return r.context[x[1]] end)

-- A member, through the structs that hold it. One that is null or not there is zero.
words.in_record = maker("operand", function(x, r)
  local value = r.values[x.record]
  for i = 1, #x do value = value and value[x[i]] end
  return value or 0
end)

words.masked = maker("operand", function(x, r) return mask(operand(x[1], r), operand(x[2], r)) end)

words.test = maker("condition", function(c, r)
  local a, sign, b = operand(c[1], r), c[2], operand(c[3], r)
  if not a or not b then return nil end
  local order = compare(a, b)
  if order < 0 then return sign == "<" or sign == "<=" or sign == "!=" end
  if order > 0 then return sign == ">" or sign == ">=" or sign == "!=" end
  return sign == "==" or sign == "<=" or sign == ">="
end)

words.negated = maker("condition", function(c, r)
  local holds = c[1]:read(r)
  if holds == nil then return nil end
  return not holds
end)

words.all_of = maker("condition", function(c, r)
  for i = 1, #c do
    local holds = c[i]:read(r)
    if not holds then return holds end
  end
  return true
end)

words.any_of = maker("condition", function(c, r)
  for i = 1, #c do
    local holds = c[i]:read(r)
    if holds ~= false then return holds end
  end
  return false
end)
