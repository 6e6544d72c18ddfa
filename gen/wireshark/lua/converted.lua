-- Converted types. A reader of their own takes the digits, strictly, and its nodes are not shown.

local function read_digits(digits, form)
  local start = digits.pos
  read_items(digits, form)
  local n = work(digits, form.value, start)
  return limited(digits, form, start, n)
end

-- Its read returns the halves of the number.
words.conversion = maker("conversion", function(form, r)
  if form.size and form.size > r.stop - r.pos then take(r, r.pos, form.size) end
  local digits = new_reader(r.source, r.data, r.pos, r.stop, r.context)
  digits.scope, digits.own = NO_ENTRY, {}
  digits.values.digits = digits.own
  local n, fault = attempt(read_digits, digits, form)
  if fault then fail(r, fault.kind, fault.at, fault.detail) end
  r.pos = digits.pos
  local high, low = halves(n)
  return high % WORD, low
end)
