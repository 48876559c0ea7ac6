local t = ...

t.open('tour.ll')
t.wait_for_hint('void @remember', 'nofree')
t.wait_for_remark('%scratch =', 'heap-to-stack')
t.equal(#vim.diagnostic.get(0, { severity = { min = vim.diagnostic.severity.INFO } }), 1)

t.go('store ptr %p, ptr @last')
t.keys('dd')
local recompiled = vim.fn.getline(1, '$')
t.wait_for_hint('void @remember', 'edited')
t.keys('u')
t.wait_for_hint('void @remember', 'nofree')
t.wait_for_status('up to date')

vim.fn.writefile(recompiled, 'tour.ll')
vim.cmd.checktime()
t.wait_for_hint('void @remember', 'captures(none)')
t.wait_for_status('up to date')

t.go('store i64 7')
t.keys('dd')
t.wait_for_hint('void @fill', 'edited')
vim.cmd('edit!')
t.wait_for_hint('void @fill', 'captures(none)')
t.wait_for_status('up to date')
