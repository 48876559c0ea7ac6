local t = ...

vim.fn.writefile({
  'declare ptr @malloc(i64)',
  'declare void @free(ptr)',
  'define void @destroy(ptr %node) {',
  '  call void @free(ptr %node)',
  '  ret void',
  '}',
  'define void @twice() {',
  '  %p = call ptr @malloc(i64 8)',
  '  call void @destroy(ptr %p)',
  '  call void @free(ptr %p)',
  '  ret void',
  '}',
}, 'twice.ll')
t.open('twice.ll')

local function warnings()
  return vim.diagnostic.get(0, { severity = vim.diagnostic.severity.WARN })
end

t.wait_for_remark('@free(ptr %p)', 'double-free')
t.equal(#warnings(), 1)
t.contains(warnings()[1].message, 'is freed a second time')

-- The chain runs from the allocation, through the call, to the free in the callee.
t.go('@free(ptr %p)')
vim.cmd.IrlsWhy()
vim.cmd.lclose()
local lines = vim.tbl_map(function(item)
  return item.lnum
end, vim.fn.getloclist(0))
t.equal(lines, { t.line('@free(ptr %p)'), t.line('%p = call'), t.line('@destroy(ptr %p)'), t.line('@free(ptr %node)') })

t.go('@free(ptr %p)')
t.act('Remove this free')
t.wait('the fix', function()
  return t.line('@free(ptr %p)') == 0
end)
vim.cmd.write()
t.wait_for_status('up to date')
t.wait('the warning to go', function()
  return #warnings() == 0
end)
assert(t.line('@free(ptr %node)') > 0, 'the first free stays')
