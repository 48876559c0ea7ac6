-- :IrlsGraph. Draws the function's control-flow graph with Graphviz, or shows its DOT where that cannot be done.

local server = require('irls.server')

local M = {}

--- Opens the DOT in a split, where <CR> on a line that names a block goes to that block.
local function show_source(graph)
  local window = vim.api.nvim_get_current_win()
  local buffer = vim.api.nvim_create_buf(false, true)
  vim.api.nvim_buf_set_lines(buffer, 0, -1, true, vim.split(graph.dot, '\n', { trimempty = true }))
  vim.api.nvim_open_win(buffer, true, { vertical = true })
  vim.bo[buffer].filetype = 'dot'
  vim.bo[buffer].bufhidden = 'wipe'
  vim.keymap.set('n', '<CR>', function()
    local id = vim.api.nvim_get_current_line():match('%w+')
    for _, block in ipairs(graph.blocks) do
      if block.id == id and vim.fn.win_gotoid(window) == 1 then
        vim.fn.cursor(block.line + 1, 1)
      end
    end
  end, { buffer = buffer, desc = 'Go to this block' })
end

local function show_picture(graph)
  local path = vim.fn.tempname() .. '.svg'
  local function open(drawn)
    local failure = drawn.code ~= 0 and drawn.stderr or select(2, vim.ui.open(path))
    if failure then
      vim.notify(('Cannot show the picture: %s\n:IrlsGraph! shows the DOT.'):format(failure), vim.log.levels.WARN)
    end
  end
  vim.system({ 'dot', '-Tsvg', '-o', path }, { stdin = graph.dot }, vim.schedule_wrap(open))
end

---@param as_source boolean
function M.show(as_source)
  local graph, answered = server.execute(vim.api.nvim_get_current_buf(), 'irls.controlFlowGraph', server.cursor())
  if not graph then
    return answered and vim.notify('Put the cursor in a function to see its graph.', vim.log.levels.WARN)
  end
  if as_source or vim.fn.executable('dot') == 0 then
    show_source(graph)
  else
    show_picture(graph)
  end
end

return M
