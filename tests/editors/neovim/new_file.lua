local t = ...

vim.lsp.config('irls', { settings = { irls = { hints = { nofree = false } } } })
t.open('empty.ll')
local header = 'define void @"größe😀"(ptr %p) {'
vim.api.nvim_buf_set_lines(0, 0, -1, true, { header, '  ret void', '}' })
vim.cmd.write()
t.wait_for_hint('define', 'captures(none)')
t.equal(t.has(t.hints('define'), 'nofree'), false)

-- Neovim counts columns in bytes.
local column = vim.lsp.inlay_hint.get({ bufnr = 0 })[1].inlay_hint.position.character
t.equal(vim.trim(header:sub(column + 1)), '%p) {')
