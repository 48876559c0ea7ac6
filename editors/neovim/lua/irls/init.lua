-- How fresh a buffer's hints and remarks are, for a status line.

local M = {}

local WORDS = { analysing = 'analysing', current = 'up to date', stale = 'as of last save', off = 'analysis off' }

--- Takes the server's `irls/status` notification.
---@param status { uri: string, state: string }
function M.record_status(status)
  for _, buffer in ipairs(vim.api.nvim_list_bufs()) do
    if vim.uri_from_bufnr(buffer) == status.uri then
      vim.b[buffer].irls_state = status.state
      vim.cmd.redrawstatus({ bang = true })
    end
  end
end

--- For example "irls: up to date", or "" where irls is not attached.
---@return string
function M.status()
  local words = require('irls.server').client(0) and WORDS[vim.b.irls_state]
  return words and 'irls: ' .. words or ''
end

return M
