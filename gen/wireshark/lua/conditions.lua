-- Conditions and their operands. Each has read(itself, reader), but for a constant, which is just a number.

local function operand(x, r)
  if type(x) == "table" and x.read then return x:read(r) end
  return x
end

local in_context = maker("operand", function(x, r) return r.context[x[1]] end)

-- A member, through the structs that hold it. One that is not there is zero.
local in_record = maker("operand", function(x, r)
  local value = r.values[x.record]
  for i = 1, #x do value = value and value[x[i]] end
  return value or 0
end)

local masked = maker("operand", function(x, r) return mask(operand(x[1], r), operand(x[2], r)) end)

local test = maker("condition", function(c, r)
  local order, sign = compare(operand(c[1], r), operand(c[3], r)), c[2]
  if order < 0 then return sign == "<" or sign == "<=" or sign == "!=" end
  if order > 0 then return sign == ">" or sign == ">=" or sign == "!=" end
  return sign == "==" or sign == "<=" or sign == ">="
end)

local negated = maker("condition", function(c, r) return not c[1]:read(r) end)

local all_of = maker("condition", function(c, r)
  for i = 1, #c do
    if not c[i]:read(r) then return false end
  end
  return true
end)

local any_of = maker("condition", function(c, r)
  for i = 1, #c do
    if c[i]:read(r) then return true end
  end
  return false
end)
