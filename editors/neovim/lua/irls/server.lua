-- Talks to the server (docs/protocol.md). Each failure is told to the user here, and callers get nil.

local M = {}

M.TIMEOUT_MS = 60000

---@param buffer integer
---@return vim.lsp.Client?
function M.client(buffer)
  return vim.lsp.get_clients({ bufnr = buffer, name = 'irls' })[1]
end

--- What to do about it, if the server's program cannot be found.
---@return string?
function M.missing()
  local command = vim.lsp.config.irls.cmd
  if type(command) == 'table' and vim.fn.executable(command[1]) == 0 then
    return ('Cannot find the program "%s". See :help irls-install'):format(command[1])
  end
end

--- The cursor's place, as the server's commands take it.
---@return { uri: string, version: integer, line: integer }
function M.cursor()
  local buffer = vim.api.nvim_get_current_buf()
  return { uri = vim.uri_from_bufnr(buffer), version = vim.lsp.util.buf_versions[buffer], line = vim.fn.line('.') - 1 }
end

local function attached(buffer)
  local client = M.client(buffer)
  if not client then
    vim.notify('irls is not attached to this buffer. See :checkhealth irls', vim.log.levels.WARN)
  end
  return client
end

--- Returns at once. `done` gets the result, unless the command fails.
---@param buffer integer
---@param command string
---@param argument table
---@param done fun(result: table)?
---@return boolean sent
function M.start(buffer, command, argument, done)
  local client = attached(buffer)
  local function receive(failure, result)
    if failure then
      vim.notify('irls: ' .. failure.message, vim.log.levels.WARN)
    elseif done then
      done(result)
    end
  end
  local request = { command = command, arguments = { argument } }
  return client ~= nil and (client:request('workspace/executeCommand', request, receive, buffer))
end

--- Waits for the answer (CTRL-C stops waiting), so that counts and macros see each move before making the next.
---@param buffer integer
---@param command string
---@param argument table
---@return table? result
---@return boolean answered
function M.execute(buffer, command, argument)
  local client = attached(buffer)
  if not client then
    return nil, false
  end
  local request = { command = command, arguments = { argument } }
  local reply, failure = client:request_sync('workspace/executeCommand', request, M.TIMEOUT_MS, buffer)
  if not reply or reply.err then
    vim.notify('irls: ' .. (reply and reply.err.message or failure or 'the server stopped'), vim.log.levels.WARN)
    return nil, false
  end
  return reply.result ~= vim.NIL and reply.result or nil, true
end

return M
