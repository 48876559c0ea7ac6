local t = ...

local samples = vim.fs.joinpath(vim.fs.dirname(vim.env.DRIVER), '../allocations')
for _, name in ipairs({ 'inlined.ll', 'inlined.c' }) do
  assert(vim.uv.fs_copyfile(vim.fs.joinpath(samples, name), name))
end

local function places()
  return vim.tbl_map(function(item)
    return ('%s:%d'):format(vim.fn.fnamemodify(vim.fn.bufname(item.bufnr), ':t'), item.lnum)
  end, vim.fn.getqflist())
end

t.open('inlined.ll')
vim.cmd.IrlsAllocations()
t.equal(places(), { 'inlined.c:7', 'inlined.c:7', 'inlined.c:13' })
t.contains(vim.fn.getline(1), '`block` (16 bytes, inlined at line 18) can go on the stack')
t.keys('G<CR>')
t.equal(vim.fn.expand('<cword>'), 'malloc')

t.open('inlined.ll')
vim.cmd('IrlsAllocations!')
t.equal(places(), { 'inlined.ll:24', 'inlined.ll:17', 'inlined.ll:9', 'inlined.ll:11' })
t.keys('G<CR>')
t.contains(vim.fn.getline('.'), '%second =')

os.remove('inlined.c')
vim.cmd.IrlsAllocations()
t.equal(places(), { 'inlined.ll:24', 'inlined.ll:17', 'inlined.ll:9' })
t.contains(vim.fn.getline(1), 'inlined.c:7: ')
vim.cmd.cclose()

t.open('tour.ll')
vim.cmd.IrlsAllocations()
t.contains(vim.fn.getline(1), '`%scratch`')
t.contains(t.notices[#t.notices], '-g')
