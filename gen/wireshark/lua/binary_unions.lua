-- Values that may take one form or another: nullable ones, and unions.

words.nullable = maker("nullable", function(t, r, entry)
  local start = here(r)
  local is_null = read_number(t.flag, r) == 0
  add_text(r, start, is_null and "null" or "not null")
  if is_null then return nil end
  return t.item:read(r, entry)
end)

-- Its node is that of its struct, which is known once the tag has been read.
words.union = maker("union", function(t, r, entry)
  local start, union = here(r), unions[t.union]
  local node = open(r, start, { text = "" })
  local tag = t.from and work(r, t.from, start) or read_number(t.tag, r)
  if not t.from then add_text(r, start, "tag " .. decimal(tag)) end
  local case = union[union.by_tag[key_of(tag)]]
  if not case then
    local hidden = t.secret and not r.context["#secrets"]
    fail(r, "bad value", start, union.name .. " has no case for the tag " .. (hidden and "that a secret gives" or decimal(tag)))
  end
  node.entry, node.text = inside(entry, case.name), case.name
  enter(r, case.name)
  read_inner(r, node, case.type.record, read_items, r, items_of(r, case.type.record))
  leave(r)
end)
