local t = ...

t.open('tour.ll')
t.wait_for_hint('define internal void @fill', 'captures(none)')
t.wait_for_remark('%scratch = call', 'heap-to-stack')
t.wait_for_remark('%kept = call', 'heap-to-stack-missed')

t.go('define internal void @remember', '%p')
t.keys('K')
t.wait('the hover', function()
  return vim.b.lsp_floating_preview ~= nil
end)
local hover = vim.api.nvim_win_get_buf(vim.b.lsp_floating_preview)
t.contains(table.concat(vim.fn.getbufline(hover, 1, '$')), 'is stored')

-- The chain runs from the allocation, through the call, to the store in the callee.
t.go('%kept = call')
vim.cmd.IrlsWhy()
vim.cmd.lclose()
local chain = vim.fn.getloclist(0)
t.equal(chain[1].lnum, t.line('%kept = call'))
t.equal(chain[2].lnum, t.line('call void @remember'))
t.equal(chain[#chain].lnum, t.line('store ptr %p, ptr @last'))

t.go('%scratch = call')
t.act('stack')
t.wait('the alloca', function()
  return t.line('%scratch = alloca') > 0
end)
t.equal(t.line('call void @free'), 0)

t.equal(t.has(t.hints('define internal void @remember'), 'captures(none)'), false)
t.go('store ptr %p, ptr @last')
t.keys('gcc')
t.wait_for_status('as of last save')
vim.cmd.write()
t.wait_for_hint('define internal void @remember', 'captures(none)')
