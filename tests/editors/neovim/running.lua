local t = ...

local function wait_for_notice(part)
  t.wait(part, function()
    return t.has(t.notices[#t.notices] or '', part)
  end)
  t.notices = {}
end

local function failures()
  return vim.tbl_map(function(diagnostic)
    return diagnostic.lnum + 1
  end, vim.diagnostic.get(0, { severity = 'ERROR' }))
end

local function beside()
  local window = vim.fn.win_getid(2)
  return vim.fn.getbufoneline(vim.fn.winbufnr(window), vim.fn.line('.', window))
end

vim.lsp.config('irls', { settings = { irls = { llvmBin = vim.env.LLVM_BIN } } })
vim.uv.fs_copyfile(vim.fs.joinpath(vim.fs.dirname(vim.env.DRIVER), 'dead_store.ll'), 'test.ll')
t.open('test.ll')
vim.cmd('IrlsTest output')
wait_for_notice('Run the test first')

vim.cmd('IrlsTest')
wait_for_notice('store i32 42')
t.equal(failures(), { t.line('CHECK-NEXT:    store') })
vim.cmd('IrlsTest output')
t.contains(beside(), 'store i32 42')

-- The second RUN line has one lens, and passes alone. The open output follows.
t.wait('the lenses', function()
  return #vim.lsp.codelens.get(0) == 4
end)
t.go('passes=verify')
vim.lsp.codelens.run()
wait_for_notice('The test passed')
t.equal(failures(), {})
t.contains(table.concat(vim.fn.getbufline(vim.fn.winbufnr(2), 1, '$')), 'store i32 41')
vim.cmd.wincmd('l')
t.keys('q')

-- A rename carries into the patterns, and the unsaved text runs.
vim.cmd('%substitute/NEXT:    store i32 41/NEXT:    store i32 42/')
for _, rename in ipairs({ { 'define i32', 'overwrite', 'twice' }, { 'ret i32 [[', 'SUM', 'TOTAL' } }) do
  t.go(rename[1], rename[2])
  vim.lsp.buf.rename(rename[3])
  t.wait('the rename', function()
    return t.line(rename[2]) == 0
  end)
end
vim.cmd('IrlsTest')
wait_for_notice('The test passed')

t.go('CHECK-LABEL')
t.keys('$')
vim.lsp.buf.definition()
t.wait('the function', function()
  return t.has(vim.fn.getline('.'), 'define i32 @twice')
end)
vim.cmd('%substitute/CHECK-LABEL/CHECK-LABLE/')
t.wait_for_remark('CHECK-LABLE', 'check-misspelt')

local before = t.text()
t.keys('i<C-G>u<Esc>')
vim.cmd('IrlsTest update')
wait_for_notice('Updated')
t.contains(t.text(), '; CHECK: store i32 42, ptr %place, align 4')
vim.cmd.undo()
t.equal(t.text(), before)

local started = vim.fn.tempname()
vim.fn.setline(1, ('; RUN: touch %s; sleep 600'):format(started))
vim.cmd('IrlsTest')
t.wait('the RUN line', function()
  return vim.uv.fs_stat(started) ~= nil
end)
vim.cmd('IrlsTest cancel')
wait_for_notice('cancelled')
