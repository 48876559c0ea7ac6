-- Indents as LLVM prints. Neovim has no rule for LLVM IR, and before 0.12 cannot ask the server while typing.

local M = {}

--- The line without its comment and outer blanks, and with each string as one letter.
local function code(number)
  return vim.trim((vim.fn.getline(number):gsub('"[^"]*"', 's'):gsub(';.*', '')))
end

local function is_label(text)
  return text:match('^[-%w$._]+:$') ~= nil
end

---@param number integer
---@return integer
function M.of(number)
  local above = vim.fn.prevnonblank(number - 1)
  local text, before, step = code(number), code(above), vim.fn.shiftwidth()
  if above == 0 or is_label(text) or text:match('^}') then
    return 0
  elseif is_label(before) then
    return step
  end
  local opens, closes = before:match('[{[]$') and 1 or 0, text:match('^]') and 1 or 0
  local continues = before:match('^to%s+label') or before:match('^catch%s') or before:match('^filter%s')
  if continues or before == 'cleanup' then
    return step
  end
  return math.max(vim.fn.indent(above) + (opens - closes) * step, 0)
end

return M
