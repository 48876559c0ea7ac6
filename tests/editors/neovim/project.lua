local t = ...

local function assemble()
  assert(vim.system({ vim.env.LLVM_BIN .. '/llvm-as', 'project/store.txt', '-o', 'project/store.bc' }):wait().code == 0)
end
assemble()
vim.lsp.config('irls', { settings = { irls = { llvmBin = vim.env.LLVM_BIN, project = { files = { 'project' } } } } })

t.open('project/main.ll')
t.wait_for_hint('define void @main', 'captures(none)')

-- From a remark, and from the hover of a parameter, the chain leads through two files that are not open.
for _, start in ipairs({ { '%lost = call', '%lost' }, { 'define void @main', '%kept' } }) do
  vim.cmd.buffer('project/main.ll')
  t.go(unpack(start))
  vim.cmd.IrlsWhy()
  vim.cmd.lclose()
  local files, last = {}, nil
  for number, step in ipairs(vim.fn.getloclist(0)) do
    files[vim.fs.basename(vim.fn.bufname(step.bufnr))] = true
    last = t.has(step.text, 'is stored') and vim.endswith(vim.fn.bufname(step.bufnr), '.bc') and number or last
  end
  t.equal(files, { ['main.ll'] = true, ['middle.ll'] = true, ['store.bc'] = true })
  vim.cmd('ll ' .. last)
  t.contains(vim.fn.getline('.'), 'store ptr %item, ptr @last')
end

t.equal({ vim.bo.filetype, vim.bo.modifiable, vim.bo.readonly }, { 'llvm', false, true })
t.wait_for_hint('define void @remember', 'nofree')
local bytes = vim.fn.readblob('project/store.bc')
vim.cmd('write!')
t.equal(vim.fn.readblob('project/store.bc'), bytes)
vim.cmd('bwipeout')

-- References list the lines of bitcode that no buffer holds.
t.open('project/middle.ll')
t.go('declare void @remember', '@remember')
vim.lsp.buf.references()
t.wait('the references', function()
  return #vim.fn.getqflist() == 3
end)
vim.cmd.cclose()
local texts = vim.tbl_map(function(each)
  return each.text
end, vim.fn.getqflist())
t.contains(table.concat(texts, '\n'), 'define void @remember(ptr %item)')

-- A rebuilt file is noticed, and read again.
t.equal(t.has(t.hints('define void @register'), 'captures(none)'), false)
vim.fn.writefile({ 'define void @remember(ptr %item) {', '  ret void', '}' }, 'project/store.txt')
assemble()
vim.cmd('edit project/store.bc | edit')
t.equal(t.line('store ptr'), 0)
vim.cmd.edit('project/middle.ll')
t.wait_for_hint('define void @register', 'captures(none)')

vim.fn.writefile({ 'scale = 2' }, 'sum.bc')
vim.cmd.edit('sum.bc')
t.equal({ vim.bo.filetype, vim.bo.modifiable, t.text() }, { 'bc', true, 'scale = 2' })
