-- With the collector stopped, only these calls collect. Switching to generations is a full one too.
collectgarbage("incremental")
collectgarbage("stop")
local fulls, minors = tonumber(arg[1]), tonumber(arg[2])
for _ = 1, fulls do collectgarbage("collect") end
collectgarbage("generational")
for _ = 1, minors do collectgarbage("step") end
