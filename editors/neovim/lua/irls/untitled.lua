-- Neovim cannot find a buffer with no name by its URI, so errors, edits and jumps for it would go to a new, empty one.

local M = {}

--- Lends the buffer a name, which the first `:write {file}` replaces as it would for a buffer with none.
---@param buffer integer
function M.name(buffer)
  -- With the process id, two Neovims do not claim one swap file.
  local lent = ('untitled://%d/%d.ll'):format(vim.fn.getpid(), buffer)
  vim.api.nvim_buf_set_name(buffer, lent)
  vim.api.nvim_create_autocmd('BufWriteCmd', {
    buffer = buffer,
    nested = true,
    callback = function(event)
      if event.file == lent then
        vim.notify('E32: No file name', vim.log.levels.ERROR)
        return
      end
      vim.api.nvim_del_autocmd(event.id)
      local write = vim.api.nvim_buf_get_name(buffer) == lent and 'saveas!' or 'write!'
      vim.cmd(('%s %s %s'):format(write, vim.v.cmdarg, vim.fn.fnameescape(event.file)))
    end,
  })
end

return M
