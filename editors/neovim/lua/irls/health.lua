-- :checkhealth irls

local M = {}

local function check_server()
  local problem = require('irls.server').missing()
  if problem then
    return vim.health.error(problem)
  end
  local command = vim.lsp.config.irls.cmd
  if type(command) ~= 'table' then
    return vim.health.info('The server is started by a function of your own')
  end
  local words = vim.tbl_filter(function(word)
    return word ~= '--stdio'
  end, command)
  local result = vim.system(vim.list_extend(words, { '--version' }), { text = true }):wait(30000)
  if result.code == 0 then
    vim.health.ok(('%s (%s)'):format(vim.trim(result.stdout), vim.fn.exepath(command[1])))
  else
    vim.health.error(('%s fails: %s'):format(table.concat(words, ' '), result.stderr), 'See :help irls-install')
  end
end

function M.check()
  vim.health.start('irls')
  if vim.fn.has('nvim-0.11') == 0 then
    return vim.health.error('irls needs Neovim 0.11 or newer')
  end
  check_server()
  for _, buffer in ipairs(vim.api.nvim_list_bufs()) do
    local name = vim.api.nvim_buf_get_name(buffer)
    if require('irls.server').client(buffer) then
      vim.health.ok('Attached to ' .. name)
    elseif vim.api.nvim_buf_is_loaded(buffer) and vim.endswith(name, '.ll') then
      local advice = { 'The filetype must be "llvm"', 'The log is ' .. vim.lsp.log.get_filename() }
      vim.health.warn(('Not attached to %s (filetype "%s")'):format(name, vim.bo[buffer].filetype), advice)
    end
  end
  if vim.fn.executable('dot') == 1 then
    vim.health.ok('Graphviz is installed, so :IrlsGraph draws a picture')
  else
    vim.health.info('Graphviz is not installed, so :IrlsGraph shows DOT text')
  end
end

return M
