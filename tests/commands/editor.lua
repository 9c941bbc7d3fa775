-- Works in the open buffer as a user would, and prints what the editor showed as JSON.
local function wait_for(what, condition)
  assert(vim.wait(60000, condition, 10), "waited in vain for " .. what)
end

local function ask(method, params)
  return select(2, next(vim.lsp.buf_request_sync(0, method, params, 60000))).result
end

local function work()
  local seen = {}
  wait_for("a diagnostic", function() return #vim.diagnostic.get(0) > 0 end)
  local first = vim.diagnostic.get(0)[1]
  local line = vim.api.nvim_buf_get_lines(0, first.lnum, first.lnum + 1, true)[1]
  seen.marked = line:sub(first.col + 1, first.end_col)
  seen.message = first.message

  vim.api.nvim_win_set_cursor(0, { first.lnum + 1, first.col })
  seen.hover = ask("textDocument/hover", vim.lsp.util.make_position_params()).contents.value
  seen.completions = vim.tbl_map(function(item) return item.label end,
    ask("textDocument/completion", vim.lsp.util.make_position_params()))

  vim.ui.select = function(actions, _, choose) choose(actions[1]) end
  vim.lsp.buf.code_action()
  wait_for("the quick fix", function() return #vim.diagnostic.get(0) == 0 end)
  seen.fixed = vim.api.nvim_buf_get_lines(0, first.lnum, first.lnum + 1, true)[1]

  vim.cmd("normal! $F\"xF\"x")
  wait_for("a diagnostic while typing", function() return #vim.diagnostic.get(0) > 0 end)
  vim.lsp.buf.code_action()
  wait_for("the repair", function() return #vim.diagnostic.get(0) == 0 end)
  vim.cmd("silent write")
  return seen
end

local succeeded, result = pcall(work)
io.stdout:write(succeeded and vim.json.encode(result) or tostring(result))
vim.cmd(succeeded and "qall!" or "cquit")
