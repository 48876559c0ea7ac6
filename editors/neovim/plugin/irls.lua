-- Sets irls up with no call from the user. The rest of the plug-in loads when it is first used.

if vim.g.loaded_irls then
  return
end
vim.g.loaded_irls = true

if vim.fn.has('nvim-0.11') == 0 then
  vim.notify('irls needs Neovim 0.11 or newer.', vim.log.levels.WARN)
  return
end

vim.filetype.add({
  extension = {
    ll = function(_, buffer)
      return require('irls.filetype').detect(buffer)
    end,
  },
})

local group = vim.api.nvim_create_augroup('irls', {})

vim.api.nvim_create_autocmd('BufReadCmd', {
  group = group,
  pattern = '*.bc',
  callback = function(event)
    require('irls.bitcode').read(event.buf, vim.api.nvim_buf_get_name(event.buf))
  end,
})

-- Neovim only logs a missing server, which would look as if the plug-in did nothing.
vim.api.nvim_create_autocmd('FileType', {
  group = group,
  pattern = 'llvm',
  once = true,
  callback = function()
    local problem = require('irls.server').missing()
    if problem then
      vim.schedule(function()
        vim.notify(problem, vim.log.levels.WARN)
      end)
    end
  end,
})

-- Before `vim.lsp.enable`, whose own handler attaches.
vim.api.nvim_create_autocmd('FileType', {
  group = group,
  pattern = 'llvm',
  callback = function(event)
    if vim.api.nvim_buf_get_name(event.buf) == '' and vim.bo[event.buf].buftype == '' then
      require('irls.untitled').name(event.buf)
    end
  end,
})

-- Not `on_attach`, which a user's own would replace.
vim.api.nvim_create_autocmd('LspAttach', {
  group = group,
  callback = function(event)
    local client = vim.lsp.get_client_by_id(event.data.client_id)
    if not client or client.name ~= 'irls' then
      return
    end
    require('irls.bitcode').load_before_listing(client)
    if vim.g.irls_inlay_hints ~= false and vim.g.irls_inlay_hints ~= 0 then
      vim.lsp.inlay_hint.enable(true, { bufnr = event.buf })
    end
  end,
})

vim.api.nvim_create_autocmd({ 'LspAttach', 'BufEnter', 'TextChanged', 'InsertLeave' }, {
  group = group,
  callback = function(event)
    local is_wanted = vim.g.irls_code_lens ~= false and vim.g.irls_code_lens ~= 0
    if is_wanted and vim.bo[event.buf].filetype == 'llvm' and require('irls.server').client(event.buf) then
      require('irls.test').show_lenses(event.buf)
    end
  end,
})

vim.lsp.enable('irls')

--- Completes from a list in a module that is loaded only then.
local function words_of(module, list)
  return function(typed)
    return vim.tbl_filter(function(word)
      return vim.startswith(word, typed)
    end, require(module)[list])
  end
end

vim.api.nvim_create_user_command('IrlsMove', function(command)
  require('irls.move').command(command.fargs[1])
end, {
  nargs = '?',
  complete = words_of('irls.move', 'directions'),
  desc = 'Move the instruction at the cursor: to a place from a list, in a direction, or before a line',
})

vim.api.nvim_create_user_command('IrlsCut', function(command)
  local last = { command.line2, math.max(#vim.fn.getline(command.line2) - 1, 0) }
  local lines = { start = { command.line1, 0 }, ['end'] = last }
  vim.lsp.buf.code_action({ context = { only = { 'cut' } }, range = command.range > 0 and lines or nil })
end, { range = true, desc = 'Make the test smaller, by an edit that changes behaviour' })

vim.api.nvim_create_user_command('IrlsTest', function(command)
  require('irls.test').command(command.fargs[1])
end, {
  nargs = '?',
  complete = words_of('irls.test', 'subcommands'),
  desc = 'Run the RUN lines of this test, show its output, or update its CHECK lines',
})

vim.api.nvim_create_user_command('IrlsPasses', function(command)
  require('irls.history').run_passes(command.args)
end, { nargs = 1, desc = 'Run a pipeline of opt on this buffer, and open the pass dump' })

vim.api.nvim_create_user_command('IrlsHistory', function(command)
  require('irls.history').command(command.fargs[1])
end, {
  nargs = '?',
  complete = words_of('irls.history', 'subcommands'),
  desc = 'In a pass dump: what the passes did to the function or instruction at the cursor',
})

for _, direction in ipairs({ 'next', 'previous' }) do
  vim.keymap.set('n', ('<Plug>(irls-%s-change)'):format(direction), function()
    require('irls.history').step(direction, vim.v.count1)
  end, { desc = ('Go to the %s change of this function'):format(direction) })
end

vim.api.nvim_create_user_command('IrlsWhy', function()
  require('irls.causes').show()
end, { desc = 'Put the causes of the remarks on this line in the location list' })

vim.api.nvim_create_user_command('IrlsAllocations', function(command)
  require('irls.allocations').show(command.bang)
end, { bang = true, desc = 'Put the heap allocations in the quickfix list, at their source lines or with ! in the IR' })

vim.api.nvim_create_user_command('IrlsGraph', function(command)
  require('irls.graph').show(command.bang)
end, { bang = true, desc = 'Show the control-flow graph of the function at the cursor' })

vim.keymap.set('n', '<Plug>(irls-move)', '<Cmd>IrlsMove<CR>', { desc = 'Move the instruction before…' })
for _, direction in ipairs({ 'up', 'down' }) do
  vim.keymap.set('n', ('<Plug>(irls-move-%s)'):format(direction), function()
    require('irls.move').step(direction, vim.v.count1)
  end, { desc = 'Move the instruction ' .. direction })
end
