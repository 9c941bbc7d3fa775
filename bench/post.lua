-- For wrk: posts the file that is the first argument, and counts the answers that do not match the second, a pattern.
local threads = {}
wrong = 0

function setup(thread)
  table.insert(threads, thread)
end

function init(args)
  wrk.method = "POST"
  wrk.headers["Content-Type"] = "application/json"
  wrk.body = assert(io.open(args[1])):read("*a")
  pattern = args[2]
end

function response(status, _, body)
  if status ~= 200 or not body:find(pattern) then
    wrong = wrong + 1
  end
end

function done(summary)
  local failed = summary.errors.connect + summary.errors.read + summary.errors.write + summary.errors.timeout
  for _, thread in ipairs(threads) do
    failed = failed + thread:get("wrong")
  end
  print(string.format("%d %d", summary.requests, failed))
end
