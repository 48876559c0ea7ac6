if vim.b.did_indent then
  return
end
vim.b.did_indent = true

vim.bo.indentexpr = "v:lua.require'irls.indent'.of(v:lnum)"
vim.bo.indentkeys = '0},0],<:>,!^F,o,O'
vim.bo.expandtab = true
vim.bo.shiftwidth = 2
vim.b.undo_indent = 'setlocal indentexpr< indentkeys< expandtab< shiftwidth<'
