-- The limits of contexts. The schema says nothing of a value outside them.

do
  local function serves(v, value)
    return not v.served or compare(v.min, value) <= 0 and compare(value, v.max) <= 0
  end

  local read_any_preferences = read_preferences
  read_preferences = function()
    local context = read_any_preferences()
    for _, v in ipairs(schema.contexts) do
      if not serves(v, context[v.name]) then
        report_failure(schema.name .. ": " .. v.name .. " cannot be \"" .. proto.prefs[v.preference] .. "\", so it stays " .. v.default .. "; " .. v.served)
        context[v.name] = (v.type and parse_integer or parse_version)(v.default, v.type)
      end
    end
    return context
  end

  -- A version may also come from the capture.
  local read_any_packet = read_packet
  read_packet = function(r, side)
    for _, v in ipairs(schema.contexts) do
      if not serves(v, r.context[v.name]) then fail(r, "bad value", r.start, v.name .. " is outside its limits, and " .. v.served) end
    end
    return read_any_packet(r, side)
  end
end
