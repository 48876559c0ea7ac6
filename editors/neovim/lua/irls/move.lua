-- :IrlsMove. The server decides and edits; this shows the choices and keeps the cursor on the instruction.

local server = require('irls.server')

local M = {}

M.directions = { 'up', 'down', 'earliest', 'latest' }

local marks = vim.api.nvim_create_namespace('irls.move')

---@return boolean applied
local function apply(window, command, argument)
  local buffer = vim.uri_to_bufnr(argument.uri)
  local result = server.execute(buffer, command, argument)
  if not result then
    return false
  end
  if not result.applied then
    vim.notify(result.reason, vim.log.levels.WARN)
  elseif vim.api.nvim_win_is_valid(window) and vim.api.nvim_win_get_buf(window) == buffer then
    local text = vim.api.nvim_buf_get_lines(buffer, result.line, result.line + 1, true)[1]
    vim.api.nvim_win_set_cursor(window, { result.line + 1, #text:match('^%s*') })
  end
  return result.applied
end

--- Numbers each destination as the picker does, and writes the reason beside each instruction in the way.
local function mark(buffer, found)
  vim.api.nvim_set_hl(0, 'IrlsDestination', { link = 'DiffAdd', default = true })
  vim.api.nvim_set_hl(0, 'IrlsBarrier', { link = 'DiagnosticVirtualTextWarn', default = true })
  for index, destination in ipairs(found.destinations) do
    vim.api.nvim_buf_set_extmark(buffer, marks, destination.line, 0, {
      line_hl_group = 'IrlsDestination',
      virt_text = { { ('[%d]'):format(index), 'IrlsDestination' } },
    })
  end
  for _, barrier in ipairs(found.barriers) do
    vim.api.nvim_buf_set_extmark(buffer, marks, barrier.line, 0, { virt_text = { { barrier.reason, 'IrlsBarrier' } } })
  end
  vim.cmd.redraw()
end

local function pick()
  local window, buffer, place = vim.api.nvim_get_current_win(), vim.api.nvim_get_current_buf(), server.cursor()
  local found = server.execute(buffer, 'irls.moveDestinations', place)
  if not found then
    return
  end
  if #found.destinations == 0 then
    return vim.notify(found.reason, vim.log.levels.WARN)
  end
  mark(buffer, found)
  vim.ui.select(found.destinations, {
    prompt = ('Move %s before:'):format(found.instruction),
    kind = 'irls.move',
    format_item = function(destination)
      return ('%s  (%s, line %d)'):format(destination.text, destination.block, destination.line + 1)
    end,
  }, function(destination)
    vim.api.nvim_buf_clear_namespace(buffer, marks, 0, -1)
    if destination then
      apply(window, 'irls.moveBefore', vim.tbl_extend('error', place, { beforeLine = destination.line }))
    end
  end)
end

local function apply_at_cursor(command, target)
  return apply(vim.api.nvim_get_current_win(), command, vim.tbl_extend('error', server.cursor(), target))
end

--- Moves up to `count` times, stopping at the first refusal.
---@param direction string
---@param count integer
function M.step(direction, count)
  for _ = 1, count do
    if not apply_at_cursor('irls.moveStep', { direction = direction }) then
      return
    end
  end
end

---@param target string? a direction or a line number; without it the user picks from a list
function M.command(target)
  if not target then
    pick()
  elseif vim.list_contains(M.directions, target) then
    M.step(target, 1)
  elseif target:match('^[1-9]%d*$') then
    apply_at_cursor('irls.moveBefore', { beforeLine = tonumber(target) - 1 })
  else
    vim.notify(':IrlsMove takes a line number or one of ' .. table.concat(M.directions, ', '), vim.log.levels.WARN)
  end
end

return M
