-- :IrlsTest and the lenses on RUN lines. The server runs the test and marks the failures; this keeps the output.

local server = require('irls.server')

local M = {}

local VARIABLES = { output = 'irls_test_output', log = 'irls_test_log' }

---@param buffer integer
function M.show_lenses(buffer)
  if vim.lsp.codelens.enable then
    vim.lsp.codelens.enable(true, { bufnr = buffer })
  else
    vim.lsp.codelens.refresh({ bufnr = buffer })
  end
end

--- The current buffer, or from within an output that of its test.
local function test_buffer()
  local test = vim.b.irls_test
  return test and vim.api.nvim_buf_is_valid(test) and test or vim.api.nvim_get_current_buf()
end

--- The buffer that shows one part of a test's result, if it is open.
local function view_of(test, part)
  local view = vim.b[test][VARIABLES[part]]
  return view and vim.api.nvim_buf_is_valid(view) and view or nil
end

local function fill(view, result, part)
  local text = result[part] ~= '' and result[part] or ('; The last run gave no %s.'):format(part)
  local lines = vim.split(text:gsub('\r?\n$', ''), '\r?\n')
  vim.bo[view].modifiable = true
  vim.api.nvim_buf_set_lines(view, 0, -1, true, lines)
  vim.bo[view].modifiable = false
  for _, window in ipairs(vim.fn.win_findbuf(view)) do
    vim.api.nvim_win_set_cursor(window, { part == 'output' and math.min(result.outputLine + 1, #lines) or 1, 0 })
  end
end

local function show(test, part)
  local result = vim.b[test].irls_test_result
  if not result then
    return vim.notify('Run the test first, with :IrlsTest', vim.log.levels.WARN)
  end
  local view = view_of(test, part) or vim.api.nvim_create_buf(false, true)
  if vim.fn.bufwinid(view) < 0 then
    local window = vim.api.nvim_open_win(view, false, { split = 'right', win = 0 })
    local name = vim.fs.basename(vim.api.nvim_buf_get_name(test))
    vim.wo[window][0].winbar = ('%s of %s'):format(part, name):gsub('%%', '%%%%')
    vim.wo[window][0].cursorline = true
  end
  vim.b[test][VARIABLES[part]], vim.b[view].irls_test = view, test
  vim.bo[view].bufhidden = 'wipe'
  -- Not the file type, which would attach the server to assembly or to a report.
  vim.bo[view].syntax = part == 'output' and 'llvm' or ''
  vim.keymap.set('n', 'q', '<Cmd>close<CR>', { buffer = view, desc = 'Close the output' })
  fill(view, result, part)
end

--- Returns at once, so that the run can be cancelled.
---@param test integer
---@param line integer? of the one RUN line that is wanted, from 0
function M.run(test, line)
  local function finish(result)
    if result.verdict ~= 'cancelled' and vim.api.nvim_buf_is_loaded(test) then
      vim.b[test].irls_test_result = result
      for part in pairs(VARIABLES) do
        local view = view_of(test, part)
        if view then
          fill(view, result, part)
        end
      end
    end
    vim.notify(result.message, result.verdict == 'passed' and vim.log.levels.INFO or vim.log.levels.WARN)
  end
  if server.start(test, 'irls.runTest', { uri = vim.uri_from_bufnr(test), line = line }, finish) then
    vim.notify('Running the test. :IrlsTest cancel ends it.')
  end
end

M.subcommands = { 'line', 'output', 'log', 'cancel', 'update' }

---@param word string?
function M.command(word)
  local test = test_buffer()
  local uri = vim.uri_from_bufnr(test)
  if not word or word == 'line' then
    M.run(test, word and vim.fn.line('.') - 1)
  elseif VARIABLES[word] then
    show(test, word)
  elseif word == 'cancel' then
    server.start(test, 'irls.cancelTest', { uri = uri })
  elseif word == 'update' then
    server.start(test, 'irls.updateChecks', { uri = uri }, function(result)
      vim.notify(result.reason or 'Updated the CHECK lines.', result.reason and vim.log.levels.WARN)
    end)
  else
    vim.notify(':IrlsTest takes nothing, or one of ' .. table.concat(M.subcommands, ', '), vim.log.levels.WARN)
  end
end

return M
