-- :IrlsHistory and :IrlsPasses. Lists, steps and diffs in a pass dump, and the command that makes one.

local server = require('irls.server')

local M = {}

--- The one diff that is open: its two buffers, and the window of its dump.
---@type { before: integer, after: integer, window: integer }?
local shown

local function has_diff()
  return shown ~= nil and vim.fn.bufwinid(shown.before) > 0 and vim.fn.bufwinid(shown.after) > 0
end

--- The current window, or from within the diff that of its dump.
local function dump_window()
  local buffer = vim.api.nvim_get_current_buf()
  local is_side = shown and (buffer == shown.before or buffer == shown.after)
  return is_side and vim.api.nvim_win_is_valid(shown.window) and shown.window or vim.api.nvim_get_current_win()
end

--- Asks about the cursor's place in `window`. A refusal is told to the user, and gives nil.
local function ask(window, command, argument)
  local buffer = vim.api.nvim_win_get_buf(window)
  local place = vim.api.nvim_win_call(window, server.cursor)
  place['function'] = vim.b[buffer].irls_function
  local result = server.execute(buffer, command, vim.tbl_extend('force', place, argument or {}))
  if result and result.reason then
    vim.notify(result.reason, vim.log.levels.WARN)
    return nil
  end
  if result then
    vim.b[buffer].irls_function = (result.rows and result.rows[1] or result)['function'] or place['function']
  end
  return result
end

local function describe(row)
  return row.detail == '' and row.title or row.title .. ': ' .. row.detail
end

local function list(topic)
  local window = dump_window()
  local found = ask(window, 'irls.history', { topic = topic })
  if found then
    local items = vim.tbl_map(function(row)
      return { bufnr = vim.api.nvim_win_get_buf(window), lnum = row.line + 1, text = describe(row) }
    end, found.rows)
    vim.api.nvim_set_current_win(window)
    vim.fn.setloclist(window, {}, ' ', { title = found.title, items = items })
    vim.cmd.lopen({ count = math.min(#items + 1, 10) })
  end
end

local function close_diff()
  for _, buffer in ipairs(shown and { shown.before, shown.after } or {}) do
    if vim.api.nvim_buf_is_valid(buffer) then
      vim.api.nvim_buf_delete(buffer, { force = true })
    end
  end
  shown = nil
end

local function open_side(where)
  local buffer = vim.api.nvim_create_buf(false, true)
  local window = vim.api.nvim_open_win(buffer, false, where)
  vim.bo[buffer].bufhidden = 'wipe'
  -- Not the file type, which would attach the server to text that is not quite IR.
  vim.bo[buffer].syntax = 'llvm'
  for key, direction in pairs({ [']]'] = 'next', ['[['] = 'previous' }) do
    vim.keymap.set('n', key, function()
      M.step(direction, vim.v.count1)
    end, { buffer = buffer, desc = ('Show the %s change'):format(direction) })
  end
  vim.keymap.set('n', 'q', close_diff, { buffer = buffer, desc = 'Close the diff' })
  return buffer, window
end

local function diff()
  local window = dump_window()
  local found = ask(window, 'irls.historyDiff')
  if not found then
    return
  end
  if not has_diff() then
    close_diff()
    local before, left = open_side({ split = 'below', win = -1 })
    shown = { before = before, after = open_side({ split = 'right', win = left }) }
  end
  shown.window = window
  for _, side in ipairs({ 'before', 'after' }) do
    local buffer = shown[side]
    vim.bo[buffer].modifiable = true
    vim.api.nvim_buf_set_lines(buffer, 0, -1, true, vim.split(found[side], '\n', { trimempty = true }))
    vim.bo[buffer].modifiable = false
    local title = ('%s %s %s'):format(found['function'], side, found.title)
    vim.wo[vim.fn.bufwinid(buffer)][0].winbar = title:gsub('%%', '%%%%')
    vim.api.nvim_buf_call(buffer, vim.cmd.diffthis)
  end
  vim.api.nvim_buf_call(shown.after, vim.cmd.diffupdate)
end

--- An open diff follows.
---@param direction 'next'|'previous'
---@param count integer
function M.step(direction, count)
  local window, reached = dump_window(), nil
  for _ = 1, count do
    local row = ask(window, 'irls.historyStep', { direction = direction })
    if not row then
      break
    end
    vim.api.nvim_win_call(window, function()
      vim.cmd(('normal! %s%dGzvzt'):format(reached and '' or "m'", row.line + 1))
    end)
    reached = row
  end
  if reached then
    if has_diff() then
      diff()
    end
    vim.notify(describe(reached))
  end
end

--- The fold's line says how much it hides. Other folds keep Vim's own text.
function M.fold_text()
  local text = (vim.w.irls_folds or {})[tostring(vim.v.foldstart)]
  return text and '; ' .. text or vim.fn.foldtext()
end

local function fold()
  local window = dump_window()
  local found = ask(window, 'irls.quietPasses')
  if found then
    vim.api.nvim_win_call(window, function()
      local texts = {}
      vim.cmd([[setlocal foldmethod=manual foldenable foldtext=v:lua.require'irls.history'.fold_text()]])
      vim.cmd('normal! zE')
      for _, each in ipairs(found.folds) do
        vim.cmd.fold({ range = { each.line + 1, each.endLine + 1 } })
        texts[tostring(each.line + 1)] = each.text
      end
      vim.w.irls_folds = texts
    end)
  end
end

M.subcommands = { 'changes', 'instruction', 'facts', 'next', 'previous', 'diff', 'fold' }

---@param word string?
function M.command(word)
  if word == 'next' or word == 'previous' then
    M.step(word, 1)
  elseif word == 'diff' then
    diff()
  elseif word == 'fold' then
    fold()
  elseif not word or vim.list_contains(M.subcommands, word) then
    list(word or 'changes')
  else
    vim.notify(':IrlsHistory takes one of ' .. table.concat(M.subcommands, ', '), vim.log.levels.WARN)
  end
end

--- Opens the dump in a new tab, as a buffer that can be written, or closed with no question.
---@param pipeline string
function M.run_passes(pipeline)
  local made = ask(vim.api.nvim_get_current_win(), 'irls.makeDump', { pipeline = pipeline })
  if made then
    vim.cmd.tabnew()
    vim.api.nvim_buf_set_lines(0, 0, -1, true, vim.split(made.text, '\r?\n', { trimempty = true }))
    vim.bo.filetype = 'llvm'
    vim.bo.modified = false
    vim.fn.cursor(made.line + 1, 1)
    if made.note then
      vim.notify(made.note, vim.log.levels.WARN)
    end
  end
end

return M
