-- SPDX-License-Identifier: GPL-2.0-or-later
-- A growing heap, which makes generational mode switch to major collections and back.
collectgarbage(arg[1])
local kept = {}
for i = 1, 20000 do
  local row = {i, i + 1}
  if i % 4 == 0 then kept[#kept + 1] = row else kept[-(i % 500)] = row end
end
collectgarbage()
