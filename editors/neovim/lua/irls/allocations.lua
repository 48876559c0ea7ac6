-- :IrlsAllocations. Puts the buffer's heap allocations in the quickfix list, in the order of the report.

local server = require('irls.server')

local M = {}

--- A compiler counts columns in bytes, as the quickfix list does. Only white space stands before an instruction.
local function item(buffer, place, text)
  return { bufnr = buffer, lnum = place.line + 1, col = place.character + 1, text = text }
end

---@param in_ir boolean
function M.show(in_ir)
  local buffer, items = vim.api.nvim_get_current_buf(), {}
  local report = server.execute(buffer, 'irls.allocations', { uri = vim.uri_from_bufnr(buffer) })
  if not report then
    return
  end
  for _, row in ipairs(report.allocations) do
    local source = row.source ~= vim.NIL and row.source or nil
    if source and source.uri and source.uri ~= vim.NIL and not in_ir then
      table.insert(items, item(vim.uri_to_bufnr(source.uri), source, row.message))
    else
      local origin = source and ('%s:%d: '):format(source.file, source.line + 1) or ''
      for _, copy in ipairs(in_ir and row.copies or { row.copies[1] }) do
        table.insert(items, item(buffer, copy, origin .. row.message))
      end
    end
  end
  if #items == 0 then
    return vim.notify(report.hint ~= '' and report.hint or 'irls found no heap allocation in this file.')
  end
  local title = 'irls: allocations in ' .. vim.fn.fnamemodify(vim.api.nvim_buf_get_name(buffer), ':t')
  vim.fn.setqflist({}, ' ', { title = title, items = items })
  vim.cmd.copen({ count = math.min(#items + 1, 10), mods = { split = 'botright' } })
  if report.hint ~= '' then
    vim.notify(report.hint)
  end
end

return M
