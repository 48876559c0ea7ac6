-- Tells LLVM IR from the other users of `.ll`. A file is IR unless a line shows otherwise, so an empty one is too.

local M = {}

local LINES_READ = 500

-- None of these can start a line of IR. `%option = add ...` can, hence the letter after the space.
local SIGNS = {
  { '^%%%%', 'lex' },
  { '^%%{', 'lex' },
  { '^%%top%s*{', 'lex' },
  { '^%%option%s+%a', 'lex' },
  { '^[%s/]*%*+%s*@progname', 'lifelines' },
  { '^proc%s+[%w_]+%s*%(', 'lifelines' },
}

---@param buffer integer? absent when Neovim asks about a name alone
---@return string
function M.detect(buffer)
  local lines = buffer and buffer >= 0 and vim.api.nvim_buf_get_lines(buffer, 0, LINES_READ, false) or {}
  for _, line in ipairs(lines) do
    for _, sign in ipairs(SIGNS) do
      if line:find(sign[1]) then
        return sign[2]
      end
    end
  end
  return 'llvm'
end

return M
