-- What a schema says of values: their limits, and which are secret.

local function forgive(r, at, what)
  local last = r.notes[#r.notes]
  if last and last.at == at and last.detail == what then return end -- one note will do for all that the end cuts off
  r.notes[#r.notes + 1] = { source = r.source, at = at, path = path_of(r), detail = what }
end

local function is_named(enum, n)
  if enum.flags then return compare(mask(n, enum.named_bits), n) == 0 end
  for _, member in ipairs(enum) do
    if compare(n, member.value) == 0 then return true end
  end
  return false
end

-- Returns how a number breaks the limits of its type, or nil.
local function past_limits(t, n)
  if t.kind == "float" then
    local within = (not t.min or n >= t.min) and (not t.max or n <= t.max)
    return not within and string.format("%g is outside its limits", n) or nil
  end
  if t.min and (compare(n, t.min) < 0 or compare(n, t.max) > 0) then
    return decimal(n) .. " is outside " .. decimal(t.min) .. " to " .. decimal(t.max)
  end
  if t.enum and t.enum.closed and not is_named(t.enum, n) then return decimal(n) .. " has no name, and its type is closed" end
end

-- Returns a number that began at start, unless it is refused. The cause may be given.
local function limited(r, t, start, n, cause)
  local fault = past_limits(t, n)
  if fault and not (r.lenient or t.lenient) then fail(r, "bad value", start, cause or fault) end
  if fault then forgive(r, start, "it is outside its limits") end
  return n
end

-- Calls read for a member. The nodes of a secret go into one that shows none of them.
local function read_member(r, member, start, read, ...)
  if not member.secret or r.secret or r.context["#secrets"] then return read(...) end
  local node = open(r, start, { text = "(hidden)", hides = true })
  r.secret = true
  local value = read(...)
  r.secret = false
  close(r, node)
  return value
end
