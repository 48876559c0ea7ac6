local t = ...

t.open('tour.ll')
t.open(vim.fs.joinpath(vim.fs.dirname(vim.env.DRIVER), 'passes.ll'))
local dump = vim.api.nvim_get_current_buf()

t.go('call void @sum', '@sum')
vim.lsp.buf.definition()
t.wait('the jump', function()
  return t.has(vim.fn.getline('.'), 'define')
end)
t.equal({ vim.api.nvim_get_current_buf(), vim.fn.line('.') }, { dump, t.line('%latest') })

t.go('call void @sum', '@sum')
local wanted = { { dump, t.line('%latest') }, { dump, t.line('call void @sum') } }
vim.lsp.buf.references()
t.wait('the references', function()
  return #vim.fn.getqflist() > 0
end)
t.equal(vim.tbl_map(function(item)
  return { item.bufnr, item.lnum }
end, vim.fn.getqflist()), wanted)
