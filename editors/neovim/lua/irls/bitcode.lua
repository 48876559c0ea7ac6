-- Shows a bitcode file as the text that the user's llvm-dis prints, read-only. The buffer keeps the file's name.

local M = {}

local MAGIC = { 'BC\192\222', '\222\192\23\11' }
local LISTING = { 'textDocument/definition', 'textDocument/references' }

--- While a file is loaded only for its lines, it gets no filetype, and so no analysis.
local is_only_listed = false
local wrapped = {}

---@param path string
---@return boolean
function M.is_bitcode(path)
  local file = io.open(path, 'rb')
  local head = file and file:read(4)
  if file then
    file:close()
  end
  return vim.list_contains(MAGIC, head)
end

--- Through the command line, since a jump into the file needs its lines at once, and no server may be running yet.
---@return string[]? lines
---@return string? problem
local function disassemble(path)
  local config = vim.lsp.config.irls
  local problem = require('irls.server').missing()
  if problem or type(config.cmd) ~= 'table' then
    return nil, problem or 'Reading bitcode needs `cmd` to be a list.'
  end
  local command = vim.tbl_filter(function(word)
    return word ~= '--stdio'
  end, config.cmd)
  vim.list_extend(command, { 'disassemble', path })
  local tools = vim.tbl_get(config, 'settings', 'irls', 'llvmBin') or vim.tbl_get(config, 'init_options', 'llvmBin')
  if tools and tools ~= '' then
    vim.list_extend(command, { '--llvm-bin', vim.fs.normalize(tools) })
  end
  local done = vim.system(command):wait()
  if done.code ~= 0 then
    return nil, vim.trim(done.stderr:match('Error: (.*)') or done.stderr)
  end
  return vim.split(done.stdout:gsub('\r?\n$', ''), '\r?\n')
end

--- For BufReadCmd.
---@param buffer integer
---@param path string
function M.read(buffer, path)
  local options = vim.bo[buffer]
  if not M.is_bitcode(path) then
    -- A script of the calculator's. An autocommand does not set off itself, so this is Neovim's own reading.
    vim.api.nvim_buf_call(buffer, function()
      vim.cmd(('silent keepalt edit %s %s'):format(vim.v.cmdarg, vim.fn.fnameescape(path)))
      vim.cmd.doautocmd({ vim.uv.fs_stat(path) and 'BufReadPost' or 'BufNewFile', mods = { silent = true } })
    end)
    return
  end
  local lines, problem = disassemble(path)
  options.modifiable, options.readonly, options.swapfile = true, false, false
  vim.api.nvim_buf_set_lines(buffer, 0, -1, false, lines or { '; ' .. problem:gsub('%s+', ' ') })
  options.modifiable, options.readonly, options.modified = false, true, false
  if is_only_listed then
    vim.api.nvim_create_autocmd('BufWinEnter', {
      buffer = buffer,
      nested = true,
      callback = function()
        options.filetype = is_only_listed and '' or 'llvm'
        return not is_only_listed
      end,
    })
  else
    options.filetype = 'llvm'
  end
  if problem then
    vim.notify('irls: ' .. problem, vim.log.levels.WARN)
  end
  -- `:write!` would put the text in the file's place.
  vim.api.nvim_create_autocmd('BufWriteCmd', {
    group = vim.api.nvim_create_augroup('irls.bitcode.' .. buffer, {}),
    buffer = buffer,
    callback = function(event)
      if vim.fn.fnamemodify(event.file, ':p') == vim.api.nvim_buf_get_name(buffer) then
        vim.notify('irls shows bitcode, and cannot write it. Use :write {file}.ll', vim.log.levels.ERROR)
      else
        vim.fn.writefile(vim.api.nvim_buf_get_lines(buffer, 0, -1, false), event.file)
      end
    end,
  })
end

--- Neovim takes the lines of a listed place from the disk, unless its buffer is loaded.
---@param result any the server's answer, in which each `uri` is looked at
function M.load_named(result)
  for key, value in pairs(type(result) == 'table' and result or {}) do
    if key == 'uri' and type(value) == 'string' and vim.endswith(value, '.bc') then
      is_only_listed = true
      pcall(vim.fn.bufload, vim.uri_to_bufnr(value))
      is_only_listed = false
    else
      M.load_named(value)
    end
  end
end

--- Neovim's own keys handle these answers in functions of their own, which no configured handler can precede.
---@param client vim.lsp.Client
function M.load_before_listing(client)
  if wrapped[client.id] then
    return
  end
  wrapped[client.id] = true
  local request = client.request
  function client.request(self, method, params, handler, ...)
    local function loading(failure, result, ...)
      M.load_named(result)
      return handler(failure, result, ...)
    end
    return request(self, method, params, handler and vim.list_contains(LISTING, method) and loading or handler, ...)
  end
end

return M
