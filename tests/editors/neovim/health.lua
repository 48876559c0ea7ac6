local t = ...

local function report(expected)
  vim.cmd.checkhealth('irls')
  t.wait('the report', function()
    return t.has(t.text(), 'Graphviz')
  end)
  t.contains(t.text(), expected)
  vim.cmd.bwipeout()
end

vim.lsp.config('irls', { cmd = { 'no-such-irls' } })
vim.cmd.edit('tour.ll')
t.wait('the warning', function()
  return t.has(table.concat(t.notices), ':help irls-install')
end)
report('Cannot find the program "no-such-irls"')

vim.lsp.config('irls', { cmd = { 'irls', '--stdio' } })
t.open('tour.ll')
report('Attached to')

vim.cmd.help('irls-install')
t.contains(vim.fn.getline('.'), 'INSTALL')
