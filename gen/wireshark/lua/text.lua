-- Text. Wireshark takes UTF-8, and U+FFFD stands for what is ill-formed.

local REPLACEMENT = "\239\191\189"

local function encode_utf8(c)
  if c < 0x80 then return string.char(c) end
  local tail, room = "", 0x40
  repeat
    tail, c, room = string.char(0x80 + c % 0x40) .. tail, floor(c / 0x40), floor(room / 2)
  until c < room
  return string.char(0x100 - 2 * room + c) .. tail
end

-- The second byte after these first ones has a narrower range than 0x80 to 0xBF.
local second_byte = { [0xE0] = { 0xA0, 0xBF }, [0xED] = { 0x80, 0x9F }, [0xF0] = { 0x90, 0xBF }, [0xF4] = { 0x80, 0x8F } }
local any_tail = { 0x80, 0xBF }

-- Returns the text and whether it was ill-formed, as all the decoders below do.
local function repair_utf8(data)
  if not data:find("[\128-\255]") then return data, false end
  local out, flawed, at = {}, false, 1
  while at <= #data do
    local first = data:byte(at)
    local size = first < 0x80 and 1 or first < 0xC2 and 0 or first < 0xE0 and 2 or first < 0xF0 and 3 or first < 0xF5 and 4 or 0
    local good, range = 1, second_byte[first] or any_tail
    while good < size do
      local c = data:byte(at + good)
      if not c or c < range[1] or c > range[2] then break end
      good, range = good + 1, any_tail
    end
    out[#out + 1] = good == size and data:sub(at, at + size - 1) or REPLACEMENT
    flawed, at = flawed or good ~= size, at + good
  end
  return table.concat(out), flawed
end

local function decode_utf16(data, little)
  local out, flawed, at = {}, false, 0
  local function unit() return at + 2 <= #data and select(2, word_at(data, at, 2, little)) end
  while at < #data do
    local c = unit()
    at = at + 2
    if c and c >= 0xD800 and c < 0xE000 then
      local second = c < 0xDC00 and unit()
      c = second and second >= 0xDC00 and second < 0xE000 and 0x10000 + (c - 0xD800) * 0x400 + second - 0xDC00
      if c then at = at + 2 end
    end
    out[#out + 1], flawed = c and encode_utf8(c) or REPLACEMENT, flawed or not c
  end
  return table.concat(out), flawed
end

local code_pages = {} -- the characters of bytes 0x80 to 0xFF, for those that the schema uses

local function decode_text(charset, data)
  if charset == "utf8" then return repair_utf8(data) end
  if charset == "utf16be" or charset == "utf16le" then return decode_utf16(data, charset == "utf16le") end
  local page = code_pages[charset]
  local text, high = data:gsub("[\128-\255]", function(c) return page and encode_utf8(page[c:byte() - 127]) or REPLACEMENT end)
  return text, high > 0 and not page
end

local function count_of(n, noun) return decimal(n) .. " " .. noun .. (n == 1 and "" or "s") end

local function spell_bytes(data)
  return (data:gsub(".", function(c) return string.format("%02X ", c:byte()) end):sub(1, -2))
end
